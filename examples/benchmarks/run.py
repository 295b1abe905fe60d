"""Run the benchmarks, and print the tables of docs/benchmarks.md."""

import argparse
import importlib
import os
import platform
import subprocess
import sys
from pathlib import Path

import sklearn
import torch

NAMES = ("fitting", "inference", "layers", "scale", "accuracy", "unseen", "spatial")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=f"default: {' '.join(NAMES)}")
    parser.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")
    parser.add_argument("--test", action="store_true", help="run the device tests first")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"unknown benchmarks {sorted(unknown)}; choose from {NAMES}")
    hardware = f"{os.cpu_count()} {platform.machine()} cores"
    if options.device != "cpu":
        if not torch.cuda.is_available():
            parser.error(f"--device {options.device} needs CUDA, and torch finds none")
        hardware += f", {torch.cuda.get_device_name(options.device)}"
    if options.test:
        tests = Path(__file__).parents[2] / "tests" / "model" / "test_devices.py"
        subprocess.run([sys.executable, "-m", "pytest", "-q", tests], check=True)
    print(f"{hardware}; torch {torch.__version__}, scikit-learn {sklearn.__version__}")
    for name in options.names or NAMES:
        importlib.import_module(name).main(options.device)


if __name__ == "__main__":
    main()

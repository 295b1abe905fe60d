"""Time things, weigh them, and print the results as Markdown."""

import ctypes
import gc
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import torch

Work = Callable[[], object]


def seconds(work: Work) -> float:
    """Time one call, including what it leaves queued on a GPU."""
    _wait()
    start = time.perf_counter()
    work()
    _wait()
    return time.perf_counter() - start


def race(sides: Mapping[str, Work], rounds: int = 3) -> dict[str, float]:
    """Return each side's best time. Sides take turns, so that a slow spell hits them alike."""
    times = [{name: seconds(work) for name, work in sides.items()} for _ in range(rounds)]
    return {name: min(round_[name] for round_ in times) for name in sides}


def extra_memory(work: Work, device: str = "cpu") -> float:
    """Return the MiB that a call needs at its peak, beyond what was held before. Linux only."""
    gc.collect()
    if device != "cpu":
        torch.cuda.reset_peak_memory_stats(device)
        before = torch.cuda.memory_allocated(device)
        work()
        return (torch.cuda.max_memory_allocated(device) - before) / 2**20
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    # This resets the process's high-water mark.
    Path("/proc/self/clear_refs").write_text("5")
    held = process_memory("VmRSS")
    work()
    return process_memory("VmHWM") - held


def process_memory(field: str) -> float:
    """Return a field of /proc/self/status in MiB."""
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def print_table(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Print rows as they arrive. The first row's keys are the heading."""
    print(f"\n### {title}\n")
    for number, row in enumerate(rows):
        if not number:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(map(str, row.values())), "|", flush=True)


def _wait() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()

"""Execute the notebooks in this folder, and store their outputs in them."""

import argparse
import base64
import io
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.ipynb"))}


def shrink(png: str) -> str:
    """Give a picture a palette, which cuts it to a third of its size."""
    smaller = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB").quantize().save(smaller, "png")
    return base64.b64encode(smaller.getvalue()).decode()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="name", help=f"default: {' '.join(NOTEBOOKS)}")
parser.add_argument("--check", action="store_true", help="execute, but leave the files as they are")
options = parser.parse_args()
if unknown := set(options.names) - set(NOTEBOOKS):
    parser.error(f"unknown notebooks {sorted(unknown)}; choose from {list(NOTEBOOKS)}")

for name in options.names or NOTEBOOKS:
    print(f"Executing {name}", flush=True)
    notebook = nbformat.read(NOTEBOOKS[name], as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(notebook, timeout=900, record_timing=False).execute(cwd=folder)
    # Logs and progress bars are of no use to a reader.
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for data in (output.get("data", {}) for output in cell.outputs):
                if "image/png" in data:
                    data["image/png"] = shrink(data["image/png"])
    if not options.check:
        nbformat.write(notebook, NOTEBOOKS[name])

"""Run the Python samples of the README and the manual. A page's samples share their names."""

import contextlib
import re
import tempfile
from pathlib import Path

import matplotlib

DOCS = Path(__file__).resolve().parent

if __name__ == "__main__":
    matplotlib.use("agg")
    for page in [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]:
        text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for sample in re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
                line = text.count("\n", 0, sample.start(1))
                print(f"{page.name}:{line}", flush=True)
                exec(compile("\n" * line + sample[1], page, "exec"), names)

"""Time and memory at one and at ten times the rows, each in a new process."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from threading import Event, Thread

import numpy as np
from harness import Work, print_table, process_memory, seconds

from sklearn_pairhead import SymmetricPairClassifier, SymmetricPairTransformer
from sklearn_pairhead.model_selection import ItemKFold, PairKFold, sample_negatives

N_ITEMS, WIDTH = 100_000, 128


def graph(n_rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    table = rng.standard_normal((N_ITEMS, WIDTH), dtype=np.float32)
    ids = rng.integers(N_ITEMS, size=(n_rows, 2))
    return table, ids, table[:, 0][ids].prod(axis=1) > 0


def fit_ids(n_rows: int, device: str, folder: Path) -> Work:
    table, ids, y = graph(n_rows)
    return partial(SymmetricPairClassifier(items=table, max_epochs=1, device=device).fit, ids, y)


def transform_ids(n_rows: int, device: str, folder: Path) -> Work:
    table, ids, y = graph(n_rows)
    model = SymmetricPairTransformer(items=table, max_epochs=1, device=device)
    return partial(model.fit(ids[:1000], y[:1000]).transform, ids)


def fit_memmap(n_rows: int, device: str, folder: Path) -> Work:
    table, ids, y = graph(n_rows)
    with open(folder / "X", "wb") as file:
        for block in np.array_split(ids, 100):
            table[block].tofile(file)
    X = np.memmap(folder / "X", np.float32, "r", shape=(n_rows, 2, WIDTH))
    return partial(SymmetricPairClassifier(max_epochs=1, device=device).fit, X, y)


def split(splitter: PairKFold | ItemKFold, n_rows: int, device: str, folder: Path) -> Work:
    _, ids, _ = graph(n_rows)
    return lambda: [len(test) for _, test in splitter.split(ids)]


def negatives(strategy: str, n_rows: int, device: str, folder: Path) -> Work:
    return partial(sample_negatives, graph(n_rows)[1], n_rows, strategy=strategy)


Setup = Callable[[int, str, Path], Work]
CASES: dict[str, tuple[Setup, int]] = {
    "`fit`, one epoch, ids": (fit_ids, 10**6),
    "`transform`, ids": (transform_ids, 10**6),
    "`fit`, one epoch, stacked memmap": (fit_memmap, 3 * 10**5),
    "`PairKFold`, five folds": (partial(split, PairKFold()), 10**6),
    "`ItemKFold`, five folds": (partial(split, ItemKFold()), 10**6),
    "`sample_negatives`, uniform": (partial(negatives, "uniform"), 10**6),
    "`sample_negatives`, by degree": (partial(negatives, "degree"), 10**6),
}


def measure(setup: Setup, n_rows: int, device: str) -> tuple[float, float]:
    """Return seconds and the process's peak MiB, leaving out pages that only cache a memmap."""
    with tempfile.TemporaryDirectory() as folder:
        work = setup(n_rows, device, Path(folder))
        if setup is not fit_memmap:
            return seconds(work), process_memory("VmHWM")
        # The kernel keeps no high-water mark for this, so it is sampled.
        libraries, samples, done = process_memory("RssFile"), [], Event()

        def watch() -> None:
            while not done.wait(0.01):
                samples.append(process_memory("RssAnon"))

        Thread(target=watch, daemon=True).start()
        elapsed = seconds(work)
        done.set()
        return elapsed, libraries + max(samples)


def rows(device: str) -> Iterator[dict[str, object]]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, (setup, n_rows) in CASES.items():
            small, large = (
                pool.submit(measure, setup, n_rows * n, device).result() for n in (1, 10)
            )
            yield {
                "work": name,
                "rows": f"{n_rows:,}",
                "s": f"{small[0]:.2f}",
                "peak MiB": f"{small[1]:.0f}",
                "s at 10x": f"{large[0]:.1f}",
                "peak MiB at 10x": f"{large[1]:.0f}",
            }


def main(device: str) -> None:
    print_table(f"Pairs of {N_ITEMS:,} items of width {WIDTH}", rows(device))

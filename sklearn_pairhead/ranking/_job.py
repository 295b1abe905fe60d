"""A checked request to score two tables, and its walk over the blocks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import is_classifier, is_regressor
from torch import Tensor
from tqdm.auto import tqdm

from .._checks import check_integer
from .._estimators.unwrap import unwrap
from .._inputs.arrays import float_dtype
from .._inputs.features import check_code_order
from .._inputs.ids import Table, read_pairs
from .._model.devices import find_device
from .._model.evaluate import placed
from ..preprocessing import PerItem
from ._grid import Grid

GPU_BLOCK_FACTOR = 16


class Job:
    def __init__(self, model: Any, A: Any, B: Any, output: Any, block_size: int):
        check_integer("block_size", block_size)
        estimator, before = _predictor(model)
        self.chain = estimator.module_
        self.first = _read(A, "A", before)
        self.second = self.first if B is None or B is A else _read(B, "B", before)
        self.within = B is None
        for slot, table in enumerate((self.first, self.second)):
            if table.codes.shape[1] != self.chain.blueprint.widths[slot]:
                raise ValueError(
                    f"{table.name} has width {table.codes.shape[1]}, but slot {slot} of the "
                    f"estimator takes codes of width {self.chain.blueprint.widths[slot]}."
                )
        for table, fitted in zip((self.first, self.second), estimator._code_names):
            check_code_order(table.columns, fitted, table.name)
        self.shape = len(self.first.codes), len(self.second.codes)
        self.dtype = float_dtype(self.first.codes, self.second.codes)
        self.result_dtype = np.dtype(np.float64) if is_regressor(estimator) else self.dtype
        self.device = find_device(estimator.device, or_cpu=True)
        self.step = block_size * (GPU_BLOCK_FACTOR if self.device.type == "cuda" else 1)
        self.column, self.sign = _choose_output(estimator, output)

    def blocks(self, verbose: int) -> Iterator[tuple[slice, slice, Tensor]]:
        """Yield every block once. For a symmetric matrix, half are mirrored from the others."""
        grid = Grid(
            placed(self.chain, self.device, self.dtype), self.first, self.second, self.column
        )
        mirror = self.chain.blueprint.symmetric and self.second is self.first
        starts = [range(0, size, self.step) for size in self.shape]
        total = self.shape[0] * self.shape[1]
        with tqdm(total=total, unit="pair", unit_scale=True, disable=not verbose) as bar:
            for top in starts[0]:
                for left in starts[1][top // self.step if mirror else 0 :]:
                    rows, columns = slice(top, top + self.step), slice(left, left + self.step)
                    block = grid.block(rows, columns) * self.sign
                    if not block.sum().isfinite():
                        raise ValueError(
                            "The scores overflowed: some codes are far larger than those the "
                            "model was fitted on."
                        )
                    if mirror and top == left:
                        block = block.triu() + block.triu(1).T
                    elif mirror:
                        yield columns, rows, block.T
                        bar.update(block.numel())
                    yield rows, columns, block
                    bar.update(block.numel())

    def finish(self, scores: Tensor) -> Tensor:
        """Bring scores to the host, and into the units of y."""
        return self.chain.objective.unscale(scores.cpu(), self.column)

    def banned(self, exclude: Any) -> csr_array:
        """Return the pairs that may not be ranked, as a sparse matrix."""
        a, b = read_pairs(exclude, "exclude")
        first, second = self.first, self.second
        symmetric = self.chain.blueprint.symmetric
        if symmetric and first.labels is not None and second.labels is not None:
            # Labels say which item is which, so a pair may be listed from either side.
            either = replace(first, labels=first.labels.union(second.labels, sort=False))
            for slot, ids in enumerate((a, b)):
                replace(either, name="A or B").locate(ids, slot, "exclude")
            rows = np.append(first.labels.get_indexer(a), first.labels.get_indexer(b))
            columns = np.append(second.labels.get_indexer(b), second.labels.get_indexer(a))
            rows, columns = (ids[(rows >= 0) & (columns >= 0)] for ids in (rows, columns))
        else:
            rows, columns = first.locate(a, 0, "exclude"), second.locate(b, 1, "exclude")
            if symmetric and second is first:
                rows, columns = np.append(rows, columns), np.append(columns, rows)
        if self.within:
            rows, columns = (np.append(ids, np.arange(self.shape[0])) for ids in (rows, columns))
        return csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=self.shape)


def _predictor(model: Any) -> tuple[Any, list[PerItem]]:
    estimator, before, _ = unwrap(model)
    blueprint = estimator.module_.blueprint
    if not (is_classifier(estimator) or is_regressor(estimator)) or len(blueprint.widths) != 2:
        raise ValueError(
            "Ranking needs a SymmetricPair or Biaffine classifier or regressor; "
            f"got {type(estimator).__name__}."
        )
    if blueprint.extra_dim:
        raise ValueError(
            f"The estimator needs {blueprint.extra_dim} extra pair feature(s), which tables of "
            "items cannot supply. Fit one without them, or call predict on the pairs you want."
        )
    if not all(isinstance(step, PerItem) for step in before):
        raise ValueError("Ranking can only follow PerItem steps; transform the tables yourself.")
    return estimator, before


def _read(codes: Any, name: str, steps: list[PerItem]) -> Table:
    table = Table.read(codes, name)
    for step in steps:
        table = replace(table, codes=step._apply(table.codes))
    return table


def _choose_output(estimator: Any, output: Any) -> tuple[int, int]:
    """Return the readout's column, and -1 if its sign must be turned."""
    n_outputs = estimator.module_.objective.n_outputs
    choices = estimator.classes_.tolist() if is_classifier(estimator) else list(range(n_outputs))
    if output is None and n_outputs == 1:
        return 0, 1
    if output not in choices:
        raise ValueError(f"output must be one of {choices}; got {output!r}.")
    if len(choices) > n_outputs:
        return 0, 1 if choices.index(output) else -1
    return choices.index(output), 1

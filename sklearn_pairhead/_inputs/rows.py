"""The one form that X takes once it is read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from torch import Tensor

from .arrays import finite_tensor, float_dtype, spans
from .features import Names


@dataclass(frozen=True)
class Rows:
    """Pairs or triples, as views of the caller's memory.

    In slot s, row i has the code ``tables[s][ids[s][i]]``, or ``tables[s][i]`` without ids.
    """

    tables: tuple[np.ndarray, ...]
    ids: tuple[np.ndarray, ...] | None
    extra: np.ndarray
    columns: tuple[Names, ...] = ()

    def __len__(self) -> int:
        return len(self.extra)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(table.shape[1] for table in self.tables)

    @property
    def extra_dim(self) -> int:
        return self.extra.shape[1]

    @cached_property
    def dtype(self) -> np.dtype:
        return float_dtype(*self.tables)

    @cached_property
    def used(self) -> tuple[np.ndarray, ...]:
        """For each slot, the sorted rows of its table that any slot points to."""
        assert self.ids is not None
        marks = {id(table): np.zeros(len(table), dtype=bool) for table in self.tables}
        for table, ids in zip(self.tables, self.ids):
            marks[id(table)][ids] = True
        rows = {key: np.flatnonzero(mark) for key, mark in marks.items()}
        return tuple(rows[id(table)] for table in self.tables)

    def table_rows(self, slot: int, index: slice | np.ndarray) -> Tensor:
        name = "X" if self.ids is None else "items"
        return finite_tensor(self.tables[slot], index, name, self.dtype)

    def codes(self, index: slice | np.ndarray) -> list[Tensor]:
        """Return the given rows' codes, one checked tensor for each slot."""
        return [
            self.table_rows(slot, index if self.ids is None else self.ids[slot][index])
            for slot in range(len(self.tables))
        ]

    def extras(self, index: slice | np.ndarray) -> Tensor:
        return finite_tensor(self.extra, index, "X", float_dtype(self.extra))

    def check_finite(self) -> None:
        """Look at every value in use, a block at a time."""
        for slot, width in enumerate(self.widths):
            for span in spans(len(self if self.ids is None else self.used[slot]), width):
                self.table_rows(slot, span if self.ids is None else self.used[slot][span])
        for span in spans(len(self), self.extra_dim):
            self.extras(span)

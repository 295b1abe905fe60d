"""Columns of ids, and the tables of items that they point into."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import as_numbers, is_frame, missing, narrowed, without_torch
from .features import Names
from .shared import SharedTable

_IDS_IN_INDEX = "If that column holds ids, make it the index of a pandas frame, with set_index."


def as_grid(X: Any) -> Any:
    """Return a frame or an array, keeping ids and numbers that share a row apart."""
    X = without_torch(X)
    if is_frame(X):
        return X
    return np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)


def columns(grid: Any, which: slice | int) -> Any:
    return grid.iloc[:, which] if hasattr(grid, "iloc") else grid[:, which]


def id_column(grid: Any, slot: int, name: str = "X") -> np.ndarray:
    """Return one column of a frame or array, refusing missing ids."""
    ids = np.asarray(columns(grid, slot))
    for row in np.flatnonzero(missing(ids))[:1]:
        raise ValueError(
            f"{name} has a missing id ({ids[row]}) in row {row}, slot {slot}. Drop that row."
        )
    if ids.dtype.kind == "f" and len(ids):
        limit = 2 ** (np.finfo(ids.dtype).nmant + 1)
        if limit <= abs(ids).max() < np.inf:
            raise ValueError(
                f"{name} holds ids as {ids.dtype}, which cannot tell whole numbers apart from "
                f"{limit} on, and slot {slot} reaches {abs(ids).max():.0f}. Use integers."
            )
    return narrowed(ids)


def read_pairs(pairs: Any, name: str) -> list[np.ndarray]:
    """Return the two columns of a list of id pairs, which may be None or empty."""
    if pairs is None or not len(pairs):
        return [np.empty(0, dtype=np.int64)] * 2
    grid = as_grid(list(pairs) if isinstance(pairs, set) else pairs)
    if grid.shape[1:] != (2,):
        raise ValueError(f"{name} must hold ids of shape (n, 2); got shape {grid.shape}.")
    return [id_column(grid, slot, name) for slot in range(2)]


def is_whole(values: np.ndarray) -> np.ndarray:
    return np.isfinite(values) & (values == np.floor(values))


@dataclass(frozen=True)
class Table:
    """The items' codes, and their labels if they came in a pandas frame."""

    codes: np.ndarray
    labels: Any
    name: str
    columns: Names

    @classmethod
    def read(cls, items: Any, name: str) -> "Table":
        if isinstance(items, SharedTable):
            items = items.resolve()
        try:
            codes = as_numbers(items, name)
        except ValueError as error:
            if not is_frame(items):
                raise
            raise ValueError(f"{error} {_IDS_IN_INDEX}") from error
        if codes.ndim != 2 or not codes.size:
            raise ValueError(
                f"{name} must be a table of shape (n_items, code_dim); got shape {codes.shape}."
            )
        labels = items.index if hasattr(items, "iloc") else None
        if labels is not None and not labels.is_unique:
            repeated = labels[labels.duplicated()].tolist()[0]
            raise ValueError(f"The index of {name} repeats the id {repeated!r}; ids must differ.")
        names = tuple(map(str, list(items.columns))) if is_frame(items) else ()
        if names and (labels is None or type(labels).__name__ == "RangeIndex"):
            _warn_of_id_column(codes, names, name)
        return cls(codes, labels, name, names)

    def locate(self, ids: np.ndarray, slot: int, source: str = "X") -> np.ndarray:
        """Return the table's row for each id."""
        if self.labels is not None:
            rows = self.labels.get_indexer(ids)
            known = rows >= 0
        elif ids.dtype.kind in "iuf":
            rows, known = ids, (ids >= 0) & (ids < len(self.codes))
            if ids.dtype.kind == "f":
                known &= is_whole(ids)
        else:
            rows, known = ids, np.zeros(len(ids), dtype=bool)
        if not known.all():
            row = int(known.argmin())
            unknown = ids[row : row + 1].tolist()[0]
            raise ValueError(
                f"{source} has the id {unknown!r} in row {row}, slot {slot}, which is not in "
                f"{self.name}. {self._advice(unknown)}"
            )
        return rows.astype(np.int64, copy=False)

    def _advice(self, unknown: Any) -> str:
        if self.labels is None:
            return (
                f"Ids are its row numbers, whole numbers from 0 to {len(self.codes) - 1}; for "
                "other ids, give a pandas frame indexed by them."
            )
        for label in self.labels.tolist():
            if str(label).strip() == str(unknown).strip():
                return f"It has {label!r}, which differs only in type or surrounding spaces."
        return f"Ids are the labels of its index, such as {self.labels[:3].tolist()}."


def _warn_of_id_column(codes: np.ndarray, names: Names, table: str) -> None:
    """Numeric ids that were left among the codes would be taken for row numbers, silently."""
    top = codes[:256]
    whole = np.flatnonzero(is_whole(top).all(axis=0))
    ordered = np.sort(top[:, whole], axis=0)
    suspects = whole[(ordered[1:] != ordered[:-1]).all(axis=0)]
    if len(suspects) == 1 and len(top) >= 10:
        warnings.warn(
            f"{table} has no index, so its ids are row numbers, and its column "
            f"{names[suspects[0]]!r} of distinct whole numbers is used as part of the code. "
            f"{_IDS_IN_INDEX} If it does not, pass an array.",
            UserWarning,
            stacklevel=2,
        )


def is_per_slot(items: Any) -> bool:
    """Tell a sequence of tables from one table written as nested lists."""
    if not isinstance(items, tuple | list) or not items:
        return False
    return isinstance(items[0], SharedTable) or np.ndim(items[0]) == 2


def read_tables(items: Any, n_slots: int) -> list[Table]:
    """Return one table for each slot; slots given the same object share one `Table`."""
    if not is_per_slot(items):
        return [Table.read(items, "items")] * n_slots
    if len(items) != n_slots:
        raise ValueError(
            f"items holds {len(items)} tables, but there are {n_slots} slots. Give one table, "
            "or one for each slot."
        )
    tables: dict[int, Table] = {}
    for slot, table in enumerate(items):
        if id(table) not in tables:
            tables[id(table)] = Table.read(table, f"items[{slot}]")
    return [tables[id(table)] for table in items]

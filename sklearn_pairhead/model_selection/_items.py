"""Number the items of whatever a splitter is given."""

from typing import Any

import numpy as np

from .._checks import check_integer, check_spelling
from .._inputs.forms import Layout, read_rows
from .._inputs.identity import by_appearance, item_numbers, numbered
from .._inputs.ids import as_grid, id_column, is_whole


def read_items(X: Any, groups: Any, code_dim: Any, slots: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return (n, slots) item numbers, and for each item the number of its kind."""
    kinds = _read_kinds(slots)
    grid = as_grid(X if groups is None else groups)
    if len(grid.shape) not in ((2, 3) if groups is None else (2,)) or not len(grid):
        raise ValueError(
            f"{'X' if groups is None else 'groups'} must have one row for each pair or triple, "
            f"such as ids of shape (n, 2); got shape {grid.shape}."
        )
    if groups is not None and X is not None and np.shape(X)[0] != len(grid):
        raise ValueError(f"groups has {len(grid)} rows, but X has {np.shape(X)[0]}.")

    if groups is None and (len(grid.shape) == 3 or code_dim is not None):
        usual = len(code_dim) if isinstance(code_dim, tuple | list) else 2
        n_slots = len(kinds) or (grid.shape[1] if len(grid.shape) == 3 else usual)
        items = item_numbers(read_rows(grid, Layout.declared(n_slots, code_dim, None, "the split")))
    else:
        ids = _read_ids(grid, len(kinds), "X" if groups is None else "groups")
        if ids.dtype.kind in "OU":
            for of_kind in [ids[:, np.equal(kinds, kind)] for kind in set(kinds)] or [ids]:
                check_spelling("The ids", dict.fromkeys(of_kind.ravel().tolist()))
        items = numbered(ids)

    if len(set(kinds)) > 1:
        items = items * len(kinds) + kinds
    items = by_appearance(items)
    item_kinds = np.zeros(items.max() + 1, dtype=np.int64)
    for slot, kind in enumerate(kinds):
        item_kinds[items[:, slot]] = kind
    return items, item_kinds


def side_by_side(columns: list[np.ndarray]) -> np.ndarray:
    """Join columns of ids without turning numbers into strings or floats."""
    mixed = len({column.dtype.kind for column in columns}) > 1
    return np.column_stack([column.astype(object) if mixed else column for column in columns])


def _read_kinds(slots: Any) -> list[int]:
    if slots is None:
        return []
    if not isinstance(slots, tuple | list):
        check_integer("slots", slots, 2)
        return [0] * slots
    check_integer("len(slots)", len(slots), 2)
    return [slots.index(kind) for kind in slots]


def _read_ids(grid: Any, n_slots: int, name: str) -> np.ndarray:
    width = grid.shape[1]
    if width < max(n_slots, 2):
        raise ValueError(f"{name} has {width} column(s), but {max(n_slots, 2)} ids are needed.")
    columns = [id_column(grid, slot, name) for slot in range(n_slots or min(width, 3))]
    fractional = [ids.dtype.kind == "f" and not is_whole(ids).all() for ids in columns]
    if not n_slots and fractional[2:] == [True]:
        return _read_ids(grid, 2, name)
    if any(fractional) or (not n_slots and width > 3):
        raise ValueError(
            f"{name} of shape {grid.shape} is not plainly two or three columns of ids. For flat "
            "codes give code_dim; for ids followed by other columns give slots=2 or slots=3; or "
            "pass the ids as groups."
        )
    return side_by_side(columns)

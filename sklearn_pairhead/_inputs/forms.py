"""Read X in its stacked, flat or ids form."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import check_integer
from .arrays import as_numbers
from .ids import as_grid, columns, id_column, read_tables
from .rows import Rows


@dataclass(frozen=True)
class Layout:
    """What is known of X beforehand, and who knows it, for the error messages."""

    n_slots: int
    widths: tuple[int, ...] | None
    extra_dim: int | None
    owner: str

    @classmethod
    def declared(cls, n_slots: int, code_dim: Any, extra_dim: Any, owner: str) -> "Layout":
        if extra_dim is not None:
            check_integer("extra_dim", extra_dim, 0)
        if code_dim is None:
            return cls(n_slots, None, extra_dim, owner)
        widths = code_dim if isinstance(code_dim, tuple | list) else (code_dim,) * n_slots
        if len(widths) != n_slots:
            raise ValueError(
                f"code_dim must be one width, or one for each of the {n_slots} slots; "
                f"got {code_dim!r}."
            )
        for width in widths:
            check_integer("code_dim", width)
        return cls(n_slots, tuple(map(int, widths)), extra_dim, owner)


def read_rows(X: Any, layout: Layout, items: Any = None) -> Rows:
    """Check X's shape and ids. Its values are checked as they are read from the result."""
    X = as_numbers(X, "X") if items is None else as_grid(X)
    _check_dimensions(X.shape, layout)
    if len(X.shape) == 3:
        rows = _stacked(as_numbers(X, "X"), layout)
    else:
        rows = _flat(X, layout) if items is None else _by_ids(X, layout, items)
    if layout.widths is not None:
        for slot, (arrived, wanted) in enumerate(zip(rows.widths, layout.widths)):
            if arrived != wanted:
                raise ValueError(
                    f"The codes in slot {slot} have width {arrived}, but {layout.owner} is "
                    f"expecting code_dim={wanted}."
                )
    if layout.extra_dim not in (None, rows.extra_dim):
        raise ValueError(
            f"X has {rows.extra_dim} extra columns, but {layout.owner} is expecting "
            f"extra_dim={layout.extra_dim}. They follow the ids, or the codes of a flat X."
        )
    return rows


def _check_dimensions(shape: tuple[int, ...], layout: Layout) -> None:
    if len(shape) not in (2, 3):
        raise ValueError(
            f"X has shape {shape}. Reshape your data to (n, {layout.n_slots}, code_dim), or to "
            "two dimensions with one row of codes or ids for each sample."
        )
    if 0 in shape:
        lacking = "sample(s)" if shape[0] == 0 else "feature(s)"
        raise ValueError(f"X has 0 {lacking} (shape={shape}) while a minimum of 1 is required.")


def _stacked(X: np.ndarray, layout: Layout) -> Rows:
    n, n_slots, _ = X.shape
    if n_slots != layout.n_slots:
        problem = f"slot {min(n_slots, layout.n_slots)} is " + (
            "missing" if n_slots < layout.n_slots else "one too many"
        )
        if n == layout.n_slots:
            problem += ". Stack the slots with np.stack(..., axis=1)"
        raise ValueError(
            f"X has shape {X.shape}, but {layout.owner} takes (n, {layout.n_slots}, code_dim): "
            f"{problem}."
        )
    return Rows(tuple(X[:, slot] for slot in range(n_slots)), None, np.empty((n, 0), np.float32))


def _flat(X: np.ndarray, layout: Layout) -> Rows:
    total, n_slots = X.shape[1], layout.n_slots
    widths, extra_dim = layout.widths, layout.extra_dim
    if widths is None:
        width, left_over = divmod(total - (extra_dim or 0), n_slots)
        if left_over or width < 1:
            raise ValueError(
                f"X has {total} feature(s), which do not divide into {n_slots} equal codes and "
                f"{extra_dim or 0} extra columns. Give code_dim or extra_dim, or `items` if X "
                "holds ids."
            )
        widths = (width,) * n_slots
    wanted = sum(widths) + (extra_dim or 0)
    if extra_dim is not None and total != wanted:
        raise ValueError(
            f"X has {total} features, but {layout.owner} is expecting {wanted} features as "
            f"input: code_dim={widths} and extra_dim={extra_dim}. For ids, give `items`."
        )
    if total < wanted:
        raise ValueError(f"X has {total} feature(s), but code_dim={widths} needs {wanted}.")
    *tables, extra = np.split(X, np.cumsum(widths), axis=1)
    return Rows(tuple(tables), None, extra)


def _by_ids(X: Any, layout: Layout, items: Any) -> Rows:
    n, total = X.shape
    if total < layout.n_slots:
        raise ValueError(
            f"X has {total} column(s) of ids, but {layout.owner} takes {layout.n_slots}: "
            f"slot {total} is missing."
        )
    tables = read_tables(items, layout.n_slots)
    ids = tuple(table.locate(id_column(X, slot), slot) for slot, table in enumerate(tables))
    extra = np.empty((n, 0), np.float32)
    if total > layout.n_slots:
        name = f"X's extra columns (all after the {layout.n_slots} ids)"
        extra = as_numbers(columns(X, slice(layout.n_slots, None)), name)
    codes, names = zip(*((table.codes, table.columns) for table in tables))
    return Rows(codes, ids, extra, names)

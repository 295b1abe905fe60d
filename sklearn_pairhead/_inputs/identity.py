"""Find out which rows hold the same item, or the same pair."""

from collections.abc import Sequence

import numpy as np

from .arrays import float_dtype, spans
from .rows import Rows


def fingerprints(table: np.ndarray, index: np.ndarray | None = None) -> np.ndarray:
    """Hash rows to 64 bits. A rare collision merges two items, which cannot cause a leak."""
    dtype = float_dtype(table)
    n_words = table.shape[1] * dtype.itemsize // 4
    multipliers = np.random.default_rng(n_words).integers(2**64, size=n_words, dtype=np.uint64)
    hashes = np.empty(len(table if index is None else index), dtype=np.uint64)
    for span in spans(len(hashes), n_words):
        # Adding zero turns -0.0 into 0.0.
        block = np.add(table[span if index is None else index[span]], 0, dtype=dtype, order="C")
        hashes[span] = np.einsum("ij,j->i", block.view(np.uint32), multipliers)
    return hashes


def numbered(values: np.ndarray) -> np.ndarray:
    """Replace values by their ranks among the distinct values."""
    if values.dtype.kind in "iu" and values.min() >= 0 and values.max() < 4 * values.size:
        present = np.zeros(int(values.max()) + 1, dtype=bool)
        present[values] = True
        return (np.cumsum(present) - 1)[values]
    if values.dtype == object:
        # Sorting only the distinct values is much faster, and copes with mixed types.
        distinct = sorted(set(values.flat), key=lambda value: (isinstance(value, str), value))
        ranks = {value: rank for rank, value in enumerate(distinct)}
        return np.fromiter(map(ranks.get, values.flat), np.int64).reshape(values.shape)
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)


def by_appearance(numbers: np.ndarray) -> np.ndarray:
    """Renumber from 0 in order of first appearance, so that names and hashes do not matter."""
    flat = numbers.ravel()
    first = np.full(flat.max() + 1, len(flat))
    np.minimum.at(first, flat, np.arange(len(flat)))
    is_first = np.zeros(len(flat) + 1, dtype=bool)
    is_first[first] = True
    return (np.cumsum(is_first) - 1)[first][numbers]


def item_numbers(rows: Rows) -> np.ndarray:
    """Number the items, (n, slots), so that equal codes get equal numbers."""
    if rows.ids is None:
        return numbered(np.column_stack([fingerprints(table) for table in rows.tables]))
    hashes = [fingerprints(table, used) for table, used in zip(rows.tables, rows.used)]
    ranks = np.split(numbered(np.concatenate(hashes)), np.cumsum([len(h) for h in hashes]))
    numbers = np.empty((len(rows), len(rows.tables)), dtype=np.int64)
    for slot, table in enumerate(rows.tables):
        lookup = np.empty(len(table), dtype=np.int64)
        lookup[rows.used[slot]] = ranks[slot]
        numbers[:, slot] = lookup[rows.ids[slot]]
    return numbers


def combination_numbers(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Number the distinct rows of some columns of small numbers."""
    numbers, *others = columns
    for column in others:
        numbers = numbered(numbers * (column.max() + 1) + column)
    return numbers


def pair_numbers(items: np.ndarray) -> np.ndarray:
    """Number the rows of (n, slots) item numbers, so that repeats and reversals agree."""
    if items.shape[1] == 2:
        return combination_numbers([np.minimum(*items.T), np.maximum(*items.T)])
    return combination_numbers(list(np.sort(items, axis=1).T))

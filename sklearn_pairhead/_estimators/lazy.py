"""Dask arrays, which are handled block by block."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np


def is_lazy(X: Any) -> bool:
    return hasattr(X, "__dask_graph__") and hasattr(X, "chunks")


def map_rows(estimator: Any, X: Any, step: Any, finish: Any) -> Any:
    """Return a Dask array of the estimator's results, one block for each block of rows."""
    import dask

    X = _whole_rows(X)
    # A snapshot, so that fitting the estimator again does not change a pending result.
    estimator = copy.copy(estimator)
    example = estimator._evaluate(_example_row(estimator, X), step, finish)
    return X.map_blocks(
        _evaluate_block,
        dask.delayed(estimator, traverse=False),
        step=step,
        finish=finish,
        empty=example[:0],
        chunks=(X.chunks[0], *example.shape[1:]),
        drop_axis=list(range(example.ndim, X.ndim)),
        meta=example[:0],
    )


def row_blocks(X: Any, *aligned: Any) -> Iterator[tuple[Any, ...]]:
    """Load X one block of rows at a time, with the matching rows of the other arrays."""
    X = _whole_rows(X)
    if np.isnan(X.shape[0]):
        raise ValueError("X has chunks of unknown size; call X.compute_chunk_sizes() first.")
    for other in aligned:
        if other is not None and len(other) != len(X):
            raise ValueError(f"X has {len(X)} rows, but y or sample_weight has {len(other)}.")
    for block, stop, size in zip(X.blocks, np.cumsum(X.chunks[0]), X.chunks[0]):
        if size:
            span = slice(stop - size, stop)
            yield block.compute(), *(other if other is None else other[span] for other in aligned)


def _whole_rows(X: Any) -> Any:
    return X.rechunk(dict.fromkeys(range(1, X.ndim), -1))


def _example_row(estimator: Any, X: Any) -> np.ndarray:
    """Return a valid row of X's form, to learn the result's shape and dtype from."""
    if X.ndim == 2 and estimator.items is not None:
        return next(block[:1] for block in (b.compute() for b in X.blocks) if len(block))
    return np.zeros((1, *X.shape[1:]), dtype=X.dtype)


def _evaluate_block(block: Any, estimator: Any, step: Any, finish: Any, empty: Any) -> Any:
    return estimator._evaluate(block, step, finish) if len(block) else empty

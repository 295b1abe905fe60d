"""Read y and the sample weights."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from .._checks import check_spelling
from .arrays import as_numbers, missing, narrowed, without_torch


def read_target(y: Any, n_rows: int) -> np.ndarray:
    """Return y as an array of one or two dimensions with nothing missing."""
    y = y.toarray() if issparse(y) else without_torch(y)
    # NumPy would turn a NaN among strings into the label "nan".
    y = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if y.ndim not in (1, 2) or len(y) != n_rows or not y.size:
        raise ValueError(
            f"y has shape {y.shape}, but X has {n_rows} rows; y must have shape ({n_rows},) or "
            f"({n_rows}, n_outputs)."
        )
    for row, *_ in np.argwhere(missing(y))[:1]:
        raise ValueError(f"y has a missing value (NaN or None) in row {row}. Drop that row.")
    y = narrowed(y)
    if y.dtype.kind == "c":
        raise ValueError("Complex data not supported: y must hold labels or real numbers.")
    if y.dtype.kind == "f":
        for row, *_ in np.argwhere(np.isinf(y))[:1]:
            raise ValueError(f"y contains infinity in row {row}; every value must be finite.")
    return y


def read_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    weights = as_numbers(sample_weight, "sample_weight").astype(np.float64)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but X has {n_rows} rows; it must have "
            f"shape ({n_rows},)."
        )
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        raise ValueError(
            f"sample_weight is {weights[row]} in row {row}; weights must be finite and not "
            "negative."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero; at least one weight must be positive.")
    return weights


def find_classes(labels: np.ndarray) -> np.ndarray:
    """Return the sorted distinct labels, refusing what is unlikely to be meant as classes."""
    if labels.dtype.kind == "f" and (labels != np.floor(labels)).any():
        raise ValueError(
            "Unknown label type: y is continuous, but classes are wanted. Use a regressor."
        )
    if labels.dtype == object and not all(isinstance(label, str) for label in labels):
        kinds = sorted({type(label).__name__ for label in labels})
        raise ValueError(f"Unknown label type: y holds {kinds}; use all strings or all numbers.")
    classes = np.unique(labels)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
    if any(isinstance(label, str) and not label.strip() for label in classes.tolist()):
        raise ValueError("y has a blank label, which stands for a missing one. Drop those rows.")
    check_spelling("The labels", classes.tolist())
    return classes


def class_numbers(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return each label's position in `classes`."""
    positions = {label: position for position, label in enumerate(classes.tolist())}
    distinct, inverse = np.unique(labels, return_inverse=True)
    for label in distinct.tolist():
        if label not in positions:
            raise ValueError(
                f"y has the label {label!r}, which is not among the model's classes, "
                f"{classes.tolist()}."
            )
    return np.array([positions[label] for label in distinct.tolist()], dtype=np.int64)[inverse]

"""Decide what y asks for."""

import numpy as np

from .._inputs.targets import find_classes


def guess_loss(y: np.ndarray | None) -> str:
    """Choose a transformer's objective."""
    if y is None:
        return "reconstruction"
    if y.ndim == 2 and y.shape[1] > 1:
        return "multilabel" if np.isin(y, (0, 1)).all() else "squared_error"
    if y.dtype.kind != "f":
        return "log_loss"
    # Two whole numbers are labels that were read as floats.
    values = np.unique(y)
    return "log_loss" if len(values) == 2 and (values % 1 == 0).all() else "squared_error"


def one_label_a_row(y: np.ndarray) -> np.ndarray:
    if y.size != len(y):
        raise ValueError(f"loss='log_loss' needs one label a row, but y has shape {y.shape}.")
    return y.ravel()


def describe_target(
    loss: str, y: np.ndarray, declared: np.ndarray | None
) -> tuple[np.ndarray | None, tuple[int, ...]]:
    """Return the classes, if there are any, and the blueprint's `target_shape`."""
    if loss == "log_loss":
        classes = find_classes(one_label_a_row(y) if declared is None else declared)
        return classes, (len(classes),)
    if loss == "multilabel":
        return np.arange(y[0].size), (y[0].size,)
    return None, y.shape[1:]

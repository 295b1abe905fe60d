"""Decide what y asks for."""

import re

import numpy as np

from .._inputs.targets import find_classes


def guess_loss(y: np.ndarray | None) -> str:
    """Choose a transformer's objective."""
    if y is None:
        return "reconstruction"
    if y.ndim == 2 and y.shape[1] > 1:
        return "multilabel" if np.isin(y, (0, 1)).all() else "squared_error"
    if y.dtype.kind in "OU":
        _refuse_numbers_as_text(list(dict.fromkeys(map(str, y.flat))))
    if y.dtype.kind != "f":
        return "log_loss"
    # Two whole numbers are labels that were read as floats.
    values = np.unique(y)
    return "log_loss" if len(values) == 2 and (values % 1 == 0).all() else "squared_error"


def _refuse_numbers_as_text(labels: list[str]) -> None:
    """One stray word makes a CSV reader take a whole column of numbers for text."""
    fractions = [label for label in labels if re.fullmatch(r"\s*[-+]?\d*\.\d+\S*\s*", label)]
    if len(fractions) > max(len(labels) / 2, 10):
        words = [label for label in labels if not re.search(r"\d", label)][:3]
        raise ValueError(
            f"y holds numbers as text, such as {fractions[0]!r}"
            f"{f', and also {words}' if words else ''}. Convert it to floats, or give "
            f"loss='log_loss' if these are {len(labels)} classes."
        )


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

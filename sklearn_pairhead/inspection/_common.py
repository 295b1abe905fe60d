"""What the displays share."""

from typing import Any

import numpy as np

from .._estimators.unwrap import unwrap
from .._extras import require
from .._inputs.targets import read_target

MAX_CLASSES = 20


class Display:
    ax_: Any
    figure_: Any

    def _axes(self, ax: Any) -> Any:
        if ax is None:
            _, ax = require("matplotlib.pyplot", "plot").subplots(layout="constrained")
        self.ax_, self.figure_ = ax, ax.figure
        return ax


def reach(model: Any, X: Any) -> tuple[Any, Any]:
    """Return this library's estimator within the model, and X as that estimator receives it."""
    estimator, before, _ = unwrap(model)
    for step in before:
        X = step.transform(X)
    return estimator, X


def one_value_a_row(y: Any, n_rows: int) -> np.ndarray:
    y = read_target(y, n_rows)
    if y.size != n_rows:
        raise ValueError(f"A display takes one column of y; got shape {y.shape}.")
    return y.ravel()


def is_continuous(y: np.ndarray) -> bool:
    return y.dtype.kind in "iuf" and (len(np.unique(y)) > MAX_CLASSES or bool((y % 1).any()))


def palette(count: int) -> list[Any]:
    maps = require("matplotlib", "plot").colormaps
    if count > MAX_CLASSES:
        return list(maps["turbo"](np.linspace(0, 1, count)))
    return list(maps["tab10" if count <= 10 else "tab20"].colors[:count])

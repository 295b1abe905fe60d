"""Find this library's estimator inside a search or a pipeline."""

from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from .fitting import Estimator


def unwrap(model: Any) -> tuple[Estimator, list[Any], list[Any]]:
    """Return the fitted estimator, and the pipeline steps before and after it."""
    steps = _steps(model)
    for position, step in enumerate(steps):
        if isinstance(step, Estimator):
            check_is_fitted(step)
            return step, steps[:position], steps[position + 1 :]
    raise ValueError(
        "Wanted one of sklearn_pairhead's estimators, or a pipeline or refitted search that "
        f"holds one; got {type(model).__name__}."
    )


def _steps(model: Any) -> list[Any]:
    if isinstance(model, Pipeline):
        inner = [step for _, step in model.steps if step not in (None, "passthrough")]
        return [part for step in inner for part in _steps(step)]
    if hasattr(model, "refit"):
        check_is_fitted(model)
    return _steps(model.best_estimator_) if hasattr(model, "best_estimator_") else [model]

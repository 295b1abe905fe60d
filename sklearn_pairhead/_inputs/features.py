"""The names of X's columns, as scikit-learn's conventions have them."""

import reprlib
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import is_frame

# The names of a table's columns, as text; none if it is an array.
Names = tuple[str, ...]


def column_names(X: Any) -> np.ndarray | None:
    if is_frame(X) and all(isinstance(name, str) for name in X.columns):
        return np.array(list(X.columns), dtype=object)
    return None


def check_column_names(estimator: Any, X: Any) -> None:
    """Refuse names that differ from the fitted ones. An X without names may be another form."""
    names, fitted = column_names(X), getattr(estimator, "feature_names_in_", None)
    if names is None or fitted is None or np.array_equal(names, fitted):
        return
    listed = f"X has {reprlib.repr(names.tolist())}; fit had {reprlib.repr(fitted.tolist())}."
    # scikit-learn's checks expect its own words, but its older releases cannot read polars' names.
    if hasattr(X, "iloc"):
        try:
            validate_data(estimator, X, reset=False, skip_check_array=True, ensure_2d=False)
        except ValueError as error:
            raise ValueError(f"{error}{listed}") from None
    raise ValueError(f"X must have the columns that it had in fit, in the same order. {listed}")


def check_code_order(names: Names, fitted: Names, table: str) -> None:
    """Refuse a table that has the fitted table's columns in another order."""
    if names != fitted and sorted(names) == sorted(fitted):
        raise ValueError(
            f"{table} has its columns in another order than the fitted table: "
            f"{reprlib.repr(names)}, not {reprlib.repr(fitted)}. Reorder them."
        )


def check_input_features(estimator: Any, given: Any) -> list[str]:
    """Check the argument of `get_feature_names_out`, and return the input columns' names."""
    check_is_fitted(estimator)
    count, fitted = estimator.n_features_in_, getattr(estimator, "feature_names_in_", None)
    if given is None:
        return [f"x{column}" for column in range(count)] if fitted is None else list(fitted)
    if fitted is not None and not np.array_equal(fitted, given):
        raise ValueError("input_features is not equal to feature_names_in_.")
    if len(given) != count:
        raise ValueError(
            f"input_features should have length equal to the number of features ({count}); "
            f"got {len(given)}."
        )
    return list(given)

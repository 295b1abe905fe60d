"""Apply scikit-learn's transformers to items without breaking a pair's symmetry."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from ._inputs.arrays import as_numbers
from ._inputs.features import check_column_names, check_input_features, column_names
from ._inputs.forms import Layout, read_rows
from ._inputs.identity import fingerprints
from ._inputs.rows import Rows

__all__ = ["PerItem"]


class PerItem(TransformerMixin, BaseEstimator):
    """Fit one transformer on the items of all slots, and apply it to each slot.

    Scaling a flat X column by column would treat an item differently in each slot. The result
    has the form of X: stacked, or flat with the extra columns unchanged at the end. Tell the
    next step about them with `extra_dim`, as the transformer may change the codes' width.
    Where `set_output` asks for a data frame, the result is always flat.

    Parameters
    ----------
    transformer : estimator
        An unsupervised transformer. It sees each distinct item once, so that popular items do
        not dominate. Search its parameters as ``transformer__name``.
    code_dim : int or tuple of int, optional
        Width of each code in a flat X. For triples, give it three times, as in ``(8, 8, 8)``.
    extra_dim : int, optional
        Number of extra columns in a flat X.

    Attributes
    ----------
    transformer_ : estimator
        The fitted clone.

    Examples
    --------
    >>> from sklearn.decomposition import PCA
    >>> X = np.random.default_rng(0).normal(size=(50, 2, 8))
    >>> PerItem(PCA(3)).fit_transform(X).shape
    (50, 2, 3)
    """

    def __init__(
        self,
        transformer: Any,
        *,
        code_dim: int | tuple[int, ...] | None = None,
        extra_dim: int | None = None,
    ):
        self.transformer = transformer
        self.code_dim = code_dim
        self.extra_dim = extra_dim

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the transformer on the distinct items of X. y is ignored."""
        values = as_numbers(X, "X")
        n_slots = len(self.code_dim) if isinstance(self.code_dim, tuple | list) else 2
        n_slots = values.shape[1] if values.ndim == 3 else n_slots
        rows = read_rows(values, Layout.declared(n_slots, self.code_dim, self.extra_dim, "PerItem"))
        if len(set(rows.widths)) > 1:
            raise ValueError(f"PerItem needs one width for all slots; got code_dim={rows.widths}.")
        items, _ = _distinct_items(rows)
        self.transformer_ = clone(self.transformer).fit(items)
        self._layout = (n_slots, rows.widths, rows.extra_dim)
        self._width_out = self._apply(items[:1]).shape[1]
        self.n_features_in_ = values[0].size
        self.__dict__.pop("feature_names_in_", None)
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Transform every item of X."""
        check_is_fitted(self)
        check_column_names(self, X)
        values = as_numbers(X, "X")
        rows = read_rows(values, Layout(*self._layout, "PerItem"))
        items, positions = _distinct_items(rows)
        stacked = self._apply(items)[positions]
        if values.ndim == 3 and not self._gives_frames():
            return stacked
        flat = stacked.reshape(len(rows), -1)
        return np.hstack([flat, rows.extra]) if rows.extra_dim else flat

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the flat result's columns ``item0_0``, ...; extra columns keep their names."""
        names = check_input_features(self, input_features)
        n_slots, widths, _ = self._layout
        codes = [f"item{slot}_{j}" for slot in range(n_slots) for j in range(self._width_out)]
        return np.array([*codes, *names[sum(widths) :]], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = get_tags(self.transformer).input_tags.allow_nan
        return tags

    def _gives_frames(self) -> bool:
        own = getattr(self, "_sklearn_output_config", {})
        return own.get("transform", get_config()["transform_output"]) != "default"

    def _apply(self, items: np.ndarray) -> np.ndarray:
        result = self.transformer_.transform(items)
        return result.toarray() if issparse(result) else np.asarray(result)


def _distinct_items(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct codes, in an order that ignores slots, and (n, slots) positions."""
    hashes = np.concatenate([fingerprints(table) for table in rows.tables])
    _, first, positions = np.unique(hashes, return_index=True, return_inverse=True)
    codes = np.concatenate(rows.tables)
    items = codes[first]
    # Hashes can collide, and here that would change a result.
    if not np.array_equal(items[positions], codes, equal_nan=True):
        items, positions = np.unique(codes, axis=0, return_inverse=True)
    return items, positions.reshape(len(rows.tables), -1).T

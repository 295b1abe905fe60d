"""Estimators for unordered pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import check_choice, check_integer
from .._public import public
from .docstrings import documented
from .fitting import Estimator
from .tasks import Classifier, Regressor, Transformer

DERIVED_FEATURES = ("abs_diff", "cosine")


@dataclass(kw_only=True, eq=False, repr=False)
class SymmetricEstimator(Estimator):
    n_experts: int = 4
    derived_features: tuple[str, ...] = DERIVED_FEATURES

    _head = "symmetric"
    _n_slots = 2

    def expert_weights(self, X: Any) -> np.ndarray:
        """Return each expert's share in each pair, of shape (n, n_experts); rows sum to one."""
        return self._evaluate(X, _shares)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_integer("n_experts", self.n_experts)
        if not isinstance(self.derived_features, tuple | list):
            raise ValueError(
                f"derived_features must be a tuple of names from {DERIVED_FEATURES}; "
                f"got {self.derived_features!r}."
            )
        for name in self.derived_features:
            check_choice("Each of derived_features", name, DERIVED_FEATURES)

    def _head_options(self) -> dict[str, Any]:
        derived = tuple(name for name in DERIVED_FEATURES if name in self.derived_features)
        return {"n_experts": int(self.n_experts), "derived_features": derived}


def _shares(chain: Any, hidden: Any, direct: Any) -> Any:
    return chain.shares(hidden, direct)


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class SymmetricPairTransformer(SymmetricEstimator, Transformer):
    """Learn a code for each unordered pair, from y or without it.

    The head is :class:`~sklearn_pairhead.nn.SymmetricPairHead`. Swapping the two items of a pair
    never changes a result.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(100, 2, 4))
    >>> SymmetricPairTransformer(n_components=3, max_epochs=2).fit_transform(X).shape
    (100, 3)
    """


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class SymmetricPairClassifier(SymmetricEstimator, Classifier):
    """Classify unordered pairs, with one label or several.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(400, 2, 4))
    >>> y = (X[:, 0] * X[:, 1]).sum(axis=1) > 0
    >>> SymmetricPairClassifier(random_state=0).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9
    True
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # scikit-learn's test blobs are told apart by which of two columns is which.
        tags.classifier_tags.poor_score = True
        return tags


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class SymmetricPairRegressor(SymmetricEstimator, Regressor):
    """Predict one or more numbers for unordered pairs."""

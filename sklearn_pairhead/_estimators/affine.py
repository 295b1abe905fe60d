"""Estimators for ordered pairs and for triples."""

from dataclasses import dataclass
from typing import Any

from .._checks import check_flag, check_real
from .._public import public
from .docstrings import documented
from .fitting import Estimator
from .tasks import Classifier, Regressor, Transformer

FLAGS = ("bias_x", "bias_y", "decompose")


@dataclass(kw_only=True, eq=False, repr=False)
class AffineEstimator(Estimator):
    scale: float = 0
    bias_x: bool = True
    bias_y: bool = True
    decompose: bool = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real("scale", self.scale)
        for name in FLAGS:
            check_flag(name, getattr(self, name))

    def _head_options(self) -> dict[str, Any]:
        return {"scale": float(self.scale)} | {name: bool(getattr(self, name)) for name in FLAGS}


@dataclass(kw_only=True, eq=False, repr=False)
class BiaffineEstimator(AffineEstimator):
    encoder_dim: int | None = 64

    _head = "biaffine"
    _n_slots = 2


@dataclass(kw_only=True, eq=False, repr=False)
class TriaffineEstimator(AffineEstimator):
    encoder_dim: int | None = 32

    _head = "triaffine"
    _n_slots = 3


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class BiaffineTransformer(BiaffineEstimator, Transformer):
    """Learn a code for each ordered pair, from y or without it.

    The head is :class:`~sklearn_pairhead.nn.Biaffine`, and each slot has its own encoder.
    """


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class BiaffineClassifier(BiaffineEstimator, Classifier):
    """Classify ordered pairs, with one label or several."""


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class BiaffineRegressor(BiaffineEstimator, Regressor):
    """Predict one or more numbers for ordered pairs."""


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class TriaffineTransformer(TriaffineEstimator, Transformer):
    """Learn a code for each triple, from y or without it.

    The head is :class:`~sklearn_pairhead.nn.Triaffine`, and each slot has its own encoder.
    """


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class TriaffineClassifier(TriaffineEstimator, Classifier):
    """Classify triples, with one label or several."""


@public("sklearn_pairhead")
@documented
@dataclass(kw_only=True, eq=False, repr=False)
class TriaffineRegressor(TriaffineEstimator, Regressor):
    """Predict one or more numbers for triples."""

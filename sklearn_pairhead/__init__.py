"""Learn about pairs and triples of embedded items inside scikit-learn."""

from ._estimators.affine import (
    BiaffineClassifier,
    BiaffineRegressor,
    BiaffineTransformer,
    TriaffineClassifier,
    TriaffineRegressor,
    TriaffineTransformer,
)
from ._estimators.symmetric import (
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
)

__version__ = "0.1.0"
__all__ = [
    "BiaffineClassifier",
    "BiaffineRegressor",
    "BiaffineTransformer",
    "SymmetricPairClassifier",
    "SymmetricPairRegressor",
    "SymmetricPairTransformer",
    "TriaffineClassifier",
    "TriaffineRegressor",
    "TriaffineTransformer",
]

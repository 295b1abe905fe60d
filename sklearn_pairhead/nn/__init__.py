"""Plain torch layers for pairs and triples, usable without the estimators."""

from ._biaffine import Biaffine
from ._symmetric import SymmetricPairHead
from ._triaffine import Triaffine

__all__ = ["Biaffine", "SymmetricPairHead", "Triaffine"]

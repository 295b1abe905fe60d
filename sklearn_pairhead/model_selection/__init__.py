"""Splits that do not leak, and negatives for lists of known pairs."""

from ._negatives import sample_negatives
from ._split import ItemKFold, PairKFold

__all__ = ["ItemKFold", "PairKFold", "sample_negatives"]

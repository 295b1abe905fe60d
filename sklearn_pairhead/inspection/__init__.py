"""Pictures of a fitted estimator. They need the extra ``plot``."""

from ._codes import PairCodeDisplay
from ._experts import ExpertDisplay
from ._loss import LossCurveDisplay

__all__ = ["ExpertDisplay", "LossCurveDisplay", "PairCodeDisplay"]

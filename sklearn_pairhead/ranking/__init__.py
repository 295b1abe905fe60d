"""Score all pairs of items, or find each item's best partners."""

from ._ranking import pairwise_scores, top_k

__all__ = ["pairwise_scores", "top_k"]

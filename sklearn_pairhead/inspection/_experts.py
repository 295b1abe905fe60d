"""How the gate shares the pairs among the experts."""

from itertools import pairwise
from typing import Any, Self

import numpy as np

from .._public import public
from ._common import Display, is_continuous, one_value_a_row, palette, reach

UNUSED = 0.01


@public("sklearn_pairhead.inspection")
class ExpertDisplay(Display):
    """Each expert's share of the gate's weight, split by class.

    An expert with less than 1% is labelled as unused.

    Parameters
    ----------
    usage : ndarray of shape (n_groups, n_experts)
        The weight that each group of rows gives to each expert. It sums to one.
    labels : list of str, optional
        The groups' names.

    Attributes
    ----------
    ax_, figure_
        The matplotlib axes and figure.
    """

    def __init__(self, *, usage: Any, labels: Any = None):
        self.usage = usage
        self.labels = labels

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any = None, *, ax: Any = None) -> Self:
        """Draw the use of the experts on X. A continuous y is cut into quartiles."""
        estimator, X = reach(estimator, X)
        if not hasattr(estimator, "expert_weights"):
            raise ValueError(
                f"{type(estimator).__name__} has no experts; only the SymmetricPair estimators do."
            )
        shares = np.asarray(estimator.expert_weights(X))
        if y is None:
            return cls(usage=shares.mean(axis=0, keepdims=True)).plot(ax=ax)
        y = one_value_a_row(y, len(shares))
        if is_continuous(y):
            edges = np.unique(np.quantile(y, np.linspace(0, 1, 5)))
            groups = np.searchsorted(edges[1:-1], y)
            labels = [f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges)]
        else:
            classes, groups = np.unique(y, return_inverse=True)
            labels = [str(label) for label in classes]
        usage = np.zeros((groups.max() + 1, shares.shape[1]))
        np.add.at(usage, groups, shares / len(shares))
        return cls(usage=usage, labels=labels or None).plot(ax=ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw on the given axes, or on a new figure."""
        ax = self._axes(ax)
        experts = np.arange(self.usage.shape[1])
        total = np.zeros(len(experts))
        labels = [None] if self.labels is None else self.labels
        for usage, label, colour in zip(self.usage, labels, palette(len(self.usage))):
            ax.barh(experts, usage, left=total, label=label, color=colour)
            total += usage
        for expert, share in enumerate(total):
            text, colour = (" unused", "firebrick") if share < UNUSED else (f" {share:.0%}", None)
            ax.text(share, expert, text, va="center", color=colour)
        ax.set(xlabel="share of the gate's weight", ylabel="expert", yticks=experts)
        ax.set(xlim=(0, 1.2 * total.max()), ylim=(len(experts) - 0.5, -0.5))
        if self.labels is not None:
            ax.legend(title="target", loc="upper left", bbox_to_anchor=(1, 1))
        return self

"""A map of the pairs' codes."""

from typing import Any, Self

import numpy as np
from sklearn.decomposition import PCA

from .._model.evaluate import codes
from .._public import public
from ._common import Display, is_continuous, one_value_a_row, palette, reach


@public("sklearn_pairhead.inspection")
class PairCodeDisplay(Display):
    """The codes z on their first two principal components.

    Parameters
    ----------
    embedding : ndarray of shape (n, 2)
        The points.
    values : ndarray of shape (n,), optional
        Labels or numbers that colour them.
    values_name : str, optional
        Title of the legend or colour bar.

    Attributes
    ----------
    ax_, figure_
        The matplotlib axes and figure.
    """

    def __init__(self, *, embedding: Any, values: Any = None, values_name: str | None = None):
        self.embedding = embedding
        self.values = values
        self.values_name = values_name

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any = None, *, ax: Any = None) -> Self:
        """Draw the codes of X, coloured by y, or without y by each pair's leading expert."""
        estimator, X = reach(estimator, X)
        z = np.asarray(estimator._evaluate(X, codes))
        if len(z) < 2:
            raise ValueError("A map of the codes needs at least two rows of X; got one.")
        points = np.asarray(PCA(min(2, z.shape[1]), random_state=0).fit_transform(z))
        points = np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
        values, name = None, None
        if y is not None:
            values, name = one_value_a_row(y, len(z)), "target"
        elif hasattr(estimator, "expert_weights"):
            values, name = np.asarray(estimator.expert_weights(X)).argmax(axis=1), "leading expert"
        return cls(embedding=points, values=values, values_name=name).plot(ax=ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw on the given axes, or on a new figure."""
        ax = self._axes(ax)
        # In a shuffled order no class hides the others.
        order = np.random.default_rng(0).permutation(len(self.embedding))
        points = self.embedding[order].T
        style = {"s": np.clip(20000 / len(order), 3, 30), "linewidths": 0, "alpha": 0.7}
        if self.values is None:
            ax.scatter(*points, **style)
        elif is_continuous(self.values):
            drawn = ax.scatter(*points, c=self.values[order], **style)
            self.figure_.colorbar(drawn, ax=ax, label=self.values_name)
        else:
            classes, groups = np.unique(self.values, return_inverse=True)
            colours = palette(len(classes))
            ax.scatter(*points, c=np.array(colours)[groups[order]], **style)
            for label, colour in zip(classes, colours):
                ax.plot([], [], "o", color=colour, label=str(label))
            ax.legend(title=self.values_name, loc="upper left", bbox_to_anchor=(1, 1))
        ax.set(xlabel="principal component 1", ylabel="principal component 2")
        return self

"""The course of training."""

from typing import Any, Self

import numpy as np

from .._estimators.unwrap import unwrap
from .._public import public
from ._common import Display


@public("sklearn_pairhead.inspection")
class LossCurveDisplay(Display):
    """Training and validation loss by epoch, with the kept epoch marked.

    The training loss is measured with noise and dropout on, so it may lie above the other.

    Parameters
    ----------
    train_loss, valid_loss : ndarray of shape (n_epochs,)
        NaN for an epoch without validation.
    best_epoch : int
        The epoch whose weights were kept, counted from 1; 0 for the starting weights.
    loss_name : str
        Label of the vertical axis.

    Attributes
    ----------
    ax_, figure_
        The matplotlib axes and figure.
    """

    def __init__(self, *, train_loss: Any, valid_loss: Any, best_epoch: int, loss_name: str):
        self.train_loss = train_loss
        self.valid_loss = valid_loss
        self.best_epoch = best_epoch
        self.loss_name = loss_name

    @classmethod
    def from_estimator(cls, estimator: Any, *, ax: Any = None) -> Self:
        """Draw the history of a fitted estimator, or of the one in a pipeline or search."""
        estimator, _, _ = unwrap(estimator)
        return cls(
            train_loss=np.array([record["train_loss"] for record in estimator.history_]),
            valid_loss=np.array(
                [record.get("valid_loss", np.nan) for record in estimator.history_]
            ),
            best_epoch=estimator.best_epoch_,
            loss_name=estimator.loss_,
        ).plot(ax=ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw on the given axes, or on a new figure."""
        ax = self._axes(ax)
        epochs = np.arange(1, len(self.train_loss) + 1)
        ax.plot(epochs, self.train_loss, ".-", label="training")
        if not np.isnan(self.valid_loss).all():
            ax.plot(epochs, self.valid_loss, ".-", label="validation")
        ax.axvline(self.best_epoch, color="0.4", ls="--", label=f"kept: epoch {self.best_epoch}")
        ax.set(xlabel="epoch", ylabel=self.loss_name.replace("_", " "))
        ax.locator_params(axis="x", integer=True)
        ax.legend()
        return self

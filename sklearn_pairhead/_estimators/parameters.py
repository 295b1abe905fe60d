"""The parameters that all estimators share, and their checks."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator
from skorch.callbacks import Callback

from .._checks import check_choice, check_flag, check_integer, check_real


@dataclass(kw_only=True, eq=False, repr=False)
class Parameters(BaseEstimator):
    n_components: int = 32
    items: Any = None
    code_dim: int | tuple[int, ...] | None = None
    extra_dim: int | None = None
    standardize: bool = True
    encoder_dim: int | None = 128
    dropout: float = 0.2
    loss: str = "auto"
    max_epochs: int = 60
    batch_size: int | str = "auto"
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    early_stopping: bool = True
    validation_fraction: float = 0.1
    validation_cv: Any = None
    n_iter_no_change: int | str = "auto"
    warm_start: bool = False
    callbacks: Any = None
    device: Any = "auto"
    random_state: Any = None
    verbose: int = 0

    _losses: ClassVar[tuple[str, ...]]

    def __sklearn_clone__(self) -> Self:
        """Clone as usual, but share the table of items."""
        light = copy.copy(self)
        light.items = None
        twin = BaseEstimator.__sklearn_clone__(light)
        twin.items = self.items
        return twin

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _check_parameters(self) -> None:
        for name in ("n_components", "max_epochs"):
            check_integer(name, getattr(self, name))
        for name in ("standardize", "early_stopping", "warm_start"):
            check_flag(name, getattr(self, name))
        if self.encoder_dim is not None:
            check_integer("encoder_dim", self.encoder_dim)
        for name in ("batch_size", "n_iter_no_change"):
            if getattr(self, name) != "auto":
                check_integer(f"{name}, unless 'auto',", getattr(self, name))
        if not isinstance(self.verbose, bool):
            check_integer("verbose", self.verbose, 0)
        check_real("dropout", self.dropout, below=1)
        check_real("learning_rate", self.learning_rate, zero=False)
        check_real("weight_decay", self.weight_decay)
        check_real("validation_fraction", self.validation_fraction, below=1, zero=False)
        check_choice("loss", self.loss, ("auto", *self._losses))
        cv = self.validation_cv
        if isinstance(cv, str) or not (cv is None or hasattr(cv, "split")):
            raise ValueError(f"validation_cv must be a splitter such as ItemKFold(); got {cv!r}.")
        if not _are_callbacks(self.callbacks):
            raise ValueError(
                f"callbacks must be a list of skorch callbacks or of (name, callback); "
                f"got {self.callbacks!r}."
            )


def _are_callbacks(callbacks: Any) -> bool:
    if not isinstance(callbacks, list | tuple):
        return callbacks is None
    unnamed = [entry[-1] if isinstance(entry, tuple | list) else entry for entry in callbacks]
    return all(issubclass(c if isinstance(c, type) else type(c), Callback) for c in unnamed)

"""A fitted estimator: reading X, evaluating, and pickling."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from .._inputs.features import Names, check_code_order, check_column_names
from .._inputs.forms import Layout, read_rows
from .._inputs.rows import Rows
from .._model.chain import Chain
from .._model.devices import find_device
from .._model.evaluate import Step, evaluate
from .._training.run import Momentum
from .lazy import is_lazy, map_rows
from .parameters import Parameters
from .state import from_state, to_state


class Fitted(Parameters):
    _head: ClassVar[str]
    _n_slots: ClassVar[int]

    module_: Chain
    history_: list[dict[str, Any]]
    best_epoch_: int
    n_features_in_: int
    _fitted_on_ids: bool
    _code_names: tuple[Names, ...] = ()
    _seed: int
    _momentum: Momentum

    @property
    def head_(self) -> torch.nn.Module:
        """The head within ``module_``."""
        check_is_fitted(self)
        return self.module_.head

    @property
    def loss_(self) -> str:
        """The name of the objective that was trained."""
        check_is_fitted(self)
        return self.module_.blueprint.loss

    @property
    def n_iter_(self) -> int:
        """The number of epochs run."""
        check_is_fitted(self)
        return len(self.history_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "module_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return to_state(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        from_state(self, state)

    def _read(self, X: Any, layout: Layout) -> Rows:
        rows = read_rows(X, layout, self.items)
        if self._head == "symmetric":
            two_tables = rows.ids is not None and rows.tables[0] is not rows.tables[1]
            if two_tables or rows.widths[0] != rows.widths[1]:
                raise ValueError(
                    f"{type(self).__name__} takes one table of items and one code_dim, as its "
                    "two slots are interchangeable. For two kinds of item use a Biaffine estimator."
                )
        return rows

    def _read_as_fitted(self, X: Any) -> Rows:
        check_is_fitted(self)
        if self._fitted_on_ids == (self.items is not None):
            check_column_names(self, X)
        blueprint = self.module_.blueprint
        name = type(self).__name__
        rows = self._read(X, Layout(self._n_slots, blueprint.widths, blueprint.extra_dim, name))
        for names, fitted in zip(rows.columns, self._code_names):
            check_code_order(names, fitted, "items")
        return rows

    def _evaluate(
        self, X: Any, step: Step, finish: Callable[[Tensor], Any] = lambda result: result
    ) -> Any:
        """Run `step` on the device, then `finish` on the host."""
        check_is_fitted(self)
        if is_lazy(X):
            return map_rows(self, X, step, finish)
        rows = self._read_as_fitted(X)
        result = evaluate(self.module_, rows, step, find_device(self.device, or_cpu=True))
        return np.asarray(finish(torch.from_numpy(result)))

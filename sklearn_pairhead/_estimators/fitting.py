"""`fit` and `partial_fit`. They work on a copy, so a failure leaves the estimator as it was."""

import copy
import warnings
from dataclasses import asdict
from typing import Any, Self

import numpy as np

from .._checks import read_random_state
from .._inputs.features import column_names
from .._inputs.forms import Layout
from .._inputs.identity import item_numbers, pair_numbers
from .._inputs.rows import Rows
from .._inputs.targets import read_target, read_weights
from .._model.blueprint import Blueprint
from .._model.build import initialise, outline
from .._model.devices import find_device, working_on
from .._training.batches import Examples
from .._training.holdout import Split, split_at_random, split_by_cv
from .._training.run import Recipe, train
from .._training.start import start
from .._training.swaps import count_disagreements
from .base import Fitted
from .lazy import is_lazy, row_blocks
from .targets import describe_target, one_label_a_row


class Estimator(Fitted):
    """A head supplies `_head_options`; a task supplies `_choose_loss`."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Train the model.

        Parameters
        ----------
        X : array-like
            Stacked codes (n, slots, L), flat codes (n, slots * L + E), or, with `items`, ids
            followed by extra columns (n, slots + E).
        y : array-like of shape (n,) or (n, n_outputs), optional
            The target. Only a transformer can do without.
        sample_weight : array-like of shape (n,), optional
            Weight of each row. Rows of weight zero are left out.

        Returns
        -------
        self
        """
        self._check_parameters()
        twin = copy.copy(self)
        if not self.warm_start:
            twin._forget()
        twin._learn(X, y, sample_weight, None, partial=False)
        return self._become(twin)

    def partial_fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, classes: Any = None
    ) -> Self:
        """Train for one pass over these rows, continuing from the last call.

        The first call fixes the standardisation. There is no early stopping and no input
        noise. A Dask array is taken one block at a time.

        Parameters
        ----------
        X, y, sample_weight
            As in :meth:`fit`.
        classes : array-like, optional
            All labels that will occur. A classifier needs it in the first call.

        Returns
        -------
        self
        """
        self._check_parameters()
        twin = copy.copy(self)
        blocks = row_blocks(X, y, sample_weight) if is_lazy(X) else [(X, y, sample_weight)]
        for X_block, y_block, weights in blocks:
            twin._learn(X_block, y_block, weights, classes, partial=True)
        return self._become(twin)

    def _head_options(self) -> dict[str, Any]:
        raise NotImplementedError

    def _choose_loss(self, y: np.ndarray | None) -> str:
        raise NotImplementedError

    def _weigh_classes(self, examples: Examples, partial: bool) -> Examples:
        return examples

    def _finish(self, examples: Examples, split: Split) -> None:
        """Adjust the trained module."""

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)

    def _become(self, twin: Self) -> Self:
        self._forget()
        self.__dict__.update(twin.__dict__)
        return self

    def _learn(self, X: Any, y: Any, sample_weight: Any, classes: Any, *, partial: bool) -> None:
        device, is_new = find_device(self.device), not self.__sklearn_is_fitted__()
        layout = Layout.declared(self._n_slots, self.code_dim, self.extra_dim, type(self).__name__)
        rows = self._read(X, layout) if is_new else self._read_as_fitted(X)
        weights = read_weights(sample_weight, len(rows))
        y = self._read_target(y, len(rows), weights)
        if classes is not None:
            classes = read_target(classes, len(classes))
        with working_on(device, training=True):
            if is_new:
                self._plan(X, rows, y, classes, partial)
            else:
                self._reopen(classes)
            examples = self._weigh_classes(self._examples(rows, y, weights), partial)
            rows.check_finite()
            split = (examples.in_use, None) if partial else self._split(X, examples)
            if is_new:
                initialise(self.module_, self._seed)
                start(self.module_, examples)
            recipe = Recipe(
                max_epochs=1 if partial else self.max_epochs,
                batch_size=self.batch_size,
                learning_rate=float(self.learning_rate),
                weight_decay=float(self.weight_decay),
                dropout=float(self.dropout),
                input_noise=is_new and not partial,
                patience=self.n_iter_no_change,
                callbacks=self.callbacks,
                verbose=bool(self.verbose),
                device=device,
            )
            done = len(self.history_)
            rng = np.random.default_rng([self._seed, 1, done])
            momentum = self._momentum if partial else None
            outcome = train(self.module_, examples, split, recipe, rng, momentum)
            self._finish(examples, split)
        records = [record | {"epoch": done + record["epoch"]} for record in outcome.history]
        self.history_, self._momentum = self.history_ + records, outcome.momentum
        if outcome.best_epoch:
            self.best_epoch_ = done + outcome.best_epoch

    def _plan(self, X: Any, rows: Rows, y: np.ndarray | None, classes: Any, partial: bool) -> None:
        """Set the attributes of a model that has not been trained yet."""
        loss = self._choose_loss(y) if self.loss == "auto" else self.loss
        if self.loss == "auto" and classes is not None and y is not None and y.ndim == 1:
            loss = "log_loss" if "log_loss" in self._losses else loss
        if partial and classes is None and loss == "log_loss" and hasattr(self, "predict"):
            raise ValueError("classes must be passed on the first call to partial_fit.")
        classes, shape = describe_target(loss, self._needed(y, loss, len(rows)), classes)
        if classes is not None:
            self.classes_ = classes
        self.module_ = outline(self._blueprint(rows.widths, rows.extra_dim, loss, shape))
        self._fitted_on_ids, self._code_names = rows.ids is not None, rows.columns
        self.n_features_in_ = (len(rows.ids) if rows.ids else sum(rows.widths)) + rows.extra_dim
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names
        self.history_, self.best_epoch_, self._momentum = [], 0, {}
        self._seed = int(read_random_state(self.random_state).randint(2**31))

    def _reopen(self, classes: np.ndarray | None) -> None:
        """Check that training can continue, and take a copy of the module to continue with."""
        old = self.module_.blueprint
        loss = old.loss if self.loss == "auto" else self.loss
        new = self._blueprint(old.widths, old.extra_dim, loss, old.target_shape)
        was, now = (asdict(blueprint) | blueprint.head_options for blueprint in (old, new))
        for name in was:
            if name != "head_options" and was[name] != now[name]:
                raise ValueError(
                    f"{name} was {was[name]!r} and is now {now[name]!r}, so training cannot "
                    "continue. Restore it, or fit afresh with warm_start=False."
                )
        if classes is not None and loss == "log_loss":
            given, fitted = np.unique(classes).tolist(), self.classes_.tolist()
            if given != fitted:
                raise ValueError(f"classes={given} is not the same as in the first call, {fitted}.")
        self.module_ = copy.deepcopy(self.module_)

    def _blueprint(
        self, widths: tuple[int, ...], extra_dim: int, loss: str, target_shape: tuple[int, ...]
    ) -> Blueprint:
        return Blueprint(
            head=self._head,
            head_options=self._head_options(),
            widths=widths,
            extra_dim=extra_dim,
            standardize=bool(self.standardize),
            encoder_dim=self.encoder_dim and int(self.encoder_dim),
            n_components=int(self.n_components),
            loss=loss,
            target_shape=target_shape,
        )

    def _read_target(self, y: Any, n_rows: int, weights: np.ndarray | None) -> np.ndarray | None:
        if y is None or self.loss == "reconstruction":
            return None
        y = read_target(y, n_rows)
        if weights is not None and not weights.all():
            # What stands on rows of weight zero must not even add a class.
            y = y.copy()
            y[weights == 0] = y[weights.argmax()]
        return y

    def _needed(self, y: np.ndarray | None, loss: str, n_rows: int) -> np.ndarray:
        if loss == "reconstruction":
            return np.empty((n_rows, 0))
        if y is None:
            raise ValueError(
                f"{type(self).__name__} with loss={loss!r} requires y to be passed, but the "
                "target y is None."
            )
        return y

    def _examples(self, rows: Rows, y: np.ndarray | None, weights: np.ndarray | None) -> Examples:
        objective = self.module_.objective
        y = self._needed(y, objective.name, len(rows))
        y = one_label_a_row(y) if objective.name == "log_loss" else y
        y = objective.read(y, getattr(self, "classes_", None))
        return Examples(rows, y, None).weighted(weights).weighted(objective.row_weights(y))

    def _split(self, X: Any, examples: Examples) -> Split:
        """Warn of a target that the head cannot learn, and choose the validation rows."""
        symmetric = self.module_.blueprint.symmetric
        if not (symmetric or self.early_stopping):
            return examples.in_use, None
        items = item_numbers(examples.rows)
        pairs = pair_numbers(items)
        if symmetric and (counts := count_disagreements(examples, pairs, items)):
            better = type(self).__name__.replace("SymmetricPair", "Biaffine")
            warnings.warn(
                f"{counts[0]} of the {counts[1]} pairs that occur in both orders disagree with "
                f"their swapped pair in y. A symmetric model cannot learn that; use {better}.",
                UserWarning,
                stacklevel=4,
            )
        if not self.early_stopping:
            return examples.in_use, None
        if self.validation_cv is not None:
            return split_by_cv(examples, pairs, items, self.validation_cv, X)
        rng = np.random.default_rng([self._seed, 0])
        return split_at_random(examples, pairs, self.validation_fraction, rng)

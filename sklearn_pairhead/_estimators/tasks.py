"""Transforming, classifying and regressing, for any head."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sklearn.base import ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from .._checks import check_real, check_spelling
from .._inputs.arrays import as_tensor
from .._inputs.features import check_input_features
from .._inputs.targets import read_target, read_weights
from .._model.devices import find_device, send, working_on
from .._model.evaluate import codes, evaluate_blocks, outputs, placed
from .._model.objectives import OBJECTIVES
from .._training.batches import Examples
from .._training.holdout import Split
from .._training.prune import prune
from .fitting import Estimator
from .targets import guess_loss


class Transformer(TransformerMixin, Estimator):
    _losses = tuple(OBJECTIVES)

    def transform(self, X: Any) -> np.ndarray:
        """Return each row's code z, of shape (n, n_components)."""
        return self._evaluate(X, codes)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return minus the mean loss, on a scale that no hyperparameter changes."""
        rows = self._read_as_fitted(X)
        weights = read_weights(sample_weight, len(rows))
        examples = self._examples(rows, self._read_target(y, len(rows), weights), weights)
        device = find_device(self.device, or_cpu=True)
        losses = np.empty(len(rows))
        with working_on(device, training=False):
            chain = placed(self.module_, device, rows.dtype)
            for span, block in evaluate_blocks(chain, rows, outputs, device):
                raw = [send(code, device) for code in rows.codes(span)]
                targets = chain.objective.targets(send(as_tensor(examples.y[span]), device), raw)
                losses[span] = chain.objective(block, targets).numpy(force=True)
        return -float(np.average(losses, weights=examples.weights))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the names of z's columns: the class name in lower case, and a number."""
        check_input_features(self, input_features)
        prefix, count = type(self).__name__.lower(), self.module_.blueprint.n_components
        return np.array([f"{prefix}{column}" for column in range(count)], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _choose_loss(self, y: np.ndarray | None) -> str:
        return guess_loss(y)

    def _finish(self, examples: Examples, split: Split) -> None:
        prune(self.module_, examples, split)


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, Estimator):
    class_weight: Any = None

    _losses = ("log_loss", "multilabel")

    def decision_function(self, X: Any) -> np.ndarray:
        """Return logits: (n,) in favour of ``classes_[1]`` for two classes, else (n, n_classes)."""
        return self._evaluate(X, outputs, lambda logits: logits.squeeze(1))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return probabilities of shape (n, n_classes), in the order of ``classes_``."""
        check_is_fitted(self)
        return self._evaluate(X, outputs, self.module_.objective.probabilities)

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest label, or for a multilabel target a matrix of 0 and 1."""
        check_is_fitted(self)
        choose = self.module_.objective.predict
        labels = self.classes_ if self.loss_ == "log_loss" else np.arange(2)
        return self._evaluate(X, outputs, lambda logits: labels[choose(logits).numpy()])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of rows whose label, or every label, is predicted correctly."""
        predicted = np.asarray(self.predict(X))
        y = read_target(y, len(predicted))
        check_spelling(
            "The fitted and given labels", [*self.classes_.tolist(), *set(y.ravel().tolist())]
        )
        return accuracy_score(y, predicted, sample_weight=sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _choose_loss(self, y: np.ndarray | None) -> str:
        if y is not None and y.shape[1:] == (1,):
            warnings.warn(
                "A column-vector y was passed when a 1d array was expected; it is read as one "
                "label a row.",
                DataConversionWarning,
                stacklevel=5,
            )
        return "multilabel" if y is not None and y.size > len(y) else "log_loss"

    def _weigh_classes(self, examples: Examples, partial: bool) -> Examples:
        wanted, classes = self.class_weight, self.classes_.tolist()
        if wanted is None:
            return examples
        if self.loss_ == "multilabel":
            raise ValueError("class_weight needs one label a row; use sample_weight instead.")
        if isinstance(wanted, dict):
            unknown = [label for label in wanted if label not in classes]
            if unknown and not set(classes) <= set(wanted):
                raise ValueError(f"class_weight names {unknown}, but the classes are {classes}.")
            for weight in wanted.values():
                check_real("Each class_weight", weight)
            factors = np.array([wanted.get(label, 1) for label in classes], dtype=float)
        elif isinstance(wanted, str) and wanted == "balanced" and not partial:
            totals = np.bincount(examples.y, examples.weights, len(classes))
            factors = 1 / np.where(totals > 0, totals, np.inf)
        else:
            raise ValueError(
                "class_weight must be None, a dict, or (except in partial_fit, which sees only "
                f"some rows) 'balanced'; got {wanted!r}."
            )
        return examples.weighted(factors[examples.y])


class Regressor(RegressorMixin, Estimator):
    _losses = ("squared_error",)

    def predict(self, X: Any) -> np.ndarray:
        """Return predictions in the units of y, of shape (n,) or (n, n_outputs) as y was."""
        check_is_fitted(self)
        chain = self.module_
        shape = chain.blueprint.target_shape

        def finish(values: torch.Tensor) -> torch.Tensor:
            return chain.objective.unscale(values, slice(None)).reshape(-1, *shape)

        return self._evaluate(X, outputs, finish)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _choose_loss(self, y: np.ndarray | None) -> str:
        return "squared_error"

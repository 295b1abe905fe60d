"""The skorch net. It lives only as long as one fit."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from skorch import NeuralNet
from skorch.callbacks import EarlyStopping
from skorch.utils import TeeGenerator
from torch import Tensor

from .._model.noise import Noise
from .average import Average
from .batches import Batch, Batches, Subset

# A mean loss this many times the first batch's has diverged, even if it is still finite.
DIVERGED = 1e4


class StopTraining(Exception):
    """Ends training in good order. KeyboardInterrupt is kept for Ctrl-C."""


class ChainNet(NeuralNet):
    """Trains a `Chain`. Between epochs the module holds the averaged weights."""

    noise: Noise
    average: Average
    rng: np.random.Generator
    # Whether any callback may look at single batches; if none does, the device is not awaited.
    watched: bool = False
    first_loss: float | None = None

    def train(self, subset: Subset) -> None:
        self.notify("on_train_begin", X=subset, y=None)
        with suppress(StopTraining):
            self.fit_loop(subset)
        self.notify("on_train_end", X=subset, y=None)

    def get_default_callbacks(self) -> list[Any]:
        return []

    def notify(self, method_name: str, **kwargs: Any) -> None:
        getattr(self, method_name)(self, **kwargs)
        stop = False
        for _, callback in self.callbacks_:
            try:
                getattr(callback, method_name)(self, **kwargs)
            except StopTraining:
                stop = True
            except KeyboardInterrupt:
                # This is how skorch's own early stopping asks to stop.
                if not isinstance(callback, EarlyStopping):
                    raise
                stop = True
        if stop:
            raise StopTraining

    def get_iterator(self, dataset: Subset, training: bool = False) -> Batches:
        if training:
            return Batches(dataset, self.batch_size, self.rng)
        return Batches(dataset, max(self.batch_size, 1024))

    def infer(self, x: dict[str, Tensor], noise: Noise | None = None) -> Tensor:
        chain = self.module_
        codes = [x[f"code_{slot}"] for slot in range(len(chain.blueprint.widths))]
        if noise is None:
            return chain.outputs([chain.encode(*slot) for slot in enumerate(codes)], x["direct"])
        return chain.outputs(chain.encode_noisily(codes, noise), x["direct"])

    def get_loss(self, y_pred: Tensor, y_true: Tensor, X: Any, training: bool = False) -> Tensor:
        losses = self.criterion_(y_pred, y_true)
        return (losses * X["sample_weight"] if "sample_weight" in X else losses).mean()

    def train_step(self, batch: Batch) -> dict[str, Tensor]:
        inputs, targets = batch
        for weight in self.optimizer_.param_groups[0]["params"]:
            weight.grad = None
        outputs = self.infer(inputs, self.noise)
        loss = self.get_loss(outputs, targets, inputs)
        loss.backward()
        if self.watched:
            named = TeeGenerator(self.get_all_learnable_params())
            self.notify("on_grad_computed", named_parameters=named, batch=batch, training=True)
        self.optimizer_.step()
        self.average.update()
        return {"loss": loss.detach(), "y_pred": outputs.detach()}

    def run_single_epoch(
        self, iterator: Batches | None, training: bool, prefix: str, step_fn: Callable[..., Any]
    ) -> None:
        if iterator is None:
            return
        self.module_.train(training)
        if training:
            self.average.swap()
        # A small tensor kept from each step would fragment the heap, by gigabytes in a long epoch.
        losses, sizes = torch.empty(len(iterator), device=self.device), []
        for number, (step_loss, size) in enumerate(
            self._steps(iterator, training, prefix, step_fn)
        ):
            losses[number] = step_loss
            sizes.append(size)
        if training:
            self.average.swap()
        values = losses.tolist()
        if self.first_loss is None:
            self.first_loss = values[0]
        loss = self._mean(values, sizes, iterator.subset)
        if not np.isfinite(loss) or (training and loss > DIVERGED * max(self.first_loss, 1)):
            raise ValueError(
                f"Training diverged: the loss was {loss:.3g} in epoch {len(self.history)}. Lower "
                f"learning_rate (it is {self.lr}), keep standardize=True, and look for extreme "
                "values in X and y."
            )
        self.history.record(f"{prefix}_loss", loss)
        self.history.record(f"{prefix}_batch_count", len(sizes))

    def validation_loss(self, subset: Subset) -> float:
        batches = self.get_iterator(subset)
        values, sizes = zip(*((self.validation_step(b)["loss"].item(), len(b[1])) for b in batches))
        return self._mean(values, sizes, subset)

    def predict(self, X: Subset) -> np.ndarray:
        """Serve scoring callbacks, with class numbers or standardised targets."""
        return self.criterion_.predict(self.forward(X)).numpy()

    def predict_proba(self, X: Subset) -> np.ndarray:
        return self.criterion_.probabilities(self.forward(X)).numpy()

    @property
    def classes_(self) -> np.ndarray:
        return np.arange(self.module_.blueprint.target_shape[0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        labelled = self.module.blueprint.loss in ("log_loss", "multilabel")
        tags.estimator_type = "classifier" if labelled else "regressor"
        return tags

    def _steps(
        self, iterator: Batches, training: bool, prefix: str, step_fn: Callable[..., Any]
    ) -> Iterator[tuple[Tensor, int]]:
        for batch in iterator:
            if self.watched:
                self.notify("on_batch_begin", batch=batch, training=training)
            step = step_fn(batch)
            if self.watched:
                self.history.record_batch(f"{prefix}_loss", step["loss"].item())
                self.history.record_batch(f"{prefix}_batch_size", len(batch[1]))
                self.notify("on_batch_end", batch=batch, training=training, **step)
            yield step["loss"], len(batch[1])

    @staticmethod
    def _mean(values: Any, sizes: Any, subset: Subset) -> float:
        """Turn the batches' losses into the subset's weighted mean."""
        weights = subset.source.weights
        total = len(subset) if weights is None else weights[subset.index].sum(dtype=np.float64)
        return float(sum(value * size for value, size in zip(values, sizes)) / total)

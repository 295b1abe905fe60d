"""The callbacks that steer training and show its progress."""

from typing import Any

from skorch.callbacks import Callback
from tqdm.auto import tqdm

from .batches import Subset
from .net import ChainNet, StopTraining

# A smaller gain in validation loss is kept, but does not renew the patience.
TOLERANCE = 1e-4


def automatic_patience(n_rows: int, batch_size: int) -> int:
    """Wait six epochs, or up to twenty if that makes too few steps to tell a stall from chance."""
    return min(max(160 * batch_size // n_rows, 6), 20)


class KeepBest(Callback):
    """Stop when validation stalls, and end with the best weights, the starting ones included."""

    def __init__(self, validation: Subset, patience: int):
        self.validation, self.patience = validation, patience
        self.best_epoch = self.stalled = 0

    def on_train_begin(self, net: ChainNet, **kwargs: Any) -> None:
        self._keep(net, net.validation_loss(self.validation))

    def on_epoch_end(self, net: ChainNet, **kwargs: Any) -> None:
        loss = net.history[-1, "valid_loss"]
        self.stalled = 0 if loss < self.best_loss - TOLERANCE else self.stalled + 1
        net.history.record("valid_loss_best", loss < self.best_loss)
        if loss < self.best_loss:
            self._keep(net, loss)
        if self.stalled >= self.patience:
            raise StopTraining

    def on_train_end(self, net: ChainNet, **kwargs: Any) -> None:
        for weight, best in zip(net.average.weights, self.best_weights):
            weight.copy_(best)

    def _keep(self, net: ChainNet, loss: float) -> None:
        self.best_loss, self.best_epoch = loss, len(net.history)
        self.best_weights = [weight.clone() for weight in net.average.weights]


class FadeNoise(Callback):
    """Start with full input noise, and fade it late in training or when validation stalls.

    Noise helps on embeddings but blurs a target that depends on exact values. Trying both lets
    the validation loss choose.
    """

    def __init__(self, keeper: KeepBest | None):
        self.keeper = keeper

    def on_train_begin(self, net: ChainNet, **kwargs: Any) -> None:
        net.noise.level = 1.0

    def on_epoch_begin(self, net: ChainNet, **kwargs: Any) -> None:
        if self.keeper is not None and self.keeper.stalled > self.keeper.patience // 2:
            net.noise.level /= 2
        progress = len(net.history) / net.max_epochs
        net.noise.level = min(net.noise.level, max(0.0, (0.8 - progress) / 0.2))


class Bar(Callback):
    def __init__(self, bar: tqdm):
        self.bar = bar

    def on_epoch_end(self, net: ChainNet, **kwargs: Any) -> None:
        record = net.history[-1]
        losses = {key: record[key] for key in ("train_loss", "valid_loss") if key in record}
        self.bar.set_postfix(losses, refresh=False)
        self.bar.update()

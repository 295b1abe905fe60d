"""`fit` beside stock skorch and a hand-written loop, at equal model, batch size and epochs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from harness import print_table, race
from skorch import NeuralNetBinaryClassifier
from torch import Tensor, nn
from torch.nn import functional as F

from sklearn_pairhead import SymmetricPairClassifier
from sklearn_pairhead.nn import SymmetricPairHead

N_PAIRS, WIDTH, EPOCHS = 100_000, 64, 10
BARE = {"encoder_dim": None, "derived_features": (), "standardize": False}


class BareModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.head, self.readout = SymmetricPairHead(WIDTH, 32, 4), nn.Linear(32, 1)

    def forward(self, X: Tensor) -> Tensor:
        return self.readout(self.head(X[:, 0], X[:, 1])).squeeze(1)


class DefaultModel(nn.Module):
    """The default estimator's weights and dropout, without its input noise or weight average."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Linear(WIDTH, 128), nn.GELU(), nn.Dropout(0.2), nn.Linear(128, 128)
        )
        self.head, self.readout = SymmetricPairHead(128, 32, 4, 128 + WIDTH + 1), nn.Linear(32, 1)

    def forward(self, X: Tensor) -> Tensor:
        (a, b), (u, v) = X.unbind(1), self.encoder(X).unbind(1)
        derived = [(u - v).abs(), (a - b).abs(), F.cosine_similarity(a, b)[:, None]]
        return self.readout(self.head(u, v, torch.cat(derived, dim=1))).squeeze(1)


def stock_skorch(model: type, X: np.ndarray, y: np.ndarray, batch_size: int, device: str) -> None:
    NeuralNetBinaryClassifier(
        model,
        optimizer=torch.optim.AdamW,
        lr=2e-3,
        max_epochs=EPOCHS,
        batch_size=batch_size,
        iterator_train__shuffle=True,
        train_split=None,
        device=device,
        verbose=0,
    ).fit(X, y)


def by_hand(model: type, X: np.ndarray, y: np.ndarray, batch_size: int, device: str) -> None:
    """A careful loop: data on the device, a fused optimizer, and no waiting for the loss."""
    module = model().to(device)
    inputs, targets = torch.from_numpy(X).to(device), torch.from_numpy(y).to(device)
    optimizer = torch.optim.AdamW(module.parameters(), 2e-3, fused=True)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(X), device=device).split(batch_size):
            optimizer.zero_grad()
            outputs = module(inputs.index_select(0, batch))
            F.binary_cross_entropy_with_logits(outputs, targets[batch]).backward()
            optimizer.step()


def rows(device: str) -> Iterator[dict[str, object]]:
    X = np.random.default_rng(0).standard_normal((N_PAIRS, 2, WIDTH), dtype=np.float32)
    y = (X[:, :, 0].prod(axis=1) > 0).astype(np.float32)
    for name, model, options in [("bare head", BareModel, BARE), ("default", DefaultModel, {})]:
        for batch_size in (256, 1024, 4096):
            ours = SymmetricPairClassifier(
                max_epochs=EPOCHS, batch_size=batch_size, early_stopping=False, device=device
            ).set_params(**options)
            times = race(
                {
                    "skorch": partial(stock_skorch, model, X, y, batch_size, device),
                    "hand": partial(by_hand, model, X, y, batch_size, device),
                    "ours": partial(ours.fit, X, y),
                },
                rounds=2,
            )
            sizes = [sum(w.numel() for w in m.parameters()) for m in (ours.module_, model())]
            assert sizes[0] == sizes[1], f"The two models differ in size: {sizes}."
            yield {
                "model": name,
                "batch": batch_size,
                "`fit`, s": f"{times['ours']:.2f}",
                "speed beside stock skorch": f"{times['skorch'] / times['ours']:.1f}x",
                "beside a hand-written loop": f"{times['hand'] / times['ours']:.2f}x",
            }


def main(device: str) -> None:
    print_table(f"Fitting {N_PAIRS:,} pairs for {EPOCHS} epochs", rows(device))

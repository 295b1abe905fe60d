"""One run of training, from a chain and its rows to a trained chain and its history."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from skorch.helper import predefined_split
from tqdm.auto import tqdm

from .._model.chain import Chain
from .._model.devices import CPU
from .._model.noise import Noise
from .average import Average
from .batches import Examples, Source, Subset, automatic_batch_size
from .holdout import Split
from .monitor import Bar, FadeNoise, KeepBest, automatic_patience
from .net import ChainNet

# What `partial_fit` carries from call to call, as plain arrays.
Momentum = dict[str, np.ndarray]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    max_epochs: int
    batch_size: int | str
    learning_rate: float
    weight_decay: float
    dropout: float
    input_noise: bool
    patience: int | str
    callbacks: Any
    verbose: bool
    device: torch.device


@dataclass(frozen=True)
class Outcome:
    history: list[dict[str, Any]]
    best_epoch: int
    momentum: Momentum


def train(
    chain: Chain,
    examples: Examples,
    split: Split,
    recipe: Recipe,
    rng: np.random.Generator,
    momentum: Momentum | None = None,
) -> Outcome:
    """Train the chain in place, and leave it on the CPU. Pass `momentum` to have it continued."""
    with tqdm(total=recipe.max_epochs, unit="epoch", disable=not recipe.verbose) as bar:
        net, subset, keeper = make_net(chain, examples, split, recipe, rng, Bar(bar))
        if momentum:
            _resume(net, momentum)
        net.train(subset)
        # Stopping early is success, and a notebook paints an unfinished bar red.
        bar.total = len(net.history)
    momentum = {} if momentum is None else _suspend(net)
    chain.zero_grad()
    chain.to(CPU).requires_grad_().eval()
    history = [_plain(record) for record in net.history]
    return Outcome(history, keeper.best_epoch if keeper else len(history), momentum)


def make_net(
    chain: Chain,
    examples: Examples,
    split: Split,
    recipe: Recipe,
    rng: np.random.Generator,
    *more_callbacks: Any,
) -> tuple[ChainNet, Subset, KeepBest | None]:
    device, noisy = recipe.device, chain.objective.noisy
    source = Source(examples, chain.to(device), device)
    training = Subset(source, split[0])
    validation = None if split[1] is None else Subset(source, split[1])
    batch_size, patience = recipe.batch_size, recipe.patience
    if isinstance(batch_size, str):
        batch_size = automatic_batch_size(len(training), device)
    if isinstance(patience, str):
        patience = automatic_patience(len(training), batch_size)
    keeper = None if validation is None else KeepBest(validation, patience)
    fade = FadeNoise(keeper) if recipe.input_noise and chain.blueprint.standardize else None
    net = ChainNet(
        chain,
        chain.objective,
        optimizer=torch.optim.AdamW,
        optimizer__weight_decay=recipe.weight_decay,
        optimizer__fused=device.type != "meta",
        lr=recipe.learning_rate,
        max_epochs=recipe.max_epochs,
        batch_size=int(batch_size),
        train_split=None if validation is None else predefined_split(validation),
        # skorch changes the callbacks that it is given.
        callbacks=[
            *filter(None, (keeper, fade, *more_callbacks)),
            *copy.deepcopy(recipe.callbacks or []),
        ],
        predict_nonlinearity=None,
        device=device,
    )
    net.initialize()
    net.rng, net.watched = rng, bool(recipe.callbacks)
    net.noise = Noise(recipe.dropout if noisy else 0.0, rng, device)
    net.average = Average(chain.parameters())
    return net, training, keeper


def _suspend(net: ChainNet) -> Momentum:
    tensors = {"n_steps": torch.tensor([net.average.n_steps])}
    for (name, weight), latest in zip(net.module_.named_parameters(), net.average.other):
        # Kept as a difference, so that weights the user edits between calls are respected.
        tensors[f"lead/{name}"] = latest - weight
        for key, value in net.optimizer_.state[weight].items():
            tensors[f"{key}/{name}"] = value.reshape(value.shape or 1)
    return {key: value.numpy(force=True) for key, value in tensors.items()}


def _resume(net: ChainNet, momentum: Momentum) -> None:
    net.average.n_steps = int(momentum["n_steps"][0])
    for (name, weight), latest in zip(net.module_.named_parameters(), net.average.other):
        saved = {
            key.partition("/")[0]: torch.tensor(value, device=weight.device)
            for key, value in momentum.items()
            if key.partition("/")[2] == name
        }
        latest += saved.pop("lead")
        if saved:
            net.optimizer_.state[weight] = saved | {"step": saved["step"][0]}


def _plain(record: dict[str, Any]) -> dict[str, Any]:
    """Keep an epoch's own values, as Python numbers."""
    return {
        key: value.tolist() if hasattr(value, "tolist") else value
        for key, value in record.items()
        if key not in ("batches", "train_batch_count", "valid_batch_count")
    }

"""Standardise, encode, head, readout: the chain that every estimator trains."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .blueprint import Blueprint
from .noise import Noise
from .objectives import OBJECTIVES
from .scaler import Scaler

# Beside an encoder, the many columns of the raw |u - v| get this spread, so they overfit slowly.
RAW_GAP_SPREAD = 0.3
# Cosines that vary less than this are mostly rounding error, and are not magnified further.
LEAST_COSINE_SPREAD = 1e-3


class Lookup(NamedTuple):
    """A way to compute rows from items that are already encoded."""

    # From the positions of each slot's items, and the extra columns, to a block of results.
    compute: Callable[[Sequence[Tensor], Tensor], Tensor]
    # The most values that it holds for a row in one tensor, which sets the size of a block.
    width: int


class Item(NamedTuple):
    """What the chain knows of items before it learns anything."""

    code: Tensor
    direction: Tensor | None


class PairForm(NamedTuple):
    """A pair head with one output of its readout folded in, as C channels that are then mixed.

    A channel is ``left(a) . right(b)``, plus `hidden_gap` times the absolute difference of the
    encoded items, plus `derived` times the standardised derived features.
    """

    left: Callable[[Tensor], Tensor]  # (A, hidden) -> (A, C, P)
    right: Callable[[Tensor], Tensor]  # (B, hidden) -> (B, P)
    hidden_gap: Tensor | None  # (C, hidden)
    derived: Tensor  # (C, n_derived)
    mix: Callable[[Tensor], Tensor]  # (C, ...) -> (1, ...)


class Encoder(nn.Module):
    def __init__(self, n_in: int, width: int):
        super().__init__()
        self.first = nn.Linear(n_in, width)
        self.second = nn.Linear(width, width)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = F.gelu(self.first(x))
        return self.second(x if mask is None else x * mask)


class Chain(nn.Module):
    """Everything but the head, which a subclass adds.

    Besides the encoded items a head receives *direct* features, which have no parameters: those
    derived from the raw codes (``|u - v|`` and the cosine), then the user's extra columns.
    """

    head: nn.Module
    # About how many values a row needs in the head's largest intermediate result.
    working_width: int

    def __init__(self, blueprint: Blueprint, *, has_gap: bool, has_cosine: bool):
        super().__init__()
        self.blueprint = blueprint
        self.has_gap, self.has_cosine = has_gap, has_cosine
        self.n_derived = has_gap * blueprint.widths[0] + has_cosine
        distinct = blueprint.widths[:1] if blueprint.symmetric else blueprint.widths
        self.scalers = nn.ModuleList(Scaler(width) for width in distinct)
        self.derived_scaler = Scaler(self.n_derived)
        self.extra_scaler = Scaler(blueprint.extra_dim)
        hidden = blueprint.encoder_dim
        self.encoders = nn.ModuleList([Encoder(w, hidden) for w in distinct] if hidden else [])
        self.objective = OBJECTIVES[blueprint.loss](blueprint)
        self.readout = self.objective.make_readout()

    def forward(self, *codes: Tensor, extra: Tensor | None = None) -> Tensor:
        """Return the readout of raw codes, one (n, width) tensor a slot, with no shortcuts."""
        items = [self.describe(slot, code) for slot, code in enumerate(codes)]
        hidden = [self.encode(slot, item.code) for slot, item in enumerate(items)]
        extra = codes[0][:, :0] if extra is None else extra
        return self.readout(self.code(hidden, self.direct(items, extra)))

    def code(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        """Return z."""
        raise NotImplementedError

    def outputs(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        """Return the readout of z; a subclass does so without forming z where it can."""
        return self.readout(self.code(hidden, direct))

    def outputs_by_lookup(self, hidden: Tensor, item: Item) -> Lookup | None:
        """Return a faster `outputs` for rows drawn from these items, if the head has one."""
        return None

    def code_weights(self) -> list[Tensor]:
        """Return the weights that z is linear in, its components first; none if it is not."""
        raise NotImplementedError

    def pair_form(self, output: int) -> PairForm:
        raise NotImplementedError

    def initialise_head(self, generator: torch.Generator) -> None:
        """Adjust the drawn weights. If there is a cosine, z[0] must start equal to it."""
        raise NotImplementedError

    def readout_weights(self, outputs: slice | None = None) -> tuple[Tensor, Tensor]:
        """Return a linear readout's weight and bias, for these outputs or for all."""
        assert isinstance(self.readout, nn.Linear)
        weight, bias = self.readout.weight, self.readout.bias
        return (weight, bias) if outputs is None else (weight[outputs], bias[outputs])

    @property
    def foldable(self) -> bool:
        """Whether multiplying the readout into the head's weights makes them smaller."""
        readout = self.readout
        return isinstance(readout, nn.Linear) and readout.out_features < readout.in_features

    @property
    def comparable(self) -> bool:
        """Whether rows are pairs whose two codes may lie in one space."""
        widths = self.blueprint.widths
        return len(widths) == 2 and widths[0] == widths[1]

    def scaler(self, slot: int) -> Scaler:
        scaler = self.scalers[slot % len(self.scalers)]
        assert isinstance(scaler, Scaler)
        return scaler

    def describe(self, slot: int, raw: Tensor) -> Item:
        scaler = self.scaler(slot)
        code = scaler(raw) if self.blueprint.standardize else raw
        if not self.has_cosine:
            return Item(code, None)
        # The gain keeps the squares of very large or small codes within float32.
        direction = raw * scaler.gain.min().to(raw.dtype)
        return Item(code, direction.div_(direction.norm(dim=1, keepdim=True).clamp_min(1e-12)))

    def encode(self, slot: int, code: Tensor) -> Tensor:
        if not self.encoders:
            return code
        # Equal layouts give equal bits, whichever slot an item is in.
        code = code if self.blueprint.standardize else code.clone()
        return self.encoders[slot % len(self.encoders)](code)

    def encode_noisily(self, codes: Sequence[Tensor], noise: Noise) -> Sequence[Tensor]:
        if not self.blueprint.encoder_dim:
            return codes
        codes = noise.disturb(codes, self.comparable)
        # One mask serves all slots, so that dropout does not make equal items differ.
        mask = noise.mask(len(codes[0]), self.blueprint.encoder_dim)
        if len(self.encoders) == 1:
            return self.encoders[0](torch.stack(list(codes)), mask).unbind()
        return [encoder(code, mask) for encoder, code in zip(self.encoders, codes)]

    def direct(self, items: Sequence[Item], extra: Tensor) -> Tensor:
        """Return the direct features, (n, n_derived + extra_dim), in the dtype of the codes."""
        parts = [self.derived_scaler(self._derived(items))] if self.n_derived else []
        if self.blueprint.extra_dim or not parts:
            parts.append(self.extra_scaler(extra).to(items[0].code.dtype))
        return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]

    def unscaled(self, weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Turn weights on the derived features into ones on gap and cosine, and a bias."""
        plain = weight.double() * self.derived_scaler.gain
        gap, cosine = plain.to(weight.dtype).tensor_split([self.n_derived - self.has_cosine], 1)
        return gap, cosine, -(plain @ self.derived_scaler.mean).to(weight.dtype)

    def calibrate(self, codes: Sequence[Tensor], extra: Tensor, weights: Tensor) -> None:
        """Fit the scalers to a sample of raw rows."""
        if not self.blueprint.standardize:
            return
        if len(self.scalers) == 1:
            self.scaler(0).fit_jointly(torch.cat(list(codes)), weights.repeat(len(codes)))
        else:
            for slot, code in enumerate(codes):
                self.scaler(slot).fit_jointly(code, weights)
        self.extra_scaler.fit_columns(extra, weights)
        if not self.n_derived:
            return
        derived = self._derived([self.describe(slot, code) for slot, code in enumerate(codes)])
        self.derived_scaler.fit_columns(derived, weights)
        gain = self.derived_scaler.gain
        gain[: self.n_derived - self.has_cosine] = RAW_GAP_SPREAD if self.encoders else 1
        gain.clamp_(max=1 / LEAST_COSINE_SPREAD)

    def _derived(self, items: Sequence[Item]) -> Tensor:
        u, v = items
        parts = [(u.code - v.code).abs_()] if self.has_gap else []
        if u.direction is not None and v.direction is not None:
            parts.append((u.direction * v.direction).sum(dim=1, keepdim=True))
        return torch.cat(parts, dim=1)

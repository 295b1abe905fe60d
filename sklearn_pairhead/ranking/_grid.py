"""Scores for a block of items against another, with no pair ever gathered."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .._inputs.arrays import finite_tensor, float_dtype
from .._inputs.ids import Table
from .._model.chain import Chain
from .._model.evaluate import encode_table

# Values in one tile of the absolute differences, the only part that is no matrix product.
TILE_VALUES = {"cpu": 2**19, "cuda": 2**26}
TILE_COLUMNS = 128


class Side(NamedTuple):
    hidden: Tensor
    direction: Tensor  # (n, 0) without a cosine
    gap: Tensor  # the values whose absolute differences count; (n, 0) without any


class Grid:
    """Holds the encoded items of two tables. `block` gives one output of the readout."""

    def __init__(self, chain: Chain, first: Table, second: Table, output: int):
        self.form = form = chain.pair_form(output)
        self.device, self.dtype = form.derived.device, form.derived.dtype
        gap, self.cosine, self.offset = chain.unscaled(form.derived)
        self.gap = gap if form.hidden_gap is None else torch.cat([form.hidden_gap, gap], dim=1)
        numpy_dtype = float_dtype(first.codes, second.codes)

        def encode(slot: int, table: Table) -> Side:
            hidden, (code, direction) = encode_table(
                chain,
                slot,
                lambda span: finite_tensor(table.codes, span, table.name, numpy_dtype),
                len(table.codes),
                self.device,
            )
            gaps = [hidden] * (form.hidden_gap is not None) + [code] * chain.has_gap
            nothing = hidden[:, :0]
            direction = nothing if direction is None else direction
            return Side(hidden, direction, torch.cat([nothing, *gaps], dim=1))

        self.first = encode(0, first)
        one_side = chain.blueprint.symmetric and second is first
        self.second = self.first if one_side else encode(1, second)
        # |a - b| = 2 max(a, b) - a - b, and the last two terms belong to single items.
        own_gap = -F.linear(self.second.gap, self.gap)
        right = [form.right(self.second.hidden), self.second.direction, own_gap]
        self.right = torch.cat(right, dim=1)

    def block(self, rows: slice, columns: slice) -> Tensor:
        hidden, direction, gap = (part[rows] for part in self.first)
        n_channels = len(self.gap)
        identity = torch.eye(n_channels, dtype=self.dtype, device=self.device)
        by_cosine = direction[:, None] * self.cosine.sum(dim=1, keepdim=True)
        left = [self.form.left(hidden), by_cosine, identity.expand(len(hidden), -1, -1)]
        own = self.offset - F.linear(gap, self.gap)
        factors = torch.cat(left, dim=2).transpose(0, 1).flatten(0, 1)
        channels = torch.addmm(own.T.reshape(-1, 1), factors, self.right[columns].T)
        channels = channels.view(n_channels, len(hidden), -1)
        if gap.shape[1]:
            self._add_maxima(channels, gap, self.second.gap[columns])
        return self.form.mix(channels)[0]

    def _add_maxima(self, channels: Tensor, first: Tensor, second: Tensor) -> None:
        width = first.shape[1]
        n_rows = max(1, TILE_VALUES[self.device.type] // (TILE_COLUMNS * width))
        weight = 2 * self.gap
        for b, strip in zip(second.split(TILE_COLUMNS), channels.split(TILE_COLUMNS, dim=2)):
            for a, tile in zip(first[:, None].split(n_rows), strip.split(n_rows, dim=1)):
                tile += F.linear(torch.maximum(a, b), weight).permute(2, 0, 1)

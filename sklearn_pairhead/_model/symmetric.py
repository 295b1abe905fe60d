"""The chain around the gated mixture."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ..nn import SymmetricPairHead
from ..nn._symmetric import mix_experts
from .blueprint import Blueprint
from .chain import Chain, Item, Lookup, PairForm


class SymmetricChain(Chain):
    """The head's x slot holds ``|u - v|`` of the encoded items, then the direct features."""

    head: SymmetricPairHead

    def __init__(self, blueprint: Blueprint):
        derived = blueprint.head_options["derived_features"]
        super().__init__(blueprint, has_gap="abs_diff" in derived, has_cosine="cosine" in derived)
        self.n_hidden_gap = (blueprint.encoder_dim or 0) * self.has_gap
        self.head = SymmetricPairHead(
            blueprint.encoder_dim or blueprint.widths[0],
            blueprint.n_components,
            blueprint.head_options["n_experts"],
            self.n_hidden_gap + self.n_derived + blueprint.extra_dim,
        )
        self.working_width = max(*self.head.experts.weight.shape, *blueprint.widths)

    def code(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        return mix_experts(self.head, self._features(hidden, direct))

    def shares(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        return self.head.gate_weights(self._features(hidden, direct))

    def outputs(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        if not self.foldable:
            return super().outputs(hidden, direct)
        weight, bias = self._folded()
        # With the rows on the last axis, the operations over a few channels are vectorised.
        return self._mix(torch.addmm(bias[:, None], weight, self._features(hidden, direct).T)).T

    def outputs_by_lookup(self, hidden: Tensor, item: Item) -> Lookup | None:
        if not self.foldable:
            return None
        weight, bias = self._folded()
        mean, product, hidden_gap, derived, on_extra = self._by_feature(weight)
        gap, cosine, offset = self.unscaled(derived)
        # The mean's term splits into one for each item, so f is never put together.
        own = (F.linear(hidden, mean, bias + offset) / 2).T.contiguous()

        def lookup(positions: Sequence[Tensor], extra: Tensor) -> Tensor:
            def both(table: Tensor) -> list[Tensor]:
                return [table.index_select(0, slot) for slot in positions]

            u, v = both(hidden)
            apart = (u - v).abs_() if self.n_hidden_gap else None
            channels = torch.add(*(own.index_select(1, slot) for slot in positions))
            _add_product(channels, product, u.mul_(v))
            if apart is not None:
                _add_product(channels, hidden_gap, apart)
            if self.has_gap:
                _add_product(channels, gap, torch.sub(*both(item.code)).abs_())
            if item.direction is not None:
                channels.addcmul_(cosine, torch.linalg.vecdot(*both(item.direction)))
            if self.blueprint.extra_dim:
                channels.addmm_(on_extra, self.extra_scaler(extra).to(hidden.dtype).T)
            return self._mix(channels).T

        widest = max(len(weight), hidden.shape[1], *self.blueprint.widths)
        # A power of two gives blocks that `_add_product` can cut into equal parts.
        return Lookup(lookup, 2 ** math.ceil(math.log2(widest)))

    def code_weights(self) -> list[Tensor]:
        shape = (self.head.n_experts, self.head.out_dim)
        return [w.unflatten(0, shape).transpose(0, 1) for w in self.head.experts.parameters()]

    def pair_form(self, output: int) -> PairForm:
        weight, bias = self._folded(slice(output, output + 1))
        mean, product, gap, derived, _ = self._by_feature(weight)

        def left(hidden: Tensor) -> Tensor:
            own = F.linear(hidden, mean / 2, bias)
            return torch.cat([hidden[:, None] * product + mean / 2, own[..., None]], dim=2)

        def right(hidden: Tensor) -> Tensor:
            return F.pad(hidden, (0, 1), value=1.0)

        return PairForm(left, right, gap if self.n_hidden_gap else None, derived, self._mix)

    def initialise_head(self, generator: torch.Generator) -> None:
        head = self.head
        start = 2 * head.code_dim + self.n_hidden_gap
        if self.encoders:
            for layer in filter(None, (head.experts, head.gate)):
                layer.weight[:, start : start + self.n_derived - self.has_cosine] = 0
        if self.has_cosine:
            first_rows = slice(None, None, head.out_dim)
            head.experts.weight[first_rows] = 0
            head.experts.bias[first_rows] = 0
            head.experts.weight[first_rows, start + self.n_derived - 1] = 1

    def _features(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        u, v = hidden
        if torch.is_grad_enabled() and u.requires_grad:
            gap = [(u - v).abs()] if self.n_hidden_gap else []
            return torch.cat([(u + v).mul_(0.5), u * v, *gap, direct], dim=1)
        # With no gradient to carry, each part is written straight into its place.
        features = u.new_empty(len(u), self.head.experts.in_features)
        widths = [u.shape[1], u.shape[1], self.n_hidden_gap, direct.shape[1]]
        mean, product, difference, rest = features.split(widths, dim=1)
        torch.add(u, v, out=mean).mul_(0.5)
        torch.mul(u, v, out=product)
        if self.n_hidden_gap:
            torch.sub(u, v, out=difference).abs_()
        rest.copy_(direct)
        return features

    def _folded(self, outputs: slice | None = None) -> tuple[Tensor, Tensor]:
        """Return one linear map from f to each expert's outputs, then to the gate's logits."""
        head, (read, offset) = self.head, self.readout_weights(outputs)
        experts = head.experts.weight.view(head.n_experts, head.out_dim, -1)
        weight = torch.bmm(read.expand(head.n_experts, -1, -1), experts).flatten(0, 1)
        # The shares sum to one, so every expert may carry the readout's bias.
        bias = F.linear(head.experts.bias.view(head.n_experts, -1), read, offset).flatten()
        if head.gate is None:
            return weight, bias
        return torch.cat([weight, head.gate.weight]), torch.cat([bias, head.gate.bias])

    def _by_feature(self, weight: Tensor) -> Sequence[Tensor]:
        """Split columns of f: mean, product, encoded gap, derived features, extra columns."""
        widths = [self.head.code_dim] * 2 + [self.n_hidden_gap, self.n_derived]
        return weight.split([*widths, self.blueprint.extra_dim], dim=1)

    def _mix(self, channels: Tensor) -> Tensor:
        n_experts = self.head.n_experts
        if n_experts == 1:
            return channels
        opinions, logits = channels.split([len(channels) - n_experts, n_experts])
        return (opinions.unflatten(0, (n_experts, -1)) * logits.softmax(0)[:, None]).sum(0)


def _add_product(channels: Tensor, weight: Tensor, rows: Tensor) -> None:
    """Add ``weight @ rows.T`` to a few channels.

    A batch of products is shared among threads by rows, as the gathering was, so each core finds
    its rows in its own cache. One thin product is not, and takes up to twice as long.
    """
    n_parts = math.gcd(len(rows), 16)
    parts = torch.bmm(weight.expand(n_parts, -1, -1), rows.unflatten(0, (n_parts, -1)).mT)
    channels.unflatten(1, (n_parts, -1)).add_(parts.transpose(0, 1))

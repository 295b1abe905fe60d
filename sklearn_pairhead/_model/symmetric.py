"""The chain around the gated mixture."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ..nn import SymmetricPairHead
from .blueprint import Blueprint
from .chain import Chain, PairForm

UNTRAINED_SPREAD = 1.0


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
        x = torch.cat(self._x_parts(hidden, direct), dim=1) if self.head.extra_dim else None
        return self.head(*hidden, x)

    def shares(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        return self.head.gate_weights(self._features(hidden, direct))

    def outputs(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        if not self.foldable:
            return super().outputs(hidden, direct)
        weight, bias = self._folded()
        # With the rows on the last axis, the operations over a few channels are vectorised.
        return self._mix(torch.addmm(bias[:, None], weight, self._features(hidden, direct).T)).T

    def pair_form(self) -> PairForm:
        weight, bias = self._folded()
        width = self.head.code_dim
        mean, product, gap, derived = weight.split(
            [width, width, self.n_hidden_gap, self.n_derived], dim=1
        )

        def left(hidden: Tensor) -> Tensor:
            own = F.linear(hidden, mean / 2, bias)
            return torch.cat([hidden[:, None] * product + mean / 2, own[..., None]], dim=2)

        def right(hidden: Tensor) -> Tensor:
            return F.pad(hidden, (0, 1), value=1.0)

        return PairForm(left, right, gap if self.n_hidden_gap else None, derived, self._mix)

    def initialise_head(self, generator: torch.Generator) -> None:
        head = self.head
        start = 2 * head.code_dim + self.n_hidden_gap
        if self.foldable:
            head.experts.weight *= UNTRAINED_SPREAD
        if self.encoders:
            for layer in filter(None, (head.experts, head.gate)):
                layer.weight[:, start : start + self.n_derived - self.has_cosine] = 0
        if self.has_cosine:
            first_rows = slice(None, None, head.out_dim)
            head.experts.weight[first_rows] = 0
            head.experts.bias[first_rows] = 0
            head.experts.weight[first_rows, start + self.n_derived - 1] = 1

    def _x_parts(self, hidden: Sequence[Tensor], direct: Tensor) -> list[Tensor]:
        return [(hidden[0] - hidden[1]).abs(), direct] if self.n_hidden_gap else [direct]

    def _features(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        u, v = hidden
        return torch.cat([(u + v).mul_(0.5), u * v, *self._x_parts(hidden, direct)], dim=1)

    def _folded(self) -> tuple[Tensor, Tensor]:
        """Return one linear map from f to each expert's outputs, then to the gate's logits."""
        head, readout = self.head, self.linear_readout
        experts = head.experts.weight.view(head.n_experts, head.out_dim, -1)
        weight = torch.bmm(readout.weight.expand(head.n_experts, -1, -1), experts).flatten(0, 1)
        # The shares sum to one, so every expert may carry the readout's bias.
        bias = readout(head.experts.bias.view(head.n_experts, -1)).flatten()
        if head.gate is None:
            return weight, bias
        return torch.cat([weight, head.gate.weight]), torch.cat([bias, head.gate.bias])

    def _mix(self, channels: Tensor) -> Tensor:
        n_experts = self.head.n_experts
        if n_experts == 1:
            return channels
        opinions, logits = channels.split([len(channels) - n_experts, n_experts])
        return (opinions.unflatten(0, (n_experts, -1)) * logits.softmax(0)[:, None]).sum(0)

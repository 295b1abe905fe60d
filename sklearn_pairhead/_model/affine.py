"""The chain around the biaffine and triaffine heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..nn import Biaffine, Triaffine
from ..nn._affine import prepare_operands
from ..nn._contraction import contract_rows
from .blueprint import Blueprint
from .chain import Chain, PairForm


class AffineChain(Chain):
    """The extra columns are appended to every slot, so that they interact with the items.

    Two separate encoders are slow to learn how alike two items are. So for encoded pairs of
    equal width, a linear `shortcut` adds the derived features to z.
    """

    head: Biaffine | Triaffine

    def __init__(self, blueprint: Blueprint):
        widths = blueprint.widths
        derive = bool(blueprint.encoder_dim) and len(widths) == 2 and widths[0] == widths[1]
        super().__init__(blueprint, has_gap=derive, has_cosine=derive)
        self.head = (Biaffine if len(widths) == 2 else Triaffine)(
            (blueprint.encoder_dim or max(widths)) + blueprint.extra_dim,
            blueprint.n_components,
            **blueprint.head_options,
        )
        self.shortcut = (
            nn.Linear(self.n_derived, blueprint.n_components, bias=False) if derive else None
        )
        self.working_width = max(next(self.head.parameters()).shape[:-1].numel(), sum(widths))

    def code(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        z = self.head.paired(*self._inputs(hidden, direct))
        return z if self.shortcut is None else z + self.shortcut(direct[:, : self.n_derived])

    def outputs(self, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
        if self.head.decompose or not self.foldable:
            return super().outputs(hidden, direct)
        x, y, *z = self._inputs(hidden, direct)
        weight, derived, bias = self._folded()
        scores = contract_rows(weight, prepare_operands(self.head, [x, *z, y]))
        return scores + F.linear(direct[:, : self.n_derived], derived, bias)

    def code_weights(self) -> list[Tensor]:
        layers = [] if self.head.decompose else filter(None, (self.head, self.shortcut))
        return [weight for layer in layers for weight in layer.parameters()]

    def pair_form(self, output: int) -> PairForm:
        weight, derived, bias = self._folded(slice(output, output + 1))

        def operand(slot: int, hidden: Tensor) -> Tensor:
            (x,) = self._inputs([hidden], hidden[:, :0])
            return prepare_operands(self.head, [x, x])[slot]

        def left(hidden: Tensor) -> Tensor:
            factors = torch.einsum("ai,cij->acj", operand(0, hidden), weight)
            return torch.cat([factors, bias.expand(len(hidden), 1, 1)], dim=2)

        def right(hidden: Tensor) -> Tensor:
            return F.pad(operand(1, hidden), (0, 1), value=1.0)

        return PairForm(left, right, None, derived, lambda channels: channels)

    def initialise_head(self, generator: torch.Generator) -> None:
        for weight in self.head.parameters():
            weight.normal_(std=weight[0].numel() ** -0.5, generator=generator)
        if self.shortcut is None:
            return
        self.encoders[1].load_state_dict(self.encoders[0].state_dict())
        self.shortcut.weight.zero_()
        self.shortcut.weight[0, -1] = 1
        next(self.head.parameters())[0] = 0

    def _inputs(self, hidden: Sequence[Tensor], direct: Tensor) -> list[Tensor]:
        """Bring each slot to the head's width: its values, zeros, then the extra columns."""
        extra = direct[:, self.n_derived :]
        width = self.head.n_in - extra.shape[1]
        inputs = [x if x.shape[1] == width else F.pad(x, (0, width - x.shape[1])) for x in hidden]
        return [torch.cat([x, extra], dim=1) for x in inputs] if extra.shape[1] else inputs

    def _folded(self, outputs: slice | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Return the head's weight and the shortcut's, each times the readout's, and its bias."""
        (readout, bias), weight = self.readout_weights(outputs), self.head.weight
        derived = readout[:, :0] if self.shortcut is None else readout @ self.shortcut.weight
        if isinstance(weight, Tensor):
            return (readout @ weight.flatten(1)).unflatten(1, weight.shape[1:]), derived, bias
        return (readout[:, None] * weight[0].T) @ weight[1], derived, bias

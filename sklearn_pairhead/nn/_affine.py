"""What the biaffine and triaffine layers share."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .._checks import check_integer, check_real
from ._contraction import contract_grid, contract_rows

Init = Callable[[Tensor], object]


class Projection(nn.Module):
    """Linear map, LeakyReLU, and dropout with one mask along the sequence."""

    def __init__(self, n_in: int, n_out: int, dropout: float):
        super().__init__()
        self.linear = nn.Linear(n_in, n_out)
        self.dropout = dropout
        nn.init.orthogonal_(self.linear.weight)
        nn.init.zeros_(self.linear.bias)

    def forward(self, x: Tensor) -> Tensor:
        x = F.leaky_relu(self.linear(x), 0.1)
        if not (self.training and self.dropout):
            return x
        mask_shape = (len(x), *[1] * (x.ndim - 2), x.shape[-1])
        return x * F.dropout(x.new_ones(mask_shape), self.dropout)


class Multiaffine(nn.Module):
    """A form that is affine in each input. `_axes` names the inputs in the weight's order."""

    _axes: str
    weight: nn.Parameter | nn.ParameterList

    def __init__(
        self,
        n_in: int,
        n_out: int,
        n_proj: int | None,
        dropout: float | None,
        scale: float,
        bias_x: bool,
        bias_y: bool,
        decompose: bool,
        init: Init | None,
    ):
        super().__init__()
        check_integer("n_in", n_in)
        check_integer("n_out", n_out)
        check_integer("n_proj", n_proj or 0, 0)
        check_real("dropout", dropout or 0, below=1)
        self.n_in, self.n_out, self.n_proj = n_in, n_out, n_proj
        self.dropout, self.scale = dropout, scale
        self.bias_x, self.bias_y = bias_x, bias_y
        self.decompose, self.init = decompose, init
        if n_proj:
            for axis in sorted(self._axes):
                self.add_module(f"mlp_{axis}", Projection(n_in, n_proj, dropout or 0))
        widths = [(n_proj or n_in) + self._has_bias(axis) for axis in self._axes]
        if decompose:
            self.weight = nn.ParameterList([torch.empty(n_out, width) for width in widths])
        else:
            self.weight = nn.Parameter(torch.empty(n_out, *widths))
        self.reset_parameters()

    @torch.no_grad()
    def reset_parameters(self) -> None:
        """Apply `init` to each weight of the form."""
        for weight in [self.weight] if isinstance(self.weight, Tensor) else list(self.weight):
            if self.init is not None:
                self.init(weight)
            elif self.decompose:
                # In a product of factors that are all zero, every gradient is zero.
                weight.normal_(std=weight.shape[1] ** -0.5)
            else:
                weight.zero_()

    def extra_repr(self) -> str:
        names = ("n_in", "n_out", "n_proj", "dropout", "scale", "bias_x", "bias_y", "decompose")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names if getattr(self, name))

    def _has_bias(self, axis: str) -> bool:
        return bool({"x": self.bias_x, "y": self.bias_y}.get(axis))

    def _grid(self, *inputs: Tensor) -> Tensor:
        """Return (batch, out, one axis for each input)."""
        self._check_shapes(inputs, ("batch", "seq"))
        operands = prepare_operands(self, inputs)
        if isinstance(self.weight, Tensor):
            return contract_grid(self.weight, operands)
        scores, *factors = (F.linear(x, weight).mT for x, weight in zip(operands, self.weight))
        for factor in factors:
            spread = factor.unflatten(-1, (*[1] * (scores.ndim - 2), factor.shape[-1]))
            scores = scores.unsqueeze(-1) * spread
        return scores

    def _paired(self, *inputs: Tensor) -> Tensor:
        self._check_shapes(inputs, ("n",))
        operands = prepare_operands(self, inputs)
        if isinstance(self.weight, Tensor):
            return contract_rows(self.weight, operands)
        scores, *factors = (F.linear(x, weight) for x, weight in zip(operands, self.weight))
        for factor in factors:
            scores = scores * factor
        return scores

    def _check_shapes(self, inputs: tuple[Tensor, ...], leading: tuple[str, ...]) -> None:
        for axis, x in zip(self._axes, inputs):
            if x.ndim != len(leading) + 1 or x.shape[-1] != self.n_in or len(x) != len(inputs[0]):
                raise ValueError(
                    f"{axis} must have shape ({', '.join(leading)}, {self.n_in}), with the same "
                    f"{leading[0]} in every input; got {tuple(x.shape)}."
                )


def prepare_operands(layer: Multiaffine, inputs: Sequence[Tensor]) -> list[Tensor]:
    """Project inputs given in the weight's order, append their biases, and scale the first."""
    operands = []
    for axis, x in zip(layer._axes, inputs):
        if layer.n_proj:
            x = layer.get_submodule(f"mlp_{axis}")(x)
        operands.append(F.pad(x, (0, 1), value=1.0) if layer._has_bias(axis) else x)
    if layer.scale:
        operands[0] = operands[0] / layer.n_in**layer.scale
    return operands

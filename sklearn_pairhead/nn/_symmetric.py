"""The gated mixture of linear experts."""

import torch
from torch import Tensor, nn

from .._checks import check_integer
from .._public import public


@public("sklearn_pairhead.nn")
class SymmetricPairHead(nn.Module):
    """Gated mixture of linear experts over an unordered pair of codes.

    The method, and the parameters' names and shapes, are those of the Rust crate
    legume-numeric::

        f = concat((u + v) / 2, u * v, extra)
        z = sum over k of softmax(gate(f))[k] * expert_k(f)

    Swapping u and v gives the same bits. The features are taken coordinate by coordinate, so
    they cannot tell ``([1, 0], [0, 1])`` from ``([1, 1], [0, 0])``; an encoder in front of the
    layer removes that limit.

    Parameters
    ----------
    code_dim : int
        Width L of each item's code.
    out_dim : int
        Width D of the pair's code.
    n_experts : int, default=1
        Number K of experts. Zero is read as one.
    extra_dim : int, default=0
        Number E of further symmetric features of the pair.

    Attributes
    ----------
    experts : torch.nn.Linear
        Weight of shape (K * D, 2L + E), with expert k in rows ``k * D`` to ``(k + 1) * D``.
    gate : torch.nn.Linear or None
        Weight of shape (K, 2L + E). None for a single expert.

    Examples
    --------
    >>> import torch
    >>> head = SymmetricPairHead(code_dim=4, out_dim=3, n_experts=2)
    >>> u, v = torch.randn(2, 5, 4)
    >>> torch.equal(head(u, v), head(v, u))
    True
    """

    def __init__(self, code_dim: int, out_dim: int, n_experts: int = 1, extra_dim: int = 0):
        super().__init__()
        check_integer("code_dim", code_dim)
        check_integer("out_dim", out_dim)
        check_integer("n_experts", n_experts, 0)
        check_integer("extra_dim", extra_dim, 0)
        self.code_dim = code_dim
        self.out_dim = out_dim
        self.n_experts = max(n_experts, 1)
        self.extra_dim = extra_dim
        width = 2 * code_dim + extra_dim
        self.experts = nn.Linear(width, self.n_experts * out_dim)
        self.gate = nn.Linear(width, self.n_experts) if self.n_experts > 1 else None

    def features(self, h_u: Tensor, h_v: Tensor, extra: Tensor | None = None) -> Tensor:
        """Return f, of shape (B, 2L + E), from two codes of shape (B, L)."""
        self._check_shapes(h_u, h_v, extra)
        parts = [(h_u + h_v) / 2, h_u * h_v]
        return torch.cat(parts if extra is None else [*parts, extra], dim=-1)

    def gate_weights(self, features: Tensor) -> Tensor:
        """Return each expert's share, of shape (B, K); every row sums to one."""
        if self.gate is None:
            return features.new_ones((*features.shape[:-1], 1))
        # Over a short last axis, softmax is not vectorised.
        return self.gate(features).movedim(-1, 0).softmax(dim=0).movedim(0, -1)

    def forward(self, h_u: Tensor, h_v: Tensor, extra: Tensor | None = None) -> Tensor:
        """Return the pairs' codes z, of shape (B, D)."""
        return mix_experts(self, self.features(h_u, h_v, extra))

    def _check_shapes(self, h_u: Tensor, h_v: Tensor, extra: Tensor | None) -> None:
        if h_u.shape != h_v.shape or h_u.shape[-1:] != (self.code_dim,):
            raise ValueError(
                f"h_u and h_v must both have shape (batch, {self.code_dim}); "
                f"got {tuple(h_u.shape)} and {tuple(h_v.shape)}."
            )
        wanted = (*h_u.shape[:-1], self.extra_dim) if self.extra_dim else None
        arrived = None if extra is None else tuple(extra.shape)
        if arrived != wanted:
            raise ValueError(
                f"With extra_dim={self.extra_dim}, extra must "
                f"{f'have shape {wanted}' if wanted else 'be None'}; got {arrived}."
            )


def mix_experts(head: SymmetricPairHead, features: Tensor) -> Tensor:
    """Return z from f."""
    opinions = head.experts(features).split(head.out_dim, dim=-1)
    shares = head.gate_weights(features).split(1, dim=-1)
    z = shares[0] * opinions[0]
    for share, opinion in zip(shares[1:], opinions[1:]):
        z.addcmul_(share, opinion)
    return z

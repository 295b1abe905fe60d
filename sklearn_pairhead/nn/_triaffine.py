"""The triaffine layer."""

from torch import Tensor

from .._public import public
from ._affine import Init, Multiaffine


@public("sklearn_pairhead.nn")
class Triaffine(Multiaffine):
    """Score triples: ``s[o] = sum of x[i] * z[k] * weight[o, i, k, j] * y[j]``.

    The layer of Wang et al. (2019) and Zhang et al. (2020), with the arguments, state-dict
    names and output axes of the supar parser. Unlike there, ``mlp_z`` projects z, not y.

    Parameters
    ----------
    n_in : int
        Width of the inputs.
    n_out : int, default=1
        Number of scores for each triple.
    n_proj : int, optional
        Give each input its own projection to this width: ``mlp_x``, ``mlp_y``, ``mlp_z``.
    dropout : float, default=0
        Dropout after the projections, with one mask along the sequence.
    scale : float, default=0
        Scores are divided by ``n_in ** scale``.
    bias_x, bias_y : bool, default=False
        Append a coordinate of 1 to that input.
    decompose : bool, default=False
        Make each score the product of one dot product per input, with the vectors in
        ``weight.0`` (for x), ``weight.1`` (for z) and ``weight.2`` (for y).
    init : callable, optional
        Fills each weight in place. By default a full weight starts at zero and decomposed
        weights start at random.

    Examples
    --------
    >>> import torch
    >>> x, y, z = torch.randn(2, 5, 8), torch.randn(2, 6, 8), torch.randn(2, 7, 8)
    >>> Triaffine(n_in=8)(x, y, z).shape
    torch.Size([2, 7, 5, 6])
    """

    _axes = "xzy"

    def __init__(
        self,
        n_in: int,
        n_out: int = 1,
        n_proj: int | None = None,
        dropout: float | None = 0,
        scale: float = 0,
        bias_x: bool = False,
        bias_y: bool = False,
        decompose: bool = False,
        init: Init | None = None,
    ):
        super().__init__(n_in, n_out, n_proj, dropout, scale, bias_x, bias_y, decompose, init)

    def forward(self, x: Tensor, y: Tensor, z: Tensor) -> Tensor:
        """Score all triples of three (batch, seq, n_in) inputs, whose lengths may differ.

        The output axes are (batch, out, z, x, y), without `out` when ``n_out`` is 1.
        """
        return self._grid(x, z, y).transpose(2, 3).squeeze(1)

    def paired(self, x: Tensor, y: Tensor, z: Tensor) -> Tensor:
        """Score aligned rows without building the grid: (n, n_in) each gives (n, n_out)."""
        return self._paired(x, z, y)

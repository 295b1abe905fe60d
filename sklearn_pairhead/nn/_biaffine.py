"""The biaffine layer."""

from torch import Tensor

from .._public import public
from ._affine import Init, Multiaffine


@public("sklearn_pairhead.nn")
class Biaffine(Multiaffine):
    """Score ordered pairs: ``s[o] = sum of x[i] * weight[o, i, j] * y[j]``.

    The layer of Dozat and Manning (2017), with the arguments, state-dict names and output axes
    of the supar parser.

    Parameters
    ----------
    n_in : int
        Width of the inputs.
    n_out : int, default=1
        Number of scores for each pair.
    n_proj : int, optional
        Give each input its own projection to this width: ``mlp_x``, ``mlp_y``.
    dropout : float, default=0
        Dropout after the projections, with one mask along the sequence.
    scale : float, default=0
        Scores are divided by ``n_in ** scale``.
    bias_x, bias_y : bool, default=True
        Append a coordinate of 1 to that input.
    decompose : bool, default=False
        Make each score the product of one dot product per input, with the vectors in
        ``weight.0`` (for x) and ``weight.1`` (for y).
    init : callable, optional
        Fills each weight in place. By default a full weight starts at zero and decomposed
        weights start at random.

    Examples
    --------
    >>> import torch
    >>> layer = Biaffine(n_in=8, n_out=3)
    >>> layer(torch.randn(2, 5, 8), torch.randn(2, 7, 8)).shape
    torch.Size([2, 3, 5, 7])
    """

    _axes = "xy"

    def __init__(
        self,
        n_in: int,
        n_out: int = 1,
        n_proj: int | None = None,
        dropout: float | None = 0,
        scale: float = 0,
        bias_x: bool = True,
        bias_y: bool = True,
        decompose: bool = False,
        init: Init | None = None,
    ):
        super().__init__(n_in, n_out, n_proj, dropout, scale, bias_x, bias_y, decompose, init)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """Score all pairs of two (batch, seq, n_in) inputs, whose lengths may differ.

        The output axes are (batch, out, x, y), without `out` when ``n_out`` is 1.
        """
        return self._grid(x, y).squeeze(1)

    def paired(self, x: Tensor, y: Tensor) -> Tensor:
        """Score aligned rows without building the grid: (n, n_in) each gives (n, n_out)."""
        return self._paired(x, y)

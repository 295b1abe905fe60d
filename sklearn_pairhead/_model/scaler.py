"""Centre and scale columns."""

import torch
from torch import Tensor, nn

# How many times wider or narrower than the median a column of codes may stay.
SPREAD_LIMIT = 5.0


def moments(x: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """Return each column's weighted mean and standard deviation, exactly 0 if it is constant."""
    shares = weights.double() / weights.sum()
    shifted = x.double() - x[0].double()
    offset = shares @ shifted
    return x[0] + offset, (shares @ shifted.sub_(offset).square_()).sqrt()


class Scaler(nn.Module):
    """``(x - mean) * gain``, in the dtype of x. The identity until it is fitted."""

    mean: Tensor
    gain: Tensor

    def __init__(self, width: int):
        super().__init__()
        self.register_buffer("mean", torch.zeros(width, dtype=torch.float64, device="cpu"))
        self.register_buffer("gain", torch.ones(width, dtype=torch.float64, device="cpu"))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean.to(x.dtype)).mul_(self.gain.to(x.dtype))

    def fit_columns(self, x: Tensor, weights: Tensor) -> None:
        """Give every column unit variance."""
        self.mean, spread = moments(x, weights)
        self.gain = torch.where(spread > 0, 1 / spread, 1)

    def fit_jointly(self, x: Tensor, weights: Tensor, limit: float | None = SPREAD_LIMIT) -> None:
        """Divide by one number, which keeps the geometry of an embedding.

        Only columns beyond `limit` times the median spread, which are likely to be in other
        units, are brought nearer to the rest.
        """
        self.mean, spread = moments(x, weights)
        varies = spread > 0
        if not varies.any():
            return
        kept = spread
        if limit is not None:
            median = spread[varies].median()
            kept = torch.where(varies, spread.clamp(median / limit, median * limit), 0)
        self.gain = torch.where(varies, kept / spread, 1) / kept.square().mean().sqrt()

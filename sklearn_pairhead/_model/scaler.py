"""Centre and scale columns."""

import math

import torch
from torch import Tensor, nn

# A column of codes this many times wider or narrower than the median is likely in other units.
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

    def fit_jointly(self, x: Tensor, weights: Tensor, *, mend_units: bool = True) -> None:
        """Divide by one number, which keeps the geometry of an embedding.

        With `mend_units`, columns far wider or narrower than the rest are first brought into line.
        """
        self.mean, spread = moments(x, weights)
        varies = spread > 0
        if not varies.any():
            return
        factor = torch.ones_like(spread)
        if mend_units:
            reach = (x - self.mean).abs().amax(dim=0)
            factor[varies] = _unit_factors(spread[varies], reach[varies])
        self.gain = factor / (factor * spread).square().mean().sqrt()


def _unit_factors(spread: Tensor, reach: Tensor) -> Tensor:
    """Leave spreads within the limit alone, and bring those beyond its square to the median."""
    median = spread.median()
    ratio = (spread / median).log()
    kept = torch.minimum(ratio.abs(), 2 * math.log(SPREAD_LIMIT) - ratio.abs()).clamp_min(0)
    # A column that is narrow because its values are rare must not turn them into outliers.
    most = (SPREAD_LIMIT * median / reach).clamp_min(1)
    return torch.minimum((ratio.sign() * kept - ratio).exp(), most)

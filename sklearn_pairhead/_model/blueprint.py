"""The plain values that fix a module's shape."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """Saved with every model, so its fields are part of the file format."""

    head: str
    head_options: dict[str, Any]
    widths: tuple[int, ...]
    extra_dim: int
    standardize: bool
    encoder_dim: int | None
    n_components: int
    loss: str
    # Shape of one row of y; for labels, the number of classes.
    target_shape: tuple[int, ...]

    @property
    def symmetric(self) -> bool:
        return self.head == "symmetric"

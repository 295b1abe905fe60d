"""Arrays as users hold them, read without copying what is large."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sklearn.utils import check_array

# Small enough to stay in the processor's cache, large enough to hide the cost of a call.
BLOCK_VALUES = 2**19
LARGEST = float(np.finfo(np.float32).max)


def spans(n_rows: int, width: int) -> Iterator[slice]:
    """Cut the rows into cache-sized blocks."""
    step = max(1, BLOCK_VALUES // max(width, 1))
    return (slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step))


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns")


def without_torch(data: Any) -> Any:
    """Give a tensor as a NumPy array, and anything else as it is."""
    if not isinstance(data, torch.Tensor):
        return data
    return (data.float() if data.dtype == torch.bfloat16 else data).numpy(force=True)


def as_numbers(data: Any, name: str) -> np.ndarray:
    """Return real numbers of any dtype and layout; an array or memmap is not copied."""
    data = without_torch(data)
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    if is_frame(data) and (values := np.asarray(data)).dtype.kind in "biuf":
        return values
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
        return np.asarray(data)
    try:
        return check_array(
            data,
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
            ensure_2d=False,
            allow_nd=True,
            ensure_min_samples=0,
            ensure_min_features=0,
            input_name=name,
        )
    except ValueError as error:
        cause = (is_frame(data) and _first_text(data)) or error
        hint = " If these are ids, give their table as `items`." if name == "X" else ""
        raise ValueError(f"{name} must be a regular array of numbers: {cause}.{hint}") from error


def _first_text(frame: Any) -> str | None:
    for column, values in zip(frame.columns, np.asarray(frame).T):
        for row, value in enumerate(values):
            try:
                float(value if isinstance(value, str) else 0)
            except ValueError:
                return f"its column {column!r} has {value!r} in row {row}"
    return None


def float_dtype(*arrays: np.ndarray) -> np.dtype:
    """Return float32 if it holds the arrays' values exactly, else float64."""
    exact = all(np.can_cast(array.dtype, np.float32) for array in arrays)
    return np.dtype(np.float32 if exact else np.float64)


def as_tensor(block: np.ndarray, dtype: np.dtype | None = None) -> torch.Tensor:
    """Share the block's memory where torch can use it, else copy it."""
    dtype = block.dtype.newbyteorder("=") if dtype is None else dtype
    return torch.from_numpy(
        block if _shareable(block, dtype) else np.array(block, dtype, order="C")
    )


def take_rows(array: np.ndarray, index: np.ndarray, dtype: np.dtype) -> torch.Tensor:
    """Return ``array[index]``. Torch gathers rows much faster, where it can read the array."""
    if array.ndim == 2 and array.size and _shareable(array, dtype):
        return torch.from_numpy(array).index_select(0, as_tensor(index))
    return as_tensor(array[index], dtype)


def _shareable(array: np.ndarray, dtype: np.dtype) -> bool:
    usable = array.dtype == dtype and array.flags.writeable and array.flags.aligned
    return usable and min(array.strides) > 0 and array.strides[-1] == array.itemsize


def finite_tensor(
    array: np.ndarray, index: slice | np.ndarray, name: str, dtype: np.dtype
) -> torch.Tensor:
    """Return ``array[index]`` as a tensor, or name the first row that cannot be computed with."""
    block = as_tensor(array[index], dtype)
    # One fast pass settles the usual case: a bad value spoils the sum.
    if block.numel() and not abs(block.sum().item()) <= LARGEST:
        for position in (~(block.abs() <= LARGEST)).nonzero()[:1].tolist():
            value = block[tuple(position)].item()
            found = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}"
            row = np.arange(len(array))[index][position[0]]
            # Slots and extra columns cut X up, so its column numbers are not known here.
            place = f"row {row}" if name == "X" else f"row {row}, column {position[1]}"
            raise ValueError(
                f"{name} contains {found} in {place}; every value must be finite and fit in "
                "float32. Impute it, or leave out the pairs that use it."
            )
    return block


def missing(values: np.ndarray) -> np.ndarray:
    """Mark None, NaN and pandas' NA."""
    if values.dtype.kind == "f":
        return np.isnan(values)
    if values.dtype != object:
        return np.zeros(values.shape, dtype=bool)
    # NA is the one value whose comparison with itself is neither true nor false.
    flags = [v is None or not isinstance(same := v == v, bool | np.bool_) or not same
             for v in values.flat]  # fmt: skip
    return np.array(flags, dtype=bool).reshape(values.shape)


def narrowed(values: np.ndarray) -> np.ndarray:
    """Give an object array a numeric dtype if all it holds is numbers."""
    if values.dtype == object and all(
        isinstance(value, int | float | np.number | np.bool_) for value in values.flat
    ):
        return np.array(values.tolist())
    return values

"""Choose a device, and move tensors to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

CPU = torch.device("cpu")


def find_device(wanted: Any, *, or_cpu: bool = False) -> torch.device:
    """Resolve the `device` parameter. With `or_cpu`, an absent GPU gives the CPU."""
    if isinstance(wanted, str) and wanted == "auto":
        return torch.device("cuda") if torch.cuda.is_available() else CPU
    kind, colon, number = str(wanted).partition(":")
    if kind not in ("cpu", "cuda") or (colon and not number.isdecimal()):
        raise ValueError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N'; got {wanted!r}.")
    if kind == "cpu":
        return CPU
    n_gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if int(number or 0) < n_gpus:
        return torch.device(wanted)
    if or_cpu:
        return CPU
    raise ValueError(
        f"device={wanted!r} was asked for, but torch finds {n_gpus} CUDA device(s). Use "
        "device='auto' or 'cpu', or install a CUDA build of torch."
    )


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy to the device without making the host wait."""
    if device.type == "cuda" and tensor.numel():
        tensor = tensor.contiguous().pin_memory()
    return tensor.to(device, non_blocking=True)


@contextmanager
def working_on(device: torch.device, *, training: bool) -> Iterator[None]:
    """Set aside the caller's autograd and autocast modes, and explain a lack of memory."""
    try:
        with (
            torch.inference_mode(False),
            torch.set_grad_enabled(training),
            torch.autocast(device.type, enabled=False),
        ):
            yield
    except torch.OutOfMemoryError as error:
        raise torch.OutOfMemoryError(
            f"The device {device} ran out of memory. Lower batch_size (in ranking, block_size), "
            "encoder_dim or n_components, run fewer jobs on it at once, or use device='cpu'."
        ) from error

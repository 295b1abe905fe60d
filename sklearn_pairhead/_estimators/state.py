"""An estimator's attributes as plain values and arrays, for pickles and model files.

Format 1 is the estimator's attributes with `module_` replaced by its blueprint and its state
dict. A change to either needs a new number and a migration in `from_state`.
"""

from dataclasses import asdict
from typing import Any

import torch

from .._inputs.arrays import without_torch
from .._model.blueprint import Blueprint
from .._model.build import restore
from . import routing

FORMAT_VERSION = 1


def to_state(estimator: Any) -> dict[str, Any]:
    attributes = {name: _plain(value) for name, value in vars(estimator).items()}
    state = {"format_version": FORMAT_VERSION, "attributes": attributes}
    if attributes.pop(routing.ATTRIBUTE, None) is not None:
        state["requests"] = routing.get_requests(estimator)
    if (chain := attributes.pop("module_", None)) is not None:
        state["blueprint"] = asdict(chain.blueprint)
        state["weights"] = {name: w.numpy(force=True) for name, w in chain.state_dict().items()}
    return state


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This model was saved in format {version}, which is newer than this release's "
            f"format {FORMAT_VERSION}. Upgrade sklearn_pairhead."
        )


def from_state(estimator: Any, state: dict[str, Any]) -> None:
    check_format(state["format_version"])
    attributes = dict(state["attributes"])
    if "blueprint" in state:
        attributes["module_"] = restore(Blueprint(**state["blueprint"]), state["weights"])
    vars(estimator).update(attributes)
    routing.set_requests(estimator, state.get("requests", {}))


def _plain(value: Any) -> Any:
    """Replace torch objects among the parameters: a device, or tables of items."""
    if isinstance(value, torch.device):
        return str(value)
    if isinstance(value, tuple | list) and any(isinstance(part, torch.Tensor) for part in value):
        arrays = {id(part): without_torch(part) for part in value}
        return type(value)(arrays[id(part)] for part in value)
    return without_torch(value)

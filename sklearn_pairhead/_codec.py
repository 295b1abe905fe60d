"""Turn an estimator's attributes into JSON and arrays, and back, building only listed types."""

import json
from typing import Any

import numpy as np

from ._extras import require
from ._inputs.arrays import as_numbers, is_frame
from ._inputs.shared import SharedTable
from .model_selection import ItemKFold, PairKFold

SPLITTERS = {"ItemKFold": ItemKFold, "PairKFold": PairKFold}
Arrays = dict[str, np.ndarray]


def encode(value: Any, name: str, arrays: Arrays) -> Any:
    """Return JSON for the value, moving its numeric arrays into `arrays`."""
    if isinstance(value, SharedTable):
        value = value.resolve()
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return _encode_all(value, name, arrays)
    if isinstance(value, tuple):
        return {"tuple": _encode_all(value, name, arrays)}
    if isinstance(value, dict):
        return {"dict": [_encode_all(entry, name, arrays) for entry in value.items()]}
    if isinstance(value, np.ndarray):
        return _encode_array(value, name, arrays)
    if is_frame(value):
        codes = encode(as_numbers(value, name), name, arrays)
        if not hasattr(value, "iloc"):
            return codes
        return {"frame": [codes, *(_pack(axis.tolist(), name, arrays) for axis in value.axes)]}
    if type(value) in SPLITTERS.values():
        return {"splitter": [type(value).__name__, encode(vars(value), name, arrays)]}
    if isinstance(value, np.random.RandomState):
        return {"random_state": encode(value.get_state(), name, arrays)}
    raise ValueError(
        f"{name} holds a {type(value).__name__}, which a model file cannot store. Clear it "
        f"first, as in set_params({name}=None), or use joblib."
    )


def decode(value: Any, arrays: Arrays) -> Any:
    if isinstance(value, list):
        decoded: list[Any] = []
        for part in value:
            repeats = isinstance(part, dict) and "same_as" in part
            decoded.append(decoded[part["same_as"]] if repeats else decode(part, arrays))
        return decoded
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    content = decode(content, arrays)
    match kind:
        case "tuple":
            return tuple(content)
        case "dict":
            return dict(content)
        case "array":
            return arrays[content]
        case "packed":
            return decode(json.loads(content.tobytes()), arrays)
        case "strings" | "objects":
            return np.array(content, dtype=str if kind == "strings" else object)
        case "frame":
            return require("pandas", "examples").DataFrame(*content)
        case "splitter":
            return SPLITTERS[content[0]](**content[1])
        case "random_state":
            random_state = np.random.RandomState()
            random_state.set_state(content)
            return random_state
    raise KeyError(kind)


def _encode_all(values: Any, name: str, arrays: Arrays) -> list[Any]:
    """A table that serves several slots is stored once, and loads as one table."""
    encoded: list[Any] = []
    seen: dict[int, int] = {}
    for position, value in enumerate(values):
        if id(value) in seen:
            encoded.append({"same_as": seen[id(value)]})
            continue
        if hasattr(value, "shape") or isinstance(value, SharedTable):
            seen[id(value)] = position
        encoded.append(encode(value, name, arrays))
    return encoded


def _pack(labels: list[Any], name: str, arrays: Arrays) -> dict[str, Any]:
    """Put labels into an array of bytes, as safetensors limits the size of its header."""
    text = json.dumps(encode(labels, name, arrays))
    return {"packed": _encode_array(np.frombuffer(text.encode(), np.uint8), name, arrays)}


def _encode_array(value: np.ndarray, name: str, arrays: Arrays) -> dict[str, Any]:
    if value.dtype.kind not in "biuf":
        kind = "strings" if value.dtype.kind == "U" else "objects"
        return {kind: encode(value.tolist(), name, arrays)}
    key = f"{name}/{len(arrays)}"
    dtype = np.float64 if value.itemsize > 8 else value.dtype.newbyteorder("=")
    arrays[key] = np.ascontiguousarray(value, dtype=dtype)
    return {"array": key}

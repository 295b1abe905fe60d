"""Model files that are safe to open: arrays and JSON in one safetensors file."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from sklearn.utils.validation import check_is_fitted

import sklearn_pairhead

from ._codec import decode, encode
from ._estimators.state import check_format

__all__ = ["load", "save"]

_KEY = "sklearn_pairhead"
_CLASSES = {name: getattr(sklearn_pairhead, name) for name in sklearn_pairhead.__all__}


def save(estimator: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator, with its parameters, its history and its table of items.

    The file appears whole or not at all. A parameter that is code, such as a callback, raises
    a ValueError that names it. For pipelines and searches, use joblib.

    Parameters
    ----------
    estimator : one of the nine estimators
        It must be fitted.
    path : str or path
        Where to write, by convention a name that ends in ``.safetensors``.
    """
    name = type(estimator).__name__
    if type(estimator) is not _CLASSES.get(name):
        raise ValueError(
            f"save takes one of sklearn_pairhead's nine estimators; got {name}. Use joblib for "
            "a pipeline, a search or a subclass."
        )
    check_is_fitted(estimator)
    state = estimator.__getstate__()
    arrays: dict[str, np.ndarray] = {
        key: np.ascontiguousarray(value) for key, value in state.pop("weights").items()
    }
    header = {
        "format_version": state["format_version"],
        "estimator": name,
        "weights": list(arrays),
        "blueprint": encode(state["blueprint"], "blueprint", arrays),
        "attributes": {key: encode(v, key, arrays) for key, v in state["attributes"].items()},
        "requests": state.get("requests", {}),
    }
    data = safetensors.numpy.save(arrays, metadata={_KEY: json.dumps(header)})
    path = Path(path).resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: its folder does not exist.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with open(draft := Path(folder) / path.name, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def load(path: str | os.PathLike[str]) -> Any:
    """Read an estimator that :func:`save` wrote. No code from the file is run.

    Raises
    ------
    ValueError
        If the file is truncated, damaged, of another kind, or of a newer format.
    """
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            text = (file.metadata() or {}).get(_KEY)
            if text is None:
                raise ValueError(f"{path} is a safetensors file, but not a sklearn_pairhead model.")
            arrays = {key: np.array(file.get_tensor(key)) for key in file.keys()}  # noqa: SIM118
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path} is truncated, or is not a safetensors file: {error}") from error
    try:
        header = json.loads(text)
        check_format(header["format_version"])
        estimator = _CLASSES[header["estimator"]]()
        attributes = {key: decode(value, arrays) for key, value in header["attributes"].items()}
        for key in attributes:
            if callable(getattr(type(estimator), key, None)):
                raise KeyError(key)
        estimator.__setstate__(
            {
                "format_version": header["format_version"],
                "attributes": attributes,
                "blueprint": decode(header["blueprint"], arrays),
                "weights": {key: arrays[key] for key in header["weights"]},
                "requests": header.get("requests", {}),
            }
        )
    except (AttributeError, LookupError, RuntimeError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"{path} is a damaged sklearn_pairhead model: {error!r}") from error
    return estimator

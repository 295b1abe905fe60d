"""Fetch the pinned files that sources.json lists, and read their rows."""

import csv
import json
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import fetch_file, get_data_home

HOST = "https://raw.githubusercontent.com"
SOURCES = json.loads(files(__package__).joinpath("sources.json").read_text(encoding="utf-8"))


def download(name: str, data_home: Any) -> list[Path]:
    """Return the data set's files, in the order of sources.json."""
    source = SOURCES[name]
    folder = Path(get_data_home(data_home)) / "sklearn_pairhead" / name
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for path, checksum in source["sha256"].items():
        url = f"{HOST}/{source['repository']}/{source['commit']}/{path}"
        try:
            paths.append(fetch_file(url, folder, Path(path).name, checksum, n_retries=0))
        except (OSError, HTTPException) as error:
            raise OSError(
                f"Could not fetch {url}: {error}. Try again, or put that file in {folder}."
            ) from error
    return paths


def read_cells(path: Path, *, delimiter: str = ",", header: bool = True) -> np.ndarray:
    """Return a table's rows as strings. These sources use quoting only with commas."""
    quoting: Any = csv.QUOTE_MINIMAL if delimiter == "," else csv.QUOTE_NONE
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter=delimiter, quoting=quoting))
    return np.array(rows[header:], dtype=object)


def distinct_and_ids(parts: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the distinct values of several (n, 2) arrays, and each array as ids into them."""
    values, ids = np.unique(np.concatenate(parts), return_inverse=True)
    return values, np.split(ids.reshape(-1, 2), np.cumsum([len(part) for part in parts[:-1]]))


def by_split(**fields: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Name each field's three parts ``field_train``, ``field_valid`` and ``field_test``."""
    return {
        f"{field}_{split}": part
        for field, parts in fields.items()
        for split, part in zip(("train", "valid", "test"), parts)
    }

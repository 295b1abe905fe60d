"""Graphs with node features."""

import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils import Bunch

from ._download import download, read_cells


def fetch_cora(*, data_home: Any = None) -> Bunch:
    """Fetch the Cora citation network: 2,708 papers and 5,278 undirected edges.

    In the form of Yang, Cohen and Salakhutdinov (ICML 2016), from the repository tkipf/gcn. The
    repository is MIT-licensed and states no terms for the data.

    Returns
    -------
    Bunch
        ``features``, a sparse matrix of 1,433 words a paper, and ``edges`` of shape (n, 2).
    """
    *pickles, test_index = download("cora", data_home)
    first, last, neighbours = map(_unpickle, pickles)
    features = sparse.vstack([first, last[np.argsort(np.loadtxt(test_index))]], format="csr")
    edges = {(min(a, b), max(a, b)) for a in neighbours for b in neighbours[a] if a != b}
    return Bunch(features=features, edges=np.array(sorted(edges)))


def fetch_twitch_ptbr(*, data_home: Any = None) -> Bunch:
    """Fetch a network of 1,912 Twitch streamers, with 31,299 undirected edges.

    From Rozemberczki, Allen and Sarkar, "Multi-Scale Attributed Node Embedding" (2021). Its
    repository, benedekrozemberczki/MUSAE, is GPL-3.0 and asks that the paper be cited.

    Returns
    -------
    Bunch
        ``features``, a sparse matrix of 0 and 1, and ``edges`` of shape (n, 2).
    """
    edges, features = download("twitch_ptbr", data_home)
    present = json.loads(features.read_bytes())
    rows = [present[str(node)] for node in range(len(present))]
    return Bunch(
        features=MultiLabelBinarizer(sparse_output=True).fit_transform(rows),
        edges=read_cells(edges).astype(int),
    )


class _Unpickler(pickle.Unpickler):
    """The files name NumPy and SciPy modules that have since moved."""

    def find_class(self, module: str, name: str) -> Any:
        if name == "csr_matrix":
            return sparse.csr_matrix
        if name == "_reconstruct":
            return np.empty(0).__reduce__()[0]
        return super().find_class(module, name)


def _unpickle(path: Path) -> Any:
    """Only for files whose checksum has been verified."""
    with open(path, "rb") as file:
        return _Unpickler(file, encoding="latin1").load()

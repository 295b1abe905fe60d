"""Seven tasks, built from public data and kept in scikit-learn's data folder."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import get_data_home
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from sklearn_pairhead import datasets
from sklearn_pairhead.model_selection import sample_negatives


class Task(NamedTuple):
    """Item codes H; training ids P with targets y; test ids Pt with targets yt."""

    H: np.ndarray
    P: np.ndarray
    y: np.ndarray
    Pt: np.ndarray
    yt: np.ndarray
    kind: str  # "bin" is scored by ROC AUC, "multi" by accuracy and "reg" by Spearman's rho


def digits() -> Task:
    data = datasets.load_digit_pairs()
    return Task(data.codes, data.pairs_train, data.y_train, data.pairs_test, data.y_test, "bin")


def links(graph: Any) -> Task:
    embed = make_pipeline(TfidfTransformer(), TruncatedSVD(128, random_state=0), Normalizer())
    n_edges = len(graph.edges)
    pairs = np.vstack([graph.edges, sample_negatives(graph.edges, n_edges, random_state=0)])
    P, Pt, y, yt = train_test_split(
        pairs, np.repeat([1, 0], n_edges), test_size=0.2, random_state=0
    )
    return Task(embed.fit_transform(graph.features).astype(np.float32), P, y, Pt, yt, "bin")


def drugs() -> Task:
    from rdkit import Chem
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    data = datasets.fetch_drug_interactions()
    morgan = GetMorganGenerator(radius=2, fpSize=2048)
    bits = [morgan.GetFingerprintAsNumPy(Chem.MolFromSmiles(smiles)) for smiles in data.smiles]
    return published(PCA(128, random_state=0).fit_transform(bits), data, "y", "bin")


def sentences(fetch: Any, target: str, kind: str) -> Task:
    data = fetch()
    return published(_embed(tuple(data.sentences)), data, target, kind)


def published(codes: np.ndarray, data: Any, target: str, kind: str) -> Task:
    y, yt = data[f"{target}_train"], data[f"{target}_test"]
    return Task(codes.astype(np.float32), data.pairs_train, y, data.pairs_test, yt, kind)


@cache
def _embed(texts: tuple[str, ...]) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(list(texts))


BUILDERS = {
    "digits": digits,
    "cora": lambda: links(datasets.fetch_cora()),
    "twitch_ptbr": lambda: links(datasets.fetch_twitch_ptbr()),
    "ddi": drugs,
    "stsb": lambda: sentences(datasets.fetch_stsb, "y", "reg"),
    "sick_r": lambda: sentences(datasets.fetch_sick, "relatedness", "reg"),
    "sick_e": lambda: sentences(datasets.fetch_sick, "entailment", "multi"),
}


def load(name: str) -> Task:
    path = Path(get_data_home()) / "sklearn_pairhead" / "tasks" / f"{name}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **BUILDERS[name]()._asdict())
    return Task(**dict(np.load(path)))

"""Sentences."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils import Bunch

from ._download import by_split, distinct_and_ids, download, read_cells


def fetch_stsb(*, data_home: Any = None) -> Bunch:
    """Fetch the English STS Benchmark: sentence pairs with a similarity from 0 to 5.

    Packaged by Philip May (PhilipMay/stsb-multi-mt). The scores are CC BY-SA 4.0. The sentences
    keep the terms of their sources, some of which need agreement to Microsoft Research's terms;
    see that repository's LICENSE, which also credits the authors.

    Returns
    -------
    Bunch
        The distinct ``sentences``; ids into them, ``pairs_train``, ``pairs_valid`` and
        ``pairs_test``; and ``y_train``, ``y_valid`` and ``y_test``.
    """
    tables = [read_cells(path, header=False) for path in download("stsb", data_home)]
    sentences, pairs = distinct_and_ids([table[:, :2] for table in tables])
    y = [table[:, 2].astype(float) for table in tables]
    return Bunch(sentences=sentences, **by_split(pairs=pairs, y=y))


def fetch_sick(*, data_home: Any = None) -> Bunch:
    """Fetch SICK: sentence pairs with relatedness, and entailment from the first to the second.

    The data of SemEval-2014 Task 1 (Marelli et al.), from a third party's copy
    (a389965626/msrp-) that states no terms. Check the original release's before other use.

    Returns
    -------
    Bunch
        The distinct ``sentences``, and ``pairs_``, ``relatedness_`` (1 to 5) and ``entailment_``
        for each of ``train``, ``valid`` and ``test``.
    """
    paths = download("sick", data_home)
    tables = [read_cells(path, delimiter="\t", header=False) for path in paths]
    sentences, pairs = distinct_and_ids([table[:, 1:3] for table in tables])
    relatedness = [table[:, 3].astype(float) for table in tables]
    entailment = [table[:, 4].astype(str) for table in tables]
    splits = by_split(pairs=pairs, relatedness=relatedness, entailment=entailment)
    return Bunch(sentences=sentences, **splits)


def fetch_ud_ewt(*, data_home: Any = None) -> Bunch:
    """Fetch the dev and test trees of the Universal Dependencies English Web Treebank.

    By Silveira et al. (LREC 2014) and the UD contributors. The annotations are CC BY-SA 4.0,
    copyright Stanford University; the texts may be under their authors' copyright.

    Returns
    -------
    Bunch
        ``dev`` and ``test``: lists of (words, heads), where a head is the position of a word's
        parent counted from 1, or 0 for the root.
    """
    dev, test = map(_read_trees, download("ud_ewt", data_home))
    return Bunch(dev=dev, test=test)


def _read_trees(path: Path) -> list[tuple[list[str], np.ndarray]]:
    trees = []
    for sentence in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = [line.split("\t") for line in sentence.split("\n")]
        words = [fields for fields in lines if fields[0].isdecimal()]
        trees.append(([word[1] for word in words], np.array([int(word[6]) for word in words])))
    return trees

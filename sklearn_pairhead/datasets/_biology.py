"""Drugs and cells."""

from typing import Any

import numpy as np
from sklearn.utils import Bunch

from ._download import by_split, distinct_and_ids, download, read_cells


def fetch_drug_interactions(*, data_home: Any = None) -> Bunch:
    """Fetch the ChCh-Miner drug-drug interactions, in the split of the MIRACLE paper.

    From Wang, Min, Chen and Wu (WWW 2021; isjakewong/MIRACLE), which states no terms. The split
    flatters models: about 2% of test pairs are also training pairs, and negatives involve only
    363 of the 959 drugs.

    Returns
    -------
    Bunch
        ``drugs`` (DrugBank ids) and their ``smiles``; and ``pairs_`` and ``y_`` for each of
        ``train``, ``valid`` and ``test``.
    """
    *tables, listed = [read_cells(path) for path in download("ddi_chchminer", data_home)]
    drugs, pairs = distinct_and_ids([table[:, :2] for table in tables])
    # The pair files have SMILES too, but in every negative row the two are swapped.
    smiles_of = dict(listed)
    smiles = np.array([smiles_of[drug] for drug in drugs], dtype=object)
    y = [table[:, 4].astype(float).astype(int) for table in tables]
    return Bunch(drugs=drugs, smiles=smiles, **by_split(pairs=pairs, y=y))


def fetch_drug_synergy(*, data_home: Any = None) -> Bunch:
    """Fetch the O'Neil screen: 23,052 synergy scores of 38 drugs, in pairs, on 39 cell lines.

    The files are those of Wang et al., PRODeepSyn (Briefings in Bioinformatics, 2022), which
    states no terms.

    Returns
    -------
    Bunch
        ``drugs`` with their 256-bit ``fingerprints``; ``cell_lines``; ``triples``, the ids of two
        drugs and a cell line; ``y``; and ``folds`` from 0 to 4, which keep a drug pair together.
    """
    rows, bits = (read_cells(path, delimiter="\t") for path in download("synergy_oneil", data_home))
    drugs, (pairs,) = distinct_and_ids([rows[:, :2]])
    cell_lines, cells = np.unique(rows[:, 2], return_inverse=True)
    bits_of = dict(bits)
    return Bunch(
        drugs=drugs,
        fingerprints=np.array([list(bits_of[drug]) for drug in drugs]).astype(np.float32),
        cell_lines=cell_lines,
        triples=np.column_stack([pairs, cells]),
        y=rows[:, 3].astype(float),
        folds=rows[:, 4].astype(int),
    )


def fetch_osmfish(*, data_home: Any = None) -> Bunch:
    """Fetch osmFISH: counts of 33 genes in 4,839 cells of the mouse somatosensory cortex.

    By Codeluppi et al. (Nature Methods, 2018), as prepared by the Dries lab. The repository,
    drieslab/spatial-datasets, is MIT-licensed and states no separate terms for the data. Cells
    that the source marks as excluded are left out.

    Returns
    -------
    Bunch
        ``counts`` (cells by genes), ``genes``, ``coordinates``, ``cell_types`` and ``regions``.
    """
    expression, places, notes = (
        read_cells(path, delimiter="\t") for path in download("osmfish", data_home)
    )
    by_cell = {row[0]: row for row in notes}
    notes = np.array([by_cell[cell] for cell in places[:, 0]])
    kept = notes[:, 3] != "Excluded"
    return Bunch(
        counts=expression[:, 1:].T[kept].astype(float).astype(int),
        genes=expression[:, 0],
        coordinates=places[kept, 1:].astype(float),
        cell_types=notes[kept, 1],
        regions=notes[kept, 3],
    )

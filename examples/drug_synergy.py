"""Predict the synergy of two drugs in a cell line, on the five folds of the O'Neil screen.

No drug pair of a test fold is in training. Every model gets the same inputs: the drugs'
fingerprints, and which cell line it is.
"""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import PredefinedSplit

from sklearn_pairhead import SymmetricPairRegressor, TriaffineRegressor
from sklearn_pairhead.datasets import fetch_drug_synergy

data = fetch_drug_synergy()
drugs, cell_lines = data.fingerprints, np.eye(len(data.cell_lines), dtype=np.float32)
triples, y = data.triples, data.y


def triaffine(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    # The head is ordered and the two drugs are not, so it sees both orders.
    swapped = triples[:, [1, 0, 2]]
    model = TriaffineRegressor(items=(drugs, drugs, cell_lines), random_state=0)
    model.fit(np.vstack([triples[train], swapped[train]]), np.tile(y[train], 2))
    return (model.predict(triples[test]) + model.predict(swapped[test])) / 2


def symmetric(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    X = np.hstack([triples[:, :2], cell_lines[triples[:, 2]]])
    model = SymmetricPairRegressor(items=drugs, random_state=0)
    return model.fit(X[train], y[train]).predict(X[test])


def boosting(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    u, v = drugs[triples[:, :2].T]
    X = np.hstack([(u + v) / 2, u * v, abs(u - v), cell_lines[triples[:, 2]]])
    model = HistGradientBoostingRegressor(max_iter=500, early_stopping=True, random_state=0)
    return model.fit(X[train], y[train]).predict(X[test])


print(f"Mean squared error over five folds; the variance of the scores is {y.var():.0f}")
for name, predict in {
    "TriaffineRegressor": triaffine,
    "SymmetricPairRegressor, cell line as extra columns": symmetric,
    "gradient boosting": boosting,
}.items():
    folds = PredefinedSplit(data.folds).split()
    errors = [mean_squared_error(y[test], predict(train, test)) for train, test in folds]
    print(f"{np.mean(errors):.0f} (sd {np.std(errors):.0f})  {name}", flush=True)

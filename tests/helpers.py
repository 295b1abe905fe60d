"""Small data and quick estimators for the tests."""

import itertools
import subprocess
import sys

import numpy as np
from sklearn.base import is_classifier, is_regressor
from skorch.callbacks import Callback

import sklearn_pairhead

ALL = [getattr(sklearn_pairhead, name) for name in sklearn_pairhead.__all__]
SYMMETRIC = [cls for cls in ALL if cls.__name__.startswith("Symmetric")]
METHODS = ("transform", "predict", "predict_proba", "decision_function", "expert_weights")

E = np.random.default_rng(1).normal(size=(12, 4))
P = np.array(list(itertools.combinations(range(12), 2)))


def quick(cls, **parameters):
    defaults = {"max_epochs": 2, "encoder_dim": 8, "n_components": 5, "random_state": 0}
    return cls(**defaults | {"device": "cpu"} | parameters)


def n_slots(cls):
    return 3 if cls.__name__.startswith("Triaffine") else 2


def target(cls, X):
    signal = X.prod(axis=1).sum(axis=1)
    return signal if is_regressor(cls()) else (signal > np.median(signal)).astype(int)


def data(cls, n=60, width=4, seed=0):
    X = np.random.default_rng(seed).normal(size=(n, n_slots(cls), width))
    return X, target(cls, X)


def id_data(cls, n=60):
    ids = np.random.default_rng(0).integers(len(E), size=(n, n_slots(cls)))
    return ids, target(cls, E[ids])


def output(estimator, X):
    """The estimator's most informative result."""
    if is_classifier(estimator):
        return estimator.predict_proba(X)
    return estimator.predict(X) if is_regressor(estimator) else estimator.transform(X)


def all_outputs(estimator, X):
    return {name: getattr(estimator, name)(X) for name in METHODS if hasattr(estimator, name)}


def assert_close(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def run_python(code, **options):
    return subprocess.run([sys.executable, "-W", "error", "-c", code], check=True, **options)


class Spy(Callback):
    """Calls `look(net, train, valid)` after each epoch; copies of it share the function."""

    def __init__(self, look):
        self.look = look

    def on_epoch_end(self, net, dataset_train=None, dataset_valid=None, **kwargs):
        self.look(net, dataset_train, dataset_valid)


def interrupt(*_):
    raise KeyboardInterrupt

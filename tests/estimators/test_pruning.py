"""A transformer's codes must not tempt the next step to overfit."""

import numpy as np
import pytest
from helpers import assert_close, n_slots, quick
from sklearn.linear_model import LogisticRegression, Ridge

from sklearn_pairhead import BiaffineTransformer, SymmetricPairTransformer, TriaffineTransformer
from sklearn_pairhead._estimators import tasks

TRANSFORMERS = [SymmetricPairTransformer, BiaffineTransformer, TriaffineTransformer]


def noisy(cls, n_classes=None):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, n_slots(cls), 40))
    y = X[:, :, 0].sum(axis=1) + 2 * rng.normal(size=400)
    return X, y if n_classes is None else y.argsort().argsort() * n_classes // len(y)


def with_and_without(monkeypatch, cls, X, y, weights=None, **options):
    options = {"n_components": 32, "max_epochs": 8, "validation_fraction": 0.3} | options
    pruned = quick(cls, **options).fit(X, y, weights)
    monkeypatch.setattr(tasks, "prune", lambda *_: None)
    return pruned, quick(cls, **options).fit(X, y, weights)


def gain(last, model, X, y, weights=None):
    """How far a linear model of z departs from a linear model of the readout."""
    z = model.transform(X)
    outputs = z @ model.module_.readout.weight.numpy(force=True).T
    method = "predict_proba" if hasattr(last, "predict_proba") else "predict"
    full, rescaled = (getattr(last.fit(x, y, weights), method)(x) for x in (z, outputs))
    return abs(full - rescaled).mean()


@pytest.mark.parametrize("cls", TRANSFORMERS)
@pytest.mark.parametrize("n_classes", [None, 2, 3])
def test_a_linear_step_finds_only_the_readout_and_the_loss_is_kept(monkeypatch, cls, n_classes):
    X, y = noisy(cls, n_classes)
    weights = np.random.default_rng(1).integers(3, size=len(y))
    pruned, plain = with_and_without(monkeypatch, cls, X, y, weights)
    last = LogisticRegression(C=100, max_iter=1000) if n_classes else Ridge(1e-3)
    assert gain(last, pruned, X, y, weights) < gain(last, plain, X, y, weights) / 5
    assert_close(pruned.score(X, y), plain.score(X, y))


def test_a_direction_that_helps_on_held_out_rows_stays(monkeypatch):
    X = np.random.default_rng(0).normal(size=(600, 2, 4))
    y = X[:, :, 0].sum(axis=1)
    models = with_and_without(monkeypatch, SymmetricPairTransformer, X, y, max_epochs=1)
    np.testing.assert_array_equal(*(model.transform(X) for model in models))


@pytest.mark.parametrize(
    "options", [{"n_components": 2}, {"early_stopping": False}, {"decompose": True}]
)
def test_codes_that_cannot_be_pruned_are_left_alone(monkeypatch, options):
    X, y = noisy(BiaffineTransformer)
    models = with_and_without(monkeypatch, BiaffineTransformer, X, y, **options)
    np.testing.assert_array_equal(*(model.transform(X) for model in models))

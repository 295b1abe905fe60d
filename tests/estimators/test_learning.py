"""With default parameters, the estimators learn what they should, on held-out rows."""

import numpy as np
import pytest
from helpers import assert_close, data, quick
from scipy.special import softmax
from sklearn.decomposition import PCA

from sklearn_pairhead import (
    BiaffineClassifier,
    BiaffineRegressor,
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
    TriaffineRegressor,
)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def held_out_score(cls, X, y, **parameters):
    model = cls(random_state=0, **parameters).fit(X[:-1000], y[:-1000])
    return model.score(X[-1000:], y[-1000:])


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (1e6, 1e9), (1e-12, 0), (np.array([1e-3, 1, 1, 1e4]), 0)]
)
def test_200_rows_at_any_scale(scale, shift):
    X = normal(1200, 2, 4)
    y = abs(X[:, 0, 0] - X[:, 1, 0]) + X[:, :, 1].sum(axis=1)
    X = X * scale + shift
    assert held_out_score(SymmetricPairRegressor, X, y * 1e5 + 1e9) > 0.8
    assert held_out_score(SymmetricPairClassifier, X, y > 1) > 0.85


@pytest.mark.parametrize("cls", [SymmetricPairClassifier, BiaffineClassifier])
def test_extra_columns(cls):
    X = normal(3000, 10)
    assert held_out_score(cls, X, X[:, 8] > 0, extra_dim=2) > 0.95


def test_a_direction():
    X = normal(1500, 2, 4)
    X = np.stack([X, X[:, ::-1]], axis=1).reshape(3000, 2, 4)
    assert held_out_score(BiaffineClassifier, X, X[:, 0, 0] > X[:, 1, 0]) > 0.95


@pytest.mark.parametrize("decompose", [False, True])
def test_the_sign_of_a_product(decompose):
    X = normal(3000, 2, 4)
    y = np.sign(X[:, 0, 0] * X[:, 1, 1])
    assert held_out_score(BiaffineClassifier, X, y, decompose=decompose) > 0.9


def test_a_product_across_two_tables():
    left, right = normal(300, 5), normal(200, 9, seed=1)
    ids = np.random.default_rng(0).integers([300, 200], size=(4000, 2))
    y = left[ids[:, 0], 1] * right[ids[:, 1], 7]
    assert held_out_score(BiaffineRegressor, ids, y, items=(left, right)) > 0.9


def test_a_three_way_product():
    X = normal(4000, 3, 4)
    assert held_out_score(TriaffineRegressor, X, X[:, 0, 0] * X[:, 1, 1] * X[:, 2, 2]) > 0.9


def test_several_outputs_and_several_labels():
    X = normal(2000, 2, 4)
    y = np.c_[X[:, :, 0].sum(axis=1), 100 * X[:, :, 1].prod(axis=1)]
    assert held_out_score(SymmetricPairRegressor, X, y) > 0.9
    assert held_out_score(SymmetricPairClassifier, X, (y > 0).astype(int)) > 0.85


def test_counts():
    X = normal(2000, 2, 4)
    counts = np.random.default_rng(0).multinomial(200, softmax(X.sum(axis=1), axis=1))
    counts[0] = 0
    # Sampling alone costs (4 - 1) / (2 * 200) = 0.0075 a count.
    assert -0.02 < held_out_score(SymmetricPairTransformer, X, counts, loss="multinomial") < 0


def test_no_y_beats_pca_on_curved_data():
    angle = 2 * normal(2000, 2, 1)
    X = np.concatenate([np.sin(angle), np.cos(angle), angle / 3], axis=2)
    model = SymmetricPairTransformer(n_components=2, random_state=0).fit(X[:1000])
    parts = np.c_[X.sum(axis=1), abs(X[:, 0] - X[:, 1])]
    pca = PCA(2).fit(parts[:1000])
    residual = pca.inverse_transform(pca.transform(parts[1000:])) - parts[1000:]
    assert -model.score(X[1000:]) < 0.9 * np.mean(residual**2) / parts[:1000].var(axis=0).mean()


@pytest.mark.parametrize(
    ("y", "loss"),
    [
        (None, "reconstruction"),
        (["a", "b", "c"] * 20, "log_loss"),
        (np.arange(60) % 3, "log_loss"),
        (np.arange(60.0), "squared_error"),
        (normal(60, 2), "squared_error"),
        (normal(60, 3) > 0, "multilabel"),
        (np.arange(120).reshape(60, 2), "squared_error"),
    ],
)
def test_a_transformer_picks_its_loss_and_scores_on_a_fixed_scale(y, loss):
    X, _ = data(SymmetricPairTransformer)
    untrained = {"learning_rate": 1e-12, "derived_features": ()}
    model = quick(SymmetricPairTransformer, **untrained).fit(3 * X, y)
    other = quick(SymmetricPairTransformer, standardize=False, validation_fraction=0.5, **untrained)
    assert model.loss_ == loss
    assert model.score(3 * X, y) < 0
    assert_close(
        other.fit(3 * X, y).score(3 * X, y), model.score(3 * X, y), 0.1 if y is None else 1e-4
    )

import numpy as np
import pandas as pd
import pytest
from helpers import E, P, assert_close, data, quick
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sklearn_pairhead import (
    BiaffineClassifier,
    BiaffineRegressor,
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
    TriaffineRegressor,
)
from sklearn_pairhead.preprocessing import PerItem
from sklearn_pairhead.ranking import pairwise_scores, top_k

B = np.random.default_rng(2).normal(size=(7, 4))


def fitted(cls, y=None, **options):
    X, usual = data(cls)
    model = quick(cls, early_stopping=False, learning_rate=0.05, **options)
    return model.fit(X, usual if y is None else y)


def brute_force(model, A, B):
    method = getattr(model, "decision_function", None) or model.predict
    scores = method(np.array([[*a, *b] for a in A for b in B]))
    return scores.reshape(len(A), len(B), *scores.shape[1:])


@pytest.mark.parametrize(
    ("cls", "options"),
    [
        (SymmetricPairClassifier, {}),
        (SymmetricPairClassifier, {"n_experts": 1, "n_components": 1}),
        (SymmetricPairRegressor, {"encoder_dim": None}),
        (SymmetricPairRegressor, {"derived_features": ()}),
        (SymmetricPairRegressor, {"derived_features": ("cosine",), "standardize": False}),
        (SymmetricPairRegressor, {"derived_features": ("abs_diff",)}),
        (BiaffineClassifier, {}),
        (BiaffineRegressor, {"decompose": True, "scale": 0.5}),
        (BiaffineRegressor, {"encoder_dim": None, "bias_x": False}),
    ],
)
@pytest.mark.parametrize("block_size", [1, 5, 256])
def test_ranking_equals_brute_force(cls, options, block_size):
    model = fitted(cls, **options)
    across, within = brute_force(model, E, B), brute_force(model, E, E)
    assert_close(pairwise_scores(model, E, B, block_size=block_size), across, 1e-9)
    assert_close(pairwise_scores(model, E.astype("f4"), block_size=block_size), within)

    indices, scores = top_k(model, E, B, k=7, block_size=block_size)
    np.testing.assert_array_equal(indices, np.argsort(-across))
    known = P[::5]
    np.fill_diagonal(within, -np.inf)
    within[*known.T] = -np.inf
    if "Symmetric" in cls.__name__:
        within[*known.T[::-1]] = -np.inf
    indices, scores = top_k(model, E, k=3, exclude=known, block_size=block_size)
    np.testing.assert_array_equal(indices, np.argsort(-within)[:, :3])
    assert_close(scores, -np.sort(-within)[:, :3], 1e-9)


def test_tables_larger_than_a_tile_give_an_exactly_symmetric_matrix():
    model = fitted(SymmetricPairClassifier, encoder_dim=128)
    A = np.random.default_rng(0).normal(size=(300, 4))
    scores = pairwise_scores(model, A)
    np.testing.assert_array_equal(scores, scores.T)
    assert_close(scores[::23], brute_force(model, A[::23], A), 1e-9)


@pytest.mark.parametrize("encoder_dim", [8, None])
def test_tables_of_two_widths(encoder_dim):
    model = quick(BiaffineRegressor, items=(E, E[:, :3]), encoder_dim=encoder_dim, max_epochs=5)
    model.set_params(early_stopping=False).fit(P, P[:, 0]).set_params(items=None)
    assert_close(pairwise_scores(model, E, B[:, :3]), brute_force(model, E, B[:, :3]), 1e-9)
    with pytest.raises(ValueError, match=r"slot 1.*width 3"):
        pairwise_scores(model, E)


def test_choosing_a_class_or_an_output():
    three = fitted(SymmetricPairClassifier, ["a", "b", "c"] * 20)
    assert_close(pairwise_scores(three, E, B, output="b"), brute_force(three, E, B)[..., 1])
    with pytest.raises(ValueError, match=r"output must be one of \['a', 'b', 'c'\]"):
        pairwise_scores(three, E)
    two = fitted(BiaffineClassifier, ["no", "yes"] * 30)
    assert_close(pairwise_scores(two, E, output="no"), -brute_force(two, E, E))
    several = fitted(BiaffineRegressor, np.arange(120).reshape(60, 2) * [1, -50])
    expected = brute_force(several, E, B)[..., 1].max(axis=1, keepdims=True)
    assert_close(top_k(several, E, B, k=1, output=1)[1], expected)


def test_frames_are_ranked_by_label():
    model = fitted(SymmetricPairClassifier)
    frame = pd.DataFrame(E, index=list("abcdefghijkl"))
    assert_close(pairwise_scores(model, frame).loc["b", "k"], brute_force(model, E, E)[1, 10])
    best, second = top_k(model, frame, k=2)[0][0]
    assert top_k(model, frame, k=1, exclude=[(best, "a")])[0][0, 0] == second
    assert top_k(model, frame[:1], frame[1:], k=1, exclude=[(best, "a")])[0][0, 0] == second
    with pytest.raises(ValueError, match="'z' in row 0"):
        top_k(model, frame, k=1, exclude=[("z", "a")])


def test_a_search_over_a_pipeline_of_item_steps(capsys):
    pipe = make_pipeline(PerItem(PCA()), quick(SymmetricPairClassifier))
    search = GridSearchCV(pipe, {"peritem__transformer__n_components": [3]}, cv=2)
    search.fit(*data(SymmetricPairClassifier))
    assert_close(pairwise_scores(search, E, B, verbose=1), brute_force(search, E, B))
    assert "100%" in capsys.readouterr().err


def test_errors_say_what_is_possible():
    model = fitted(SymmetricPairClassifier)
    with pytest.raises(ValueError, match="at most 10"):
        top_k(model, E, k=11, exclude=[(3, 4)])
    with pytest.raises(ValueError, match="top_k"):
        pairwise_scores(model, np.broadcast_to(E[0], (10**6, 4)))
    with pytest.raises(ValueError, match="B contains NaN in row 0"):
        pairwise_scores(model, E, B * np.nan)
    with_extra = quick(SymmetricPairClassifier, items=E).fit(np.c_[P, P[:, 0]], P[:, 0] % 2)
    with pytest.raises(ValueError, match=r"extra pair feature.*predict"):
        top_k(with_extra, E, k=1)
    for cls in (SymmetricPairTransformer, TriaffineRegressor):
        with pytest.raises(ValueError, match=f"got {cls.__name__}"):
            pairwise_scores(fitted(cls), E)


def test_a_target_far_from_zero_keeps_its_precision():
    model = fitted(SymmetricPairRegressor, 1.7e9 + 10 * data(SymmetricPairRegressor)[1])
    codes = B.astype(np.float32)
    expected = brute_force(model, codes, codes) - 1.7e9
    assert_close(pairwise_scores(model, codes) - 1.7e9, expected, 1e-3)
    assert_close(top_k(model, codes, codes, k=1)[1][:, 0] - 1.7e9, expected.max(axis=1), 1e-3)

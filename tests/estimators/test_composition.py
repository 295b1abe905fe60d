"""The estimators inside scikit-learn's other tools."""

import numpy as np
import pytest
import sklearn
import torch
from helpers import assert_close, data, quick
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline

from sklearn_pairhead import BiaffineTransformer, SymmetricPairClassifier, SymmetricPairTransformer
from sklearn_pairhead.model_selection import PairKFold

X, y = data(SymmetricPairClassifier)


def test_a_parallel_search_on_a_read_only_memmap(tmp_path, capfd):
    np.save(tmp_path / "X.npy", X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    pipe = make_pipeline(quick(SymmetricPairTransformer), LogisticRegression())
    grid = {"symmetricpairtransformer__n_experts": [1, 2]}
    serial, parallel = (
        GridSearchCV(pipe, grid, cv=2, n_jobs=n_jobs, scoring="neg_log_loss").fit(mapped, y)
        for n_jobs in (1, 2)
    )
    assert_close(parallel.cv_results_["mean_test_score"], serial.cv_results_["mean_test_score"])
    assert "Warning" not in capfd.readouterr().err


@pytest.mark.parametrize("target", [y, None])
def test_a_transformer_can_be_searched_alone(target):
    search = GridSearchCV(quick(SymmetricPairTransformer), {"n_experts": [1, 2]}, cv=2)
    assert search.fit(X, target).transform(X).shape == (60, 5)
    assert (search.cv_results_["mean_test_score"] < 0).all()


@pytest.mark.parametrize("wrapper", [CalibratedClassifierCV, TunedThresholdClassifierCV])
def test_wrappers_stay_symmetric(wrapper):
    model = wrapper(quick(SymmetricPairClassifier), cv=2).fit(X, y)
    np.testing.assert_array_equal(model.predict_proba(X), model.predict_proba(X[:, ::-1]))
    np.testing.assert_array_equal(model.predict(X), model.predict(X[:, ::-1]))


def test_metadata_is_routed_to_the_estimator_and_the_splitter():
    weights = np.linspace(0, 2, 60)
    with sklearn.config_context(enable_metadata_routing=True):
        model = quick(SymmetricPairClassifier).set_fit_request(sample_weight=True)
        model.set_score_request(sample_weight=False)
        search = GridSearchCV(model, {"n_experts": [4]}, cv=PairKFold(2))
        search.fit(X, y, sample_weight=weights, groups=np.arange(120).reshape(60, 2))
    direct = quick(SymmetricPairClassifier).fit(X, y, weights)
    np.testing.assert_array_equal(search.predict_proba(X), direct.predict_proba(X))


def test_frames_out_of_stacked_input():
    with sklearn.config_context(transform_output="pandas"):
        model = quick(SymmetricPairTransformer).fit(X, y)
        assert model.transform(X).columns[-1] == "symmetricpairtransformer4"
        assert model.score(X, y) < 0


def test_a_bare_transformer_is_exactly_its_head():
    flat = np.c_[X.reshape(60, 8), X[:, 0, :2]].astype(np.float32)
    u, v, extra = torch.from_numpy(flat).split(4, dim=1)
    bare = {"encoder_dim": None, "standardize": False}
    model = quick(SymmetricPairTransformer, derived_features=(), code_dim=4, **bare).fit(flat, y)
    np.testing.assert_array_equal(model.transform(flat), model.head_(u, v, extra).detach())
    shares = model.head_.gate_weights(model.head_.features(u, v, extra))
    np.testing.assert_array_equal(model.expert_weights(flat), shares.detach())
    ordered = quick(BiaffineTransformer, **bare).fit(flat[:, :8], y)
    assert_close(ordered.transform(flat[:, :8]), ordered.head_.paired(u, v).detach(), 1e-6)

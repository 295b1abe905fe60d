"""Placement is checked on torch's meta device everywhere; the rest needs CUDA."""

import os

import joblib
import numpy as np
import pytest
import torch
from helpers import (
    SYMMETRIC,
    E,
    Spy,
    all_outputs,
    assert_close,
    data,
    id_data,
    output,
    quick,
    run_python,
)

from sklearn_pairhead import BiaffineClassifier, SymmetricPairClassifier, SymmetricPairTransformer
from sklearn_pairhead._inputs.forms import Layout, read_rows
from sklearn_pairhead._model import evaluate
from sklearn_pairhead._model.devices import find_device
from sklearn_pairhead._training import batches, run
from sklearn_pairhead.ranking import pairwise_scores, top_k

cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
META = torch.device("meta")


def one_step_on_meta(model, X, y):
    """Meta tensors hold no values, so this also shows that a step never waits for the device."""
    model.fit(X, y)
    rows = read_rows(X, Layout(model._n_slots, None, None, "the test"), E)
    examples = model._examples(rows, y, np.arange(60.0))
    numbers = {"max_epochs": 1, "batch_size": 16, "learning_rate": 0.1, "weight_decay": 0.1}
    rest = {"dropout": 0.2, "input_noise": True, "patience": 1, "callbacks": None, "verbose": False}
    recipe = run.Recipe(device=META, **numbers, **rest)
    rng = np.random.default_rng(0)
    net, subset, _ = run.make_net(model.module_, examples, (np.arange(60), None), recipe, rng)
    net.noise.level = 1.0
    return net.train_step(next(iter(net.get_iterator(subset, training=True))))["loss"]


@pytest.mark.parametrize("resident", [False, True])
def test_training_leaves_no_tensor_on_the_cpu(cls, resident, monkeypatch):
    monkeypatch.setattr(batches, "has_room", lambda *_: resident)
    ids, y = id_data(cls)
    assert one_step_on_meta(quick(cls, items=E), np.c_[ids, y], y).is_meta


@pytest.mark.parametrize("loss", ["multilabel", "squared_error", "multinomial", "reconstruction"])
def test_no_objective_leaves_a_tensor_on_the_cpu(loss):
    ids, y = id_data(SymmetricPairTransformer)
    model = quick(SymmetricPairTransformer, items=E, loss=loss)
    assert one_step_on_meta(model, ids, np.c_[y, 1 - y]).is_meta


def test_a_placed_copy_is_all_on_the_device_and_the_original_stays(cls):
    X, y = data(cls)
    chain = quick(cls).fit(X, y).module_
    moved = evaluate.placed(chain, META, X.dtype)
    assert moved(*torch.tensor(X, device=META).unbind(1)).is_meta
    assert not any(value.is_meta for value in chain.state_dict().values())


def test_auto_takes_cuda_where_present(monkeypatch):
    for present, expected in [(True, "cuda"), (False, "cpu")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda present=present: present)
        assert find_device("auto").type == expected


def test_running_out_of_device_memory_gives_advice():
    def exhaust(*_):
        raise torch.OutOfMemoryError

    with pytest.raises(torch.OutOfMemoryError, match="Lower batch_size"):
        quick(BiaffineClassifier, callbacks=[Spy(exhaust)]).fit(*data(BiaffineClassifier))


@cuda
@pytest.mark.parametrize("resident", [False, True])
def test_cuda_fit_agrees_with_the_cpu(cls, resident, monkeypatch):
    monkeypatch.setattr(batches, "has_room", lambda _, device: resident and device.type == "cuda")
    ids, y = id_data(cls)
    seen = []
    spy = Spy(lambda net, *_: seen.append(next(net.module_.parameters()).is_cuda))
    on_gpu = quick(cls, items=E, device="auto", callbacks=[spy]).fit(ids, y).partial_fit(ids, y)
    on_cpu = quick(cls, items=E).fit(ids, y).partial_fit(ids, y)
    assert seen == [True] * 3
    assert_close(output(on_gpu, ids), output(on_cpu, ids), 1e-2)
    assert_close(on_gpu.score(ids, y), on_gpu.set_params(device="cpu").score(ids, y))


@cuda
@pytest.mark.parametrize("cls", SYMMETRIC)
def test_cuda_swapping_gives_the_same_bits(cls):
    X, y = data(cls, n=500, width=37)
    X = X.astype(np.float32)
    model = quick(cls, device="cuda").fit(X, y)
    np.testing.assert_equal(all_outputs(model, X), all_outputs(model, X[:, ::-1]))


@cuda
def test_cuda_model_loads_with_cuda_hidden(tmp_path):
    X, y = data(SymmetricPairClassifier)
    model = quick(SymmetricPairClassifier, device="cuda").fit(X, y)
    joblib.dump((model, X, model.predict_proba(X)), tmp_path / "saved")
    code = """
import joblib, numpy, torch
assert not torch.cuda.is_available()
model, X, expected = joblib.load("saved")
numpy.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-5)
"""
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert run_python(code, cwd=tmp_path, env=hidden).returncode == 0


@cuda
@pytest.mark.parametrize("cls", [SymmetricPairClassifier, BiaffineClassifier])
def test_cuda_ranking_agrees_with_the_cpu(cls):
    model = quick(cls, early_stopping=False).fit(*data(cls))
    scores, (indices, _) = pairwise_scores(model, E), top_k(model, E, k=3)
    model.set_params(device="cuda")
    assert_close(pairwise_scores(model, E), scores)
    np.testing.assert_array_equal(top_k(model, E, k=3)[0], indices)


def test_torchs_default_device_has_no_say(cls):
    ids, y = id_data(cls)
    model = quick(cls, items=E, n_components=8)
    expected = output(model.fit(ids, y), ids)
    with META:
        np.testing.assert_array_equal(output(model.fit(ids, y), ids), expected)

import pickle
import pickletools
from pathlib import Path

import joblib
import numpy as np
import pytest
import torch
from helpers import E, all_outputs, assert_close, data, id_data, output, quick, run_python
from sklearn import config_context
from sklearn.base import clone

from sklearn_pairhead import SymmetricPairClassifier, io
from sklearn_pairhead.model_selection import ItemKFold

SAVED = Path(__file__).parents[1] / "data"


def test_a_pickle_names_only_public_classes_and_holds_no_torch(cls):
    ids, y = id_data(cls)
    model = quick(cls, items=torch.tensor(E), device=torch.device("cpu"))
    model.set_params(validation_cv=ItemKFold(2, unseen="one")).partial_fit(ids, y, classes=[0, 1])
    strings = [arg for _, arg, _ in pickletools.genops(pickle.dumps(model)) if isinstance(arg, str)]
    assert {text for text in strings if "torch" in text or "pairhead" in text} == {
        "sklearn_pairhead",
        "sklearn_pairhead.model_selection",
    }
    np.testing.assert_equal(
        all_outputs(pickle.loads(pickle.dumps(model)), ids), all_outputs(model, ids)
    )


def test_string_classes_and_symmetry_in_a_new_process(tmp_path):
    X, _ = data(SymmetricPairClassifier)
    model = quick(SymmetricPairClassifier).fit(X, ["x", "y", "z"] * 20)
    joblib.dump((model, X, model.predict(X), model.predict_proba(X)), tmp_path / "saved")
    code = """
import joblib
model, X, labels, probabilities = joblib.load("saved", mmap_mode="r")
assert (model.predict(X) == labels).all()
assert (model.predict_proba(X[:, ::-1]) == probabilities).all()
"""
    assert run_python(code, cwd=tmp_path).returncode == 0


def test_a_model_whose_gpu_is_absent_predicts_on_the_cpu():
    X, y = data(SymmetricPairClassifier)
    model = quick(SymmetricPairClassifier).fit(X, y)
    expected = output(model, X)
    loaded = pickle.loads(pickle.dumps(model.set_params(device="cuda:99")))
    np.testing.assert_array_equal(output(loaded, X), expected)


def test_models_saved_in_format_1_give_their_recorded_outputs():
    for model, X, expected in joblib.load(SAVED / "format_1.joblib"):
        assert_close(output(model, X), expected, 1e-6)


def test_a_newer_format_is_refused():
    state = quick(SymmetricPairClassifier).__getstate__() | {"format_version": 99}
    with pytest.raises(ValueError, match=r"format 99.*Upgrade"):
        SymmetricPairClassifier().__setstate__(state)


def test_routing_requests_are_saved_as_plain_values_and_bring_no_table(cls, tmp_path):
    ids, y = id_data(cls)
    with config_context(enable_metadata_routing=True):
        model = clone(quick(cls, items=E).set_fit_request(sample_weight="w")).fit(ids, y)
    saved = pickle.dumps(model.set_params(items=None))
    assert E.tobytes() not in saved and b"metadata_request" not in saved
    io.save(model, tmp_path / "model")
    for loaded in (pickle.loads(saved), io.load(tmp_path / "model")):
        assert str(loaded.get_metadata_routing()) == str(model.get_metadata_routing())
        assert loaded.get_metadata_routing().fit.requests == {"sample_weight": "w"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_saved_layers_and_steps_give_their_recorded_outputs():
    saved = joblib.load(SAVED / "format_1_parts.joblib")
    for layer, inputs, expected in saved["layers"]:
        assert_close(layer(*map(torch.tensor, inputs)).detach(), expected)
    step, X, expected = saved["per_item"]
    assert_close(step.transform(X), expected)

import pickle
import pickletools
from pathlib import Path

import joblib
import numpy as np
import pytest
import torch
from helpers import E, all_outputs, assert_close, data, id_data, output, quick, run_python

from sklearn_pairhead import SymmetricPairClassifier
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

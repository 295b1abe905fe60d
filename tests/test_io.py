import json
import os
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from helpers import E, P, all_outputs, assert_close, id_data, output, quick
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from skorch.callbacks import EpochTimer

from sklearn_pairhead import SymmetricPairClassifier, io
from sklearn_pairhead.model_selection import ItemKFold

SAVED = Path(__file__).parent / "data"


@pytest.fixture
def path(tmp_path):
    io.save(quick(SymmetricPairClassifier, items=E).fit(P, P[:, 0] % 2), tmp_path / "model")
    return tmp_path / "model"


def test_a_loaded_model_is_the_same_and_trains_on_the_same(cls, tmp_path):
    ids, y = id_data(cls)
    model = quick(cls, items=E).fit(ids, y).partial_fit(ids, y)
    io.save(model, tmp_path / "model")
    loaded = io.load(tmp_path / "model")
    assert type(loaded) is cls
    assert loaded.history_ == model.history_
    np.testing.assert_equal(loaded.get_params(), model.get_params())
    np.testing.assert_equal(*(all_outputs(m.partial_fit(ids, y), ids) for m in (loaded, model)))


def test_labels_frames_and_splitters_are_stored(tmp_path):
    table = pd.DataFrame(E, index=list("abcdefghijkl"))
    X = pd.DataFrame(table.index.to_numpy()[P], columns=["left", "right"])
    y = pd.Series(["x", "y", "z"] * 22)
    options = {"validation_cv": ItemKFold(2), "class_weight": {"x": np.float32(2)}}
    model = quick(SymmetricPairClassifier, items=(table, table), **options)
    io.save(model.set_params(random_state=np.random.RandomState(0)).fit(X, y), tmp_path / "model")
    loaded = io.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    assert loaded.feature_names_in_.tolist() == ["left", "right"]
    np.testing.assert_array_equal(*(output(clone(m).fit(X, y), X) for m in (loaded, model)))


def test_a_file_in_format_1_gives_its_recorded_output():
    _, X, expected = joblib.load(SAVED / "format_1.joblib")[0]
    assert_close(output(io.load(SAVED / "format_1.safetensors"), X), expected, 1e-6)


@pytest.mark.parametrize("length", [0, 5, 200, -1])
def test_a_truncated_file(path, length):
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(ValueError, match="truncated"):
        io.load(path)


def test_foreign_files(path):
    joblib.dump(io.load(path), path)
    with pytest.raises(ValueError, match="not a safetensors file"):
        io.load(path)
    safetensors.numpy.save_file({"weight": E}, path)
    with pytest.raises(ValueError, match="not a sklearn_pairhead model"):
        io.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format 2, which is newer"),
        ({"estimator": "Pipeline"}, "damaged.*Pipeline"),
        ({"weights": []}, "damaged.*Missing"),
        ({"attributes": {"items": {"unknown_kind": 1}}}, "damaged.*unknown_kind"),
    ],
)
def test_a_changed_header(path, change, message):
    with safetensors.safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()["sklearn_pairhead"]) | change
    arrays = safetensors.numpy.load(path.read_bytes())
    path.write_bytes(safetensors.numpy.save(arrays, {"sklearn_pairhead": json.dumps(header)}))
    with pytest.raises(ValueError, match=message):
        io.load(path)


def test_a_failed_save_names_the_cause_and_keeps_the_old_file(path, monkeypatch):
    model, before = io.load(path), path.read_bytes()
    with pytest.raises(NotFittedError):
        io.save(clone(model), path)
    with pytest.raises(ValueError, match="got Pipeline"):
        io.save(make_pipeline(model), path)
    with pytest.raises(ValueError, match="callbacks holds a EpochTimer"):
        io.save(model.set_params(callbacks=[EpochTimer()]), path)

    def disk_full(_):
        raise OSError("no space")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        io.save(model.set_params(callbacks=None, verbose=1), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_file_in_format_1_with_frames_gives_its_recorded_output():
    X, expected = joblib.load(SAVED / "format_1_parts.joblib")["frames"]
    model = io.load(SAVED / "format_1_frames.safetensors")
    assert model.items[0] is model.items[1]
    assert model.random_state.get_state()[0] == "MT19937"
    assert_close(output(model, X), expected, 1e-6)


def test_labels_do_not_fill_the_header(tmp_path):
    table = pd.DataFrame(E, index=[f"label {number}" for number in range(12)])
    model = quick(SymmetricPairClassifier).fit(E[P], P[:, 0] % 2).set_params(items=table)
    io.save(model, tmp_path / "model")
    with safetensors.safe_open(tmp_path / "model", framework="numpy") as file:
        assert "label 1" not in file.metadata()["sklearn_pairhead"]
    pd.testing.assert_frame_equal(io.load(tmp_path / "model").items, table)

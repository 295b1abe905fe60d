"""On a real cluster of two worker processes, bound to the loopback address."""

import os
import pickle

import dask.array as da
import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from helpers import E, all_outputs, assert_close, data, id_data, output, quick
from sklearn.model_selection import GridSearchCV

from sklearn_pairhead import SymmetricPairClassifier, SymmetricPairRegressor, io
from sklearn_pairhead.distributed import share_items

IDS, y = id_data(SymmetricPairClassifier)
TABLE = np.r_[E, np.random.default_rng(0).normal(size=(50_000, 4))]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, scheduler_kwargs=scheduler, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
        client.as_current(),
    ):
        yield client


def search(items, scoring="neg_log_loss"):
    model = quick(SymmetricPairClassifier, items=items)
    return GridSearchCV(model, {"n_experts": [1, 2, 3]}, cv=2, scoring=scoring, error_score="raise")


def test_a_search_sends_only_the_tables_name_and_saves_whole(client, tmp_path):
    with share_items(TABLE, client) as items, joblib.parallel_config(backend="dask", n_jobs=2):
        remote = search(items)
        task = pickle.dumps(remote)
        remote.fit(IDS, y)
    assert len(task) < TABLE.nbytes / 100
    serial = search(TABLE).fit(IDS, y)
    assert_close(remote.cv_results_["mean_test_score"], serial.cv_results_["mean_test_score"])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(remote)).best_estimator_.items, TABLE)
    io.save(remote.best_estimator_, tmp_path / "model")
    assert_close(output(io.load(tmp_path / "model"), IDS), output(serial, IDS))
    with pytest.raises(ValueError, match="inside share_items"):
        pickle.loads(task).estimator.fit(IDS, y)


def test_dask_arrays_are_mapped_on_the_workers(client):
    X, y = data(SymmetricPairClassifier)
    model = quick(SymmetricPairClassifier).fit(X, y)
    lazy = model.predict_proba(da.from_array(X, chunks=(25, 1, 3)))
    assert_close(client.compute(lazy).result(), model.predict_proba(X), 1e-9)


def test_a_search_survives_a_lost_worker(client, tmp_path):
    marker, home = tmp_path / "lost", os.getpid()

    def lose_a_worker_once(model, X, y):
        if os.getpid() != home and model.n_experts == 2 and not marker.exists():
            marker.touch()
            os._exit(1)
        return model.predict_proba(X)[np.arange(len(y)), y].mean()

    with share_items(TABLE, client) as items, joblib.parallel_config(backend="dask", n_jobs=2):
        remote = search(items, lose_a_worker_once).fit(IDS, y)
    serial = search(TABLE, lose_a_worker_once).fit(IDS, y)
    assert marker.exists()
    assert_close(remote.cv_results_["mean_test_score"], serial.cv_results_["mean_test_score"])


@pytest.mark.parametrize("items", [E, None])
def test_every_method_is_lazy_and_equals_the_serial_one(cls, items):
    ids, y = id_data(cls)
    X = ids if items is E else E[ids].astype(np.float32)
    model = quick(cls, items=items).fit(X, y)
    lazy = all_outputs(model, da.from_array(X, chunks=((25, 0, 35), *[1] * (X.ndim - 1))))
    for name, expected in all_outputs(model, X).items():
        assert (lazy[name].shape, lazy[name].dtype) == (expected.shape, expected.dtype)
        assert_close(lazy[name].compute(scheduler="threads"), expected)


def test_partial_fit_takes_one_block_at_a_time(client):
    X, y = data(SymmetricPairRegressor)
    lazy = quick(SymmetricPairRegressor).partial_fit(da.from_array(X, 20), da.from_array(y, 25))
    serial = quick(SymmetricPairRegressor)
    for block in np.split(np.arange(60), 3):
        serial.partial_fit(X[block], y[block])
    np.testing.assert_array_equal(lazy.predict(X), serial.predict(X))

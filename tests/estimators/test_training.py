"""Seeds, weights, early stopping, continued training and callbacks."""

import pickle
import random

import numpy as np
import pytest
import torch
from helpers import E, P, Spy, assert_close, data, output, quick, target
from joblib import Parallel, delayed
from sklearn.base import is_classifier
from sklearn.model_selection import KFold, ShuffleSplit
from skorch import NeuralNet, callbacks

from sklearn_pairhead import (
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
)
from sklearn_pairhead.model_selection import ItemKFold, PairKFold

X, y = data(SymmetricPairClassifier)


def global_states():
    numpy_state = np.random.get_state()  # noqa: NPY002
    return (
        torch.get_rng_state().tolist(),
        numpy_state[1].tolist(),
        numpy_state[2],
        random.getstate(),
    )


def test_a_seed_fixes_the_fit_and_global_generators_are_left_alone(cls):
    X, y = data(cls)
    before = global_states()
    first = pickle.loads(pickle.dumps(quick(cls).fit(X, y)))
    assert global_states() == before
    torch.manual_seed(123)
    np.testing.assert_array_equal(output(quick(cls).fit(X, y), X), output(first, X))
    other = quick(cls, random_state=1).fit(X, y)
    assert other.history_ != first.history_


def test_fits_in_threads_are_reproducible():
    fits = Parallel(4, backend="threading")(
        delayed(quick(SymmetricPairClassifier).fit)(X, y) for _ in range(4)
    )
    for model in fits:
        assert_close(output(model, X), output(quick(SymmetricPairClassifier).fit(X, y), X), 1e-6)


def test_the_callers_torch_modes_do_not_leak_in(cls):
    X, y = data(cls)
    expected = output(quick(cls).fit(X, y), X)
    torch.set_default_dtype(torch.float64)
    try:
        with torch.inference_mode(), torch.autocast("cpu"):
            np.testing.assert_array_equal(output(quick(cls).fit(X, y), X), expected)
    finally:
        torch.set_default_dtype(torch.float32)


def test_a_second_fit_starts_afresh_and_set_params_changes_no_prediction(cls):
    X, y = data(cls, width=6)
    model = quick(cls).fit(*data(cls)).fit(X, y)
    expected = output(quick(cls).fit(X, y), X)
    np.testing.assert_array_equal(output(model, X), expected)
    model.set_params(n_components=9, encoder_dim=None, standardize=False, code_dim=2)
    np.testing.assert_array_equal(output(model, X), expected)


def test_weights_of_one_and_of_zero(cls):
    X, y = data(cls)
    weights = np.ones(60)
    np.testing.assert_array_equal(
        output(quick(cls).fit(X, y, weights), X), output(quick(cls).fit(X, y), X)
    )
    weights[:10] = 0
    relabelled = np.where(weights == 0, 7, y)
    masked = output(quick(cls).fit(X, y, weights), X)
    np.testing.assert_array_equal(output(quick(cls).fit(X, relabelled, weights), X), masked)
    assert_close(output(quick(cls).fit(X[10:], y[10:]), X), masked)


def test_weights_equal_repeated_rows_at_full_batch(cls):
    X, y = data(cls)
    counts = np.random.default_rng(0).integers(4, size=60)
    model = quick(cls, batch_size=1000, dropout=0, early_stopping=False, max_epochs=5)
    weighted = output(model.fit(X, y, counts), X)
    assert_close(output(model.fit(X.repeat(counts, 0), y.repeat(counts)), X), weighted, 1e-3)
    assert_close(model.score(X, y, counts), model.score(X.repeat(counts, 0), y.repeat(counts)))


@pytest.mark.parametrize("class_weight", ["balanced", {1: 5}])
def test_class_weight_is_a_sample_weight(class_weight):
    rare = (np.arange(60) < 10).astype(int)
    by_class = quick(SymmetricPairClassifier, class_weight=class_weight).fit(X, rare)
    by_row = quick(SymmetricPairClassifier).fit(X, rare, 1 + 4 * rare)
    assert_close(output(by_class, X), output(by_row, X))


def sides(X, y, weights=None, **parameters):
    seen = []
    spy = Spy(lambda net, train, valid: seen.append((train.index, valid.index)))
    quick(SymmetricPairClassifier, callbacks=[spy], **parameters).fit(X, y, weights)
    return seen[0]


@pytest.mark.parametrize("cv", [None, PairKFold(), KFold(), ShuffleSplit(random_state=0)])
@pytest.mark.parametrize("items", [E, None])
def test_early_stopping_keeps_reversals_together(cv, items):
    pairs = np.r_[P, P[:, ::-1], P[:9]]
    y = target(SymmetricPairClassifier, E[pairs])
    train, valid = sides(pairs if items is E else E[pairs], y, items=items, validation_cv=cv)
    assert len(train) > len(valid) > 0
    assert len(train) + len(valid) == len(pairs)
    assert not set(map(frozenset, pairs[train])) & set(map(frozenset, pairs[valid]))


def test_early_stopping_can_hold_out_items():
    X = np.c_[E[P].reshape(66, 8), np.arange(66)]
    weights = np.arange(66) % 5
    train, valid = sides(X, P[:, 0] % 2, weights, extra_dim=1, validation_cv=ItemKFold(3))
    assert not set(P[train].flat) & set(P[valid].flat)
    assert weights[np.r_[train, valid]].all()


def test_a_rare_class_is_never_held_out_whole():
    labels = np.r_[np.arange(2, 12), y[10:]]
    train, _ = sides(X, labels, validation_fraction=0.5)
    assert set(labels[train]) == set(labels)


def test_early_stopping_keeps_the_best_epoch():
    X, y = data(SymmetricPairRegressor, n=200)
    y = X[:, :, 0].sum(axis=1) + np.random.default_rng(1).normal(size=200)
    seen = []
    spy = Spy(lambda net, train, valid: seen.append(valid.index))
    options = {"max_epochs": 300, "n_iter_no_change": 3, "learning_rate": 0.02, "dropout": 0}
    model = quick(SymmetricPairTransformer, callbacks=[spy], **options).fit(X, y)
    losses = [record["valid_loss"] for record in model.history_]
    assert 0 < model.best_epoch_ == np.argmin(losses) + 1 < model.n_iter_ <= model.best_epoch_ + 3
    assert_close(-model.score(X[seen[0]], y[seen[0]]), min(losses))


def test_warm_start_continues(cls):
    X, y = data(cls)
    model = quick(cls, warm_start=True, early_stopping=False, learning_rate=0.02, dropout=0)
    first = output(model.fit(X, y), X)
    # With no step to speak of, the second fit must end where the first did.
    assert_close(output(model.set_params(learning_rate=1e-12).fit(X, y), X), first)
    model.set_params(learning_rate=0.002).fit(X, y)
    assert [record["epoch"] for record in model.history_] == [1, 2, 3, 4, 5, 6]
    losses = [record["train_loss"] for record in model.history_]
    assert losses[5] < losses[3] < losses[0]
    with pytest.raises(ValueError, match="n_components was 5 and is now 6"):
        model.set_params(n_components=6).fit(X, y)


def test_partial_fit_equals_fit_at_full_batch_even_through_pickles(cls):
    X, y = data(cls)
    options = {"batch_size": 60, "dropout": 0, "early_stopping": False, "learning_rate": 0.01}
    model = quick(cls, **options)
    for _ in range(6):
        model.partial_fit(X, y, classes=[0, 1] if is_classifier(model) else None)
        model = pickle.loads(pickle.dumps(model))
    assert model.n_iter_ == 6
    assert_close(output(model, X), output(quick(cls, max_epochs=6, **options).fit(X, y), X), 1e-3)


def test_partial_fit_and_its_classes():
    model = quick(SymmetricPairClassifier)
    with pytest.raises(ValueError, match="classes must be passed"):
        model.partial_fit(X, y)
    model.partial_fit(X, y * 0, classes=[2, 1, 0]).partial_fit(X[:1], [2])
    assert model.predict_proba(X).shape == (60, 3)
    with pytest.raises(ValueError, match="label 3"):
        model.partial_fit(X[:1], [3])


def test_skorchs_callbacks_work_and_the_users_copies_are_untouched(tmp_path):
    nets = []
    given = [
        Spy(lambda net, *_: nets.append(net)),
        callbacks.EpochTimer,
        ("auc", callbacks.EpochScoring("roc_auc", lower_is_better=False, name="auc")),
        callbacks.EpochScoring("accuracy", name="cached"),
        callbacks.EpochScoring("accuracy", name="uncached", use_caching=False),
        callbacks.BatchScoring("accuracy", name="batchwise"),
        callbacks.LRScheduler("StepLR", step_size=1, gamma=0.5),
        callbacks.GradientNormClipping(1.0),
        callbacks.Checkpoint(dirname=str(tmp_path), monitor=None),
    ]
    model = quick(SymmetricPairClassifier, callbacks=given, validation_fraction=0.4).fit(X, y)
    last = model.history_[-1]
    assert isinstance(nets[0], NeuralNet)
    assert last["cached"] == last["uncached"] == last["batchwise"]
    assert 0 <= last["auc"] <= 1
    assert last["event_lr"] == model.learning_rate / 2
    assert (tmp_path / "params.pt").exists()
    assert not hasattr(given[3], "best_score_")


def test_skorchs_early_stopping_is_no_interrupt():
    stop = callbacks.EarlyStopping(patience=2, threshold=0.99, load_best=True)
    assert quick(SymmetricPairClassifier, max_epochs=9, callbacks=[stop]).fit(X, y).n_iter_ == 3


def test_frozen_weights_stay():
    model = quick(SymmetricPairClassifier).partial_fit(X, y, classes=[0, 1])
    gate, experts = model.head_.gate.weight.clone(), model.head_.experts.weight.clone()
    model.set_params(callbacks=[callbacks.Freezer("head.gate*")], warm_start=True)
    model.set_params(early_stopping=False).fit(X, y)
    assert torch.equal(model.head_.gate.weight, gate)
    assert not torch.equal(model.head_.experts.weight, experts)


def test_silent_unless_verbose(capsys):
    quick(SymmetricPairClassifier).fit(X, y)
    assert capsys.readouterr() == ("", "")
    quick(SymmetricPairClassifier, verbose=1).fit(X, y)
    shown = capsys.readouterr().err
    assert "2/2" in shown
    assert "valid_loss" in shown

"""Bad input gets an error that names the cause, before any training."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import E, Spy, assert_close, data, id_data, interrupt, output, quick
from sklearn.exceptions import NotFittedError

from sklearn_pairhead import (
    BiaffineClassifier,
    BiaffineRegressor,
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
    TriaffineRegressor,
)

X, y = data(SymmetricPairClassifier)
IDS, _ = id_data(SymmetricPairClassifier)
NAMED = pd.DataFrame(E, index=list("abcdefghijkl"))
LETTERS = NAMED.index.to_numpy()[IDS]


def changed(array, index, value, dtype=None):
    array = array.astype(dtype or array.dtype)
    array[index] = value
    return array


def refuses(message, X=X, y=y, cls=SymmetricPairClassifier, weights=None, **parameters):
    def trained(*_):
        pytest.fail("training started")

    model = quick(cls, **{"callbacks": [Spy(trained)]} | parameters)
    with pytest.raises(ValueError, match=message):
        model.fit(X, y, sample_weight=weights)
    with pytest.raises(NotFittedError):
        output(model, X)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (changed(X, (7, 1, 2), np.nan), "NaN in row 7"),
        (changed(X, (7, 0, 2), -np.inf), "infinity in row 7"),
        (changed(X, (7, 0, 2), 1e200), r"1e\+200 in row 7"),
        (np.ma.masked_array(X, changed(X * 0, 7, 1)), "NaN in row 7"),
        (X[:, 0, 0], r"shape \(60,\)"),
        (X[:, [0, 1, 1]], r"\(60, 3, 4\).*\(n, 2, code_dim\)"),
        ((X[:, 0], X[:, 1]), r"axis=1"),
        (X[:0], "0 sample"),
        (LETTERS, "`items`"),
        (X.reshape(60, 8)[:, :7], "code_dim.*extra_dim"),
    ],
)
def test_bad_codes_in_fit_and_in_predict(bad, message):
    refuses(message, bad)
    with pytest.raises(ValueError, match=message):
        quick(SymmetricPairClassifier).fit(X, y).predict(bad)


def test_a_wrong_width(cls):
    X, y = data(cls)
    refuses("width 4.*code_dim=3", X, y, cls, code_dim=3)
    refuses("0 extra columns.*extra_dim=2", X, y, cls, extra_dim=2)
    with pytest.raises(ValueError, match=r"width 3.*code_dim=4"):
        output(quick(cls).fit(X, y), X[..., :3])


@pytest.mark.parametrize(
    ("ids", "items", "message"),
    [
        (changed(IDS, (5, 1), 12), E, "id 12 in row 5, slot 1"),
        (changed(IDS, (5, 1), -1), E, "id -1 in row 5"),
        (changed(IDS, (5, 1), 0.5, float), E, "id 0.5 in row 5"),
        (changed(IDS, (5, 1), np.nan, float), E, "missing id.*row 5"),
        (changed(IDS, (5, 1), 2**24, np.float32), E, "float32"),
        (changed(LETTERS, (5, 0), "zz"), NAMED, "id 'zz' in row 5, slot 0"),
        (changed(LETTERS, (5, 0), " a"), NAMED, "' a'.*spaces"),
        (pd.DataFrame(changed(LETTERS, (5, 0), None)).astype("string"), NAMED, "missing id.*row 5"),
        (pl.DataFrame(changed(LETTERS, (5, 0), None).T.tolist()), NAMED, "missing id.*row 5"),
        (LETTERS, E, "row numbers"),
        (LETTERS, NAMED.reset_index(), "set_index"),
        (LETTERS, pd.concat([NAMED, NAMED]), "repeats the id 'a'"),
        (IDS, changed(E, 3, np.nan), "items contains NaN in row 3"),
        (IDS, E[:, 0], r"shape \(12,\)"),
        (IDS, (E, E + 1), "Biaffine"),
        (IDS, (E, E, E), "3 tables"),
        (np.c_[IDS, changed(X[:, 0], 9, np.nan)], E, "NaN in row 9"),
    ],
)
def test_bad_ids_and_tables(ids, items, message):
    refuses(message, ids, items=items)


def test_errors_name_the_slot():
    refuses("slot 2 is missing", X, cls=TriaffineRegressor)
    refuses("slot 2 is missing", IDS, cls=TriaffineRegressor, items=E)
    refuses(r"slot 1.*items\[1\]", IDS, cls=BiaffineRegressor, items=(E, E[:3]))


def test_huge_weights_are_refused_at_once():
    wide = np.ones((60, 3, 768), np.float32)
    refuses(
        "encoder_dim.*decompose", wide, cls=TriaffineRegressor, encoder_dim=None, n_components=1
    )
    model = quick(TriaffineRegressor, encoder_dim=None, decompose=True).fit(wide, y)
    assert model.predict(wide).shape == (60,)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (None, "requires y"),
        (y[:59], r"\(59,\).*60 rows"),
        (changed(y, 4, np.nan, float), "missing value.*row 4"),
        (["a", "b", "a", "b", np.nan] * 12, "missing value.*row 4"),
        (pd.Series(["a", "b", "a", "b", None] * 12, dtype="string"), "missing value.*row 4"),
        (["a", "b", "a "] * 20, "spaces"),
        (["a", 1] * 30, "all strings or all numbers"),
        (X[:, 0, 0], "continuous"),
        (y * 0, "one class"),
        (np.c_[y, 2 * y], "only 0 and 1"),
    ],
)
def test_bad_labels(bad, message):
    refuses(message, y=bad)


def test_targets_that_do_not_suit_the_loss():
    refuses("numbers", y=["a", "b"] * 30, cls=SymmetricPairRegressor)
    refuses("negative", y=X[:, 0], cls=SymmetricPairTransformer, loss="multinomial")
    refuses("two or more columns", cls=SymmetricPairTransformer, loss="multinomial")
    refuses("requires y", y=None, cls=SymmetricPairTransformer, loss="log_loss")


@pytest.mark.parametrize("weights", [np.ones(59), -np.ones(60), np.zeros(60), np.full(60, np.nan)])
def test_bad_weights(weights):
    refuses("sample_weight", weights=weights)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_experts", 0),
        ("n_components", 2.5),
        ("derived_features", "cosine"),
        ("derived_features", ("angle",)),
        ("code_dim", 0),
        ("extra_dim", -1),
        ("standardize", "yes"),
        ("encoder_dim", 0),
        ("dropout", 1),
        ("loss", "squared_error"),
        ("class_weight", "even"),
        ("class_weight", {5: 1}),
        ("max_epochs", 0),
        ("batch_size", "large"),
        ("learning_rate", 0),
        ("weight_decay", float("nan")),
        ("validation_fraction", 1),
        ("validation_cv", "items"),
        ("callbacks", [print]),
        ("device", "gpu"),
        ("device", "cuda:99"),
        ("random_state", "seed"),
        ("verbose", -1),
    ],
)
def test_invalid_parameters(name, value):
    refuses(name, **{name: value})


def test_invalid_affine_parameters():
    refuses("scale", cls=BiaffineClassifier, scale=-1)
    refuses("decompose", cls=BiaffineClassifier, decompose="no")


@pytest.mark.parametrize("method", ["fit", "warm fit", "partial_fit"])
@pytest.mark.parametrize(
    ("trouble", "error", "message"),
    [
        ({"learning_rate": 1e9}, ValueError, "diverged.*learning_rate"),
        ({"callbacks": [Spy(interrupt)]}, KeyboardInterrupt, None),
    ],
)
def test_a_failed_fit_leaves_the_estimator_as_it_was(cls, method, trouble, error, message):
    X, y = data(cls)
    model = quick(cls).fit(X, y).partial_fit(X, y)
    before, history = output(model, X), list(model.history_)
    model.set_params(warm_start=method == "warm fit", **trouble)
    with pytest.raises(error, match=message):
        getattr(model, method.split()[-1])(X + 1, y)
    np.testing.assert_array_equal(output(model, X), before)
    assert model.history_ == history


def test_overflow_in_predict_is_an_error():
    with pytest.raises(ValueError, match="row 3 overflowed"):
        quick(SymmetricPairRegressor).fit(X, y).predict(changed(X, 3, 1e30, np.float32))


def test_a_directed_target_is_pointed_to_the_biaffine_head():
    both = np.concatenate([X, X[:, ::-1]])
    with pytest.warns(UserWarning, match="60 of the 60.*swapped.*BiaffineClassifier"):
        quick(SymmetricPairClassifier).fit(both, both[:, 0, 0] > both[:, 1, 0])
    with pytest.warns(UserWarning, match="BiaffineRegressor"):
        quick(SymmetricPairRegressor).fit(both, both[:, 0, 0] - both[:, 1, 0])
    agreeing = quick(SymmetricPairClassifier).fit(both, np.r_[y, y])
    assert_close(*np.split(agreeing.predict_proba(both), 2))

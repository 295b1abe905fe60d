"""Input as users hold it gives the result of clean input."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch
from helpers import SYMMETRIC, E, all_outputs, assert_close, data, id_data, n_slots, output, quick
from sklearn.base import clone

from sklearn_pairhead import (
    BiaffineRegressor,
    SymmetricPairClassifier,
    SymmetricPairTransformer,
    TriaffineRegressor,
)

NAMES = np.array([f"item {i}" for i in range(len(E))])


def flat(X):
    return X.reshape(len(X), -1)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


HOLDERS = {
    "float16": lambda X: X.astype(np.float16),
    "float32": lambda X: X.astype(np.float32),
    "longdouble": lambda X: X.astype(np.longdouble),
    "int8": lambda X: X.astype(np.int8),
    "int64": lambda X: X.astype(np.int64),
    "object": lambda X: X.astype(object),
    "big-endian": lambda X: X.astype(">f8"),
    "fortran": np.asfortranarray,
    "negative strides": lambda X: X[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "read-only": read_only,
    "lists": lambda X: X.tolist(),
    "tensor": lambda X: torch.tensor(X, requires_grad=True),
    "bfloat16": lambda X: torch.tensor(X).bfloat16(),
    "flat": flat,
    "pandas": lambda X: pd.DataFrame(flat(X)),
    "nullable pandas": lambda X: pd.DataFrame(flat(X)).convert_dtypes(),
    "polars": lambda X: pl.DataFrame(flat(X)),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_any_holder_gives_the_clean_result(hold):
    X, y = data(SymmetricPairClassifier)
    X = (3 * X).round()
    held = hold(X)
    model = quick(SymmetricPairClassifier).fit(held, y)
    assert_close(output(model, held), output(quick(SymmetricPairClassifier).fit(X, y), X))
    assert_close(output(model, held[:1]), output(model, X[:1]))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("encoder_dim", [8, None])
def test_the_callers_arrays_are_not_changed(cls, standardize, encoder_dim):
    X, y = data(cls)
    X = np.c_[flat(X), X[:, 0, 0]].astype(np.float32)
    arrays = X, y, np.arange(len(y), dtype=float)
    copies = [array.copy() for array in arrays]
    model = quick(cls, extra_dim=1, standardize=standardize, encoder_dim=encoder_dim).fit(*arrays)
    all_outputs(model, X)
    model.score(*arrays)
    np.testing.assert_equal(list(arrays), copies)


def test_the_three_forms_train_and_predict_alike(cls):
    ids, y = id_data(cls)
    expected = output(quick(cls).fit(E[ids], y), E[ids])
    for X, items in [(E[ids], None), (flat(E[ids]), None), (ids, E)]:
        model = quick(cls, items=items).fit(X, y)
        assert_close(output(model, E[ids]), expected)
        assert_close(output(model.set_params(items=None), flat(E[ids])), expected)
        assert_close(output(model.set_params(items=E), ids), expected)


def test_extra_columns_follow_codes_or_ids(cls):
    ids, y = id_data(cls)
    extra = np.random.default_rng(0).normal(size=(len(y), 3))
    X = np.c_[flat(E[ids]), extra]
    expected = output(quick(cls, extra_dim=3).fit(X, y), X)
    assert_close(output(quick(cls, code_dim=4).fit(X, y), X), expected)
    table = pd.DataFrame(E, index=NAMES)
    as_lists = [[*a, *b] for a, b in zip(NAMES[ids].tolist(), extra.tolist())]
    for X, items in [(np.c_[ids, extra], E), (as_lists, table), (pd.DataFrame(as_lists), table)]:
        assert_close(output(quick(cls, items=items).fit(X, y), X), expected)


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        pl.read_csv,
        lambda file: pd.read_csv(file, dtype="category"),
        lambda file: pd.read_csv(file, dtype="string"),
        lambda file: pl.read_csv(file).cast(pl.Categorical),
    ],
)
def test_string_ids_and_labels_from_a_csv(read):
    ids, y = id_data(SymmetricPairClassifier)
    lines = [f"{a},{b},{['no', 'yes'][label]}" for (a, b), label in zip(NAMES[ids], y)]
    frame = read(io.BytesIO("\n".join(["a,b,y", *lines]).encode()))
    model = quick(SymmetricPairClassifier, items=pd.DataFrame(E, index=NAMES)[::-1])
    model.fit(frame[["a", "b"]], frame["y"])
    clean = quick(SymmetricPairClassifier, items=E).fit(ids, y)
    assert_close(output(model, frame[["a", "b"]]), output(clean, ids))
    assert model.classes_.tolist() == ["no", "yes"]
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize(
    "hold",
    [
        lambda ids: ids.astype(float),
        lambda ids: ids.astype(np.uint8),
        lambda ids: ids.astype(">i4"),
        lambda ids: pd.DataFrame(ids).astype("Int64"),
        lambda ids: pd.DataFrame(ids).astype("category"),
        lambda ids: pl.DataFrame(ids),
        torch.tensor,
    ],
)
@pytest.mark.parametrize(
    "items", [E, pd.DataFrame(E), pl.DataFrame(E), torch.tensor(E), E.tolist()]
)
def test_numeric_ids_and_tables_in_any_holder(hold, items):
    ids, y = id_data(SymmetricPairClassifier)
    model = quick(SymmetricPairClassifier, items=items).fit(hold(ids), y)
    assert_close(output(model, hold(ids)), output(clone(model).fit(E[ids], y), E[ids]))


@pytest.mark.parametrize(
    "labels", [["no", "yes"], [-1, 1], [3, 7], [False, True], np.int32([0, 1]), [0.0, 1.0]]
)
def test_labels_of_any_type(labels):
    X, y = data(SymmetricPairClassifier)
    labels = np.array(labels)
    expected = quick(SymmetricPairClassifier).fit(X, y).predict(X)
    model = quick(SymmetricPairClassifier).fit(X, labels[y].tolist())
    np.testing.assert_array_equal(model.classes_, labels)
    np.testing.assert_array_equal(model.predict(X), labels[expected])
    assert quick(SymmetricPairTransformer).fit(X, labels[y]).loss_ == "log_loss"


@pytest.mark.parametrize("cls", [BiaffineRegressor, TriaffineRegressor])
@pytest.mark.parametrize("encoder_dim", [8, None])
def test_one_table_or_width_for_each_slot(cls, encoder_dim):
    ids, y = id_data(cls)
    tables = (*[E] * (n_slots(cls) - 1), np.c_[E, E[::-1]])
    X = np.hstack([table[column] for table, column in zip(tables, ids.T)])
    by_ids = quick(cls, items=tables, encoder_dim=encoder_dim).fit(ids, y)
    widths = tuple(table.shape[1] for table in tables)
    by_codes = quick(cls, code_dim=widths, encoder_dim=encoder_dim).fit(X, y)
    assert_close(by_ids.predict(ids), by_codes.predict(X))


def test_clone_shares_the_table_and_a_fitted_model_takes_another(cls):
    ids, y = id_data(cls)
    model = quick(cls, items=E).fit(ids, y)
    assert clone(model).items is E
    assert_close(output(model.set_params(items=-E), ids), output(model, -E[ids]))


def test_unused_items_are_not_touched(cls):
    table = np.full((100_000, 4), np.nan)
    table[-len(E) :] = E
    ids, y = id_data(cls)
    ids += len(table) - len(E)
    model = quick(cls, items=table).fit(ids, y)
    assert_close(output(model, ids[:3]), output(model, table[ids[:3]]))


@pytest.mark.parametrize("cls", SYMMETRIC)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "options", [{}, {"encoder_dim": 128}, {"encoder_dim": None}, {"standardize": False}]
)
@pytest.mark.parametrize("form", ["stacked", "flat", "few ids", "many ids"])
def test_swapping_items_gives_the_same_bits(cls, dtype, options, form):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(20 if form == "few ids" else 5000, 37)).astype(dtype)
    ids = np.sort(rng.choice(len(table), size=(67, 2), replace=form == "few ids"))
    swapped = np.where(rng.random((67, 1)) < 0.7, ids[:, ::-1], ids)
    extra = rng.normal(size=(67, 1)).astype(dtype)
    if form == "stacked":
        X, X_swapped = table[ids], table[swapped]
    elif form == "flat":
        X, X_swapped = (np.c_[flat(table[pairs]), extra] for pairs in (ids, swapped))
    else:
        X, X_swapped = np.c_[ids, extra], np.c_[swapped, extra]
    y = rng.integers(3, size=67)
    model = quick(cls, code_dim=37, items=table if "ids" in form else None, **options).fit(X, y)
    np.testing.assert_equal(all_outputs(model, X), all_outputs(model, X_swapped))
    assert model.score(X, y) == model.score(X_swapped, y)

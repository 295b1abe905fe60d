"""Tables as pandas and polars read them from untidy files."""

from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import E, P, output, quick

from sklearn_pairhead import SymmetricPairClassifier, SymmetricPairTransformer
from sklearn_pairhead.model_selection import ItemKFold, PairKFold, sample_negatives
from sklearn_pairhead.ranking import top_k

TABLE = pd.DataFrame(E, index=list("abcdefghijkl"), columns=list("wxyz"))
PAIRS = pd.DataFrame(TABLE.index.to_numpy()[P], columns=["left", "right"])
LABELS = pd.Series(["yes", "no"] * 33, name="label")


@pytest.fixture(params=[pd, pl], ids=["pandas", "polars"])
def reread(request):
    return lambda frame: request.param.read_csv(StringIO(frame.to_csv(index=False)))


@pytest.fixture(scope="module")
def model():
    return quick(SymmetricPairClassifier, items=TABLE).fit(PAIRS, LABELS)


def test_clean_files_give_the_clean_result(reread, model):
    rows = reread(PAIRS.assign(label=LABELS))
    X, y = rows[["left", "right"]], rows["label"]
    again = quick(SymmetricPairClassifier, items=TABLE).fit(X, y)
    np.testing.assert_array_equal(output(again, X), output(model, PAIRS))
    assert again.score(X, y) == np.mean(model.predict(PAIRS) == LABELS)


def test_numeric_ids_left_among_the_codes(reread):
    table = reread(TABLE.assign(number=np.arange(12)[::-1]))
    with pytest.warns(UserWarning, match="column 'number'.*set_index"):
        quick(SymmetricPairClassifier, items=table).fit(P, LABELS)
    quick(SymmetricPairClassifier, items=reread(TABLE.assign(flag=[0, 1] * 6))).fit(P, LABELS)


@pytest.mark.parametrize(
    ("cell", "message"), [("?", r"column 'y' has '\?' in row 3"), (None, "NaN in row 3, column 2")]
)
def test_a_bad_cell_among_the_codes(reread, cell, message):
    table = TABLE.astype(object)
    table.loc["d", "y"] = cell
    with pytest.raises(ValueError, match=message):
        quick(SymmetricPairClassifier, items=reread(table)).fit(P, LABELS)


def test_columns_in_another_order(reread, model):
    with pytest.raises(ValueError, match=r"X has \['right', 'left'\]; fit had \['left', 'right'\]"):
        model.predict(reread(PAIRS.iloc[:, ::-1]))
    with pytest.raises(ValueError, match="B has its columns in another order"):
        top_k(model, TABLE, reread(TABLE.iloc[:, ::-1]), k=1)
    other = quick(SymmetricPairClassifier, items=reread(TABLE)).fit(P, LABELS)
    with pytest.raises(ValueError, match="items has its columns in another order"):
        other.set_params(items=reread(TABLE.iloc[:, ::-1])).predict(P)


def test_stray_spaces_in_ids_cannot_leak(reread):
    spaced = reread(PAIRS.assign(right=" " + PAIRS["right"]))
    for use in (ItemKFold(2).fold_sizes, PairKFold().fold_sizes, lambda X: sample_negatives(X, 1)):
        with pytest.raises(ValueError, match="differ only in surrounding spaces"):
            use(spaced)
    with pytest.raises(ValueError, match="' c' and 'c'"):
        sample_negatives([["a", "b"], ["b", "c"]], 1, exclude=[["a", " c"]])


def test_ids_of_mixed_types_must_be_of_different_kinds():
    mixed = pd.DataFrame({"left": P[:, 0], "right": P[:, 1].astype(str)})
    with pytest.raises(ValueError, match="or in type"):
        ItemKFold(2).fold_sizes(mixed)
    splitter = ItemKFold(2, slots=("drug", "target"))
    assert splitter.fold_sizes(mixed) == splitter.fold_sizes(P)


def test_a_word_among_numeric_targets(reread):
    y = reread(pd.DataFrame({"y": [*np.linspace(0, 1, 65), "unknown"]}))["y"]
    with pytest.raises(ValueError, match=r"numbers as text.*'unknown'"):
        quick(SymmetricPairTransformer).fit(E[P], y)
    assert len(quick(SymmetricPairTransformer, loss="log_loss").fit(E[P], y).classes_) == 66


def test_untidy_labels(reread, model):
    def labels(fourth):
        return reread(PAIRS.assign(label=LABELS.mask(LABELS.index == 3, fourth)))["label"]

    with pytest.raises(ValueError, match="blank label"):
        quick(SymmetricPairClassifier).fit(E[P], labels(" "))
    with pytest.raises(ValueError, match="'no' and ' no'"):
        model.score(PAIRS, labels(" no"))
    with pytest.raises(ValueError, match=r"missing value.*row 3"):
        model.score(PAIRS, labels(None))

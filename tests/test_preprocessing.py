import numpy as np
import pandas as pd
import pytest
from helpers import E, P, assert_close
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from sklearn_pairhead.preprocessing import PerItem

X = E[P]


def test_each_distinct_item_counts_once_and_symmetry_is_kept():
    hub = np.concatenate([X, X[:5].repeat(30, axis=0)])
    step = PerItem(StandardScaler()).fit(hub)
    assert_close(step.transform(X), StandardScaler().fit_transform(E)[P], 1e-12)
    np.testing.assert_array_equal(step.transform(X[:, ::-1]), step.transform(X)[:, ::-1])


def test_flat_frames_keep_their_extra_columns():
    frame = pd.DataFrame(np.c_[X.reshape(66, 8), P[:, 0]], columns=[*"abcdefgh", "distance"])
    step = PerItem(PCA(2), extra_dim=1).set_output(transform="pandas")
    result = step.fit_transform(frame)
    assert result.columns.tolist() == ["item0_0", "item0_1", "item1_0", "item1_1", "distance"]
    assert_close(result, np.c_[PCA(2).fit_transform(E)[P].reshape(66, 4), P[:, 0]])
    with pytest.raises(ValueError, match="same order"):
        step.transform(frame.iloc[:, ::-1])


def test_triples_and_missing_values():
    triples = X[:, [0, 1, 1]]
    triples[0, 0, 0] = np.nan
    result = PerItem(SimpleImputer(strategy="constant", fill_value=9)).fit_transform(triples)
    np.testing.assert_array_equal(result, np.nan_to_num(triples, nan=9))


def test_a_wrong_width_is_refused():
    with pytest.raises(ValueError, match=r"width 3.*code_dim=4"):
        PerItem(StandardScaler()).fit(X).transform(X[..., :3])


def test_flat_triples_are_declared_by_three_widths():
    triples = E[np.c_[P, P[::-1, 0]]]
    result = PerItem(StandardScaler(), code_dim=(4, 4, 4)).fit_transform(triples.reshape(66, 12))
    assert_close(result, PerItem(StandardScaler()).fit_transform(triples).reshape(66, 12))


def test_a_stacked_result_is_flattened_for_a_frame():
    expected = PerItem(PCA(2)).fit_transform(X).reshape(66, 4)
    assert_close(PerItem(PCA(2)).set_output(transform="polars").fit_transform(X), expected)
    with config_context(transform_output="pandas"):
        assert_close(PerItem(PCA(2)).fit_transform(X), expected)

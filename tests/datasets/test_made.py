import numpy as np
import pytest

from sklearn_pairhead.datasets import load_digit_pairs, make_pairs


def test_pairs_are_balanced_rightly_labelled_and_reach_every_item():
    labels = np.array(list("abacabbdccca"))
    pairs, y = make_pairs(labels, 2000, random_state=0)
    np.testing.assert_array_equal(y, labels[pairs[:, 0]] == labels[pairs[:, 1]])
    assert y.mean() == 0.5
    assert len(np.unique(pairs, axis=0)) == 12 * 11
    assert (pairs[:, 0] != pairs[:, 1]).all()


@pytest.mark.parametrize("labels", [[1, 1, 1], [1, 2, 3]])
def test_both_kinds_of_pair_must_exist(labels):
    with pytest.raises(ValueError, match="two classes"):
        make_pairs(labels, 10)


def test_test_digits_are_unseen():
    data = load_digit_pairs(500, 200)
    np.testing.assert_array_equal(data.X_test, data.codes[data.pairs_test])
    np.testing.assert_array_equal(data.y_train, np.equal(*data.labels[data.pairs_train].T))
    assert not set(data.pairs_train.flat) & set(data.pairs_test.flat)

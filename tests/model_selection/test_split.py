import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import E, P, quick
from sklearn.model_selection import cross_val_score

from sklearn_pairhead import SymmetricPairClassifier
from sklearn_pairhead.model_selection import ItemKFold, PairKFold


def graph(seed, n_slots=2):
    """Rows with hubs, repeats, reversals and self-pairs."""
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, 41)
    rows = rng.choice(40, size=(1500, n_slots), p=popularity / popularity.sum())
    loops = np.arange(5)[:, None].repeat(n_slots, axis=1)
    return rng.permutation(np.r_[rows, rows[:50], rows[50:100, ::-1], loops])


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n_slots", [2, 3])
def test_no_pair_is_on_both_sides(seed, n_slots):
    rows = graph(seed, n_slots)
    folds = list(PairKFold(4, shuffle=True, random_state=seed).split(rows))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(rows)))
    for train, test in folds:
        assert len(train) + len(test) == len(rows)
        assert not set(map(tuple, np.sort(rows[train]))) & set(map(tuple, np.sort(rows[test])))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n_slots", [2, 3])
@pytest.mark.parametrize("unseen", ["both", "one"])
def test_the_stated_number_of_items_is_unseen(seed, n_slots, unseen):
    rows = graph(seed, n_slots)
    for train, test in ItemKFold(3, unseen=unseen, shuffle=True, random_state=seed).split(rows):
        n_unseen = (~np.isin(rows[test], rows[train])).sum(axis=1)
        assert set(n_unseen) == {n_slots if unseen == "both" else 1}


@pytest.mark.parametrize(("unseen", "test"), [("both", 6), ("one", 32)])
def test_fold_sizes_of_a_complete_graph(unseen, test):
    sizes = {"train": 28, "test": test, "left_out": 38 - test}
    assert ItemKFold(3, unseen=unseen).fold_sizes(P) == [sizes] * 3


@pytest.mark.parametrize("splitter", [PairKFold, ItemKFold])
def test_every_form_gives_the_same_folds(splitter):
    def folds(X, groups=None, **options):
        return list(splitter(3, shuffle=True, random_state=0, **options).split(X, None, groups))

    flat = np.c_[E[P].reshape(66, 8), np.arange(66)]
    names = pd.DataFrame(np.array(list("zyxabcdefghi"))[P])
    for other in [
        folds(E[P]),
        folds(flat, code_dim=4),
        folds(flat, groups=P),
        folds(names),
        folds(P * 10.0**9),
        folds(names.assign(distance=np.linspace(0, 1, 66))),
        folds(np.c_[P, np.arange(66)], slots=2),
    ]:
        np.testing.assert_equal(other, folds(P))
    with pytest.raises(ValueError, match=r"code_dim.*slots.*groups"):
        folds(flat)


def test_two_tables_are_dealt_separately():
    pairs = np.array(list(itertools.product(range(9), range(3))))
    cv = ItemKFold(3, slots=("drug", "target"), shuffle=True, random_state=0)
    for train, test in cv.split(pairs):
        assert (len(train), len(test)) == (12, 3)
        for slot in range(2):
            assert not set(pairs[train, slot]) & set(pairs[test, slot])


def test_pairs_that_share_no_items_are_all_tested():
    sizes = ItemKFold(3).fold_sizes(np.arange(60).reshape(30, 2))
    assert sizes == [{"train": 20, "test": 10, "left_out": 0}] * 3


def test_empty_folds_are_explained():
    star = [(0, leaf) for leaf in range(1, 20)]
    with pytest.raises(ValueError, match=r"empty.*PairKFold"):
        next(ItemKFold(3).split(star))
    with pytest.raises(ValueError, match="at most 2 folds"):
        next(PairKFold(3).split([(0, 1), (1, 0), (1, 2)]))


@pytest.mark.parametrize("cv", [PairKFold(2), ItemKFold(2)])
def test_they_are_ordinary_splitters(cv):
    scores = cross_val_score(quick(SymmetricPairClassifier, items=E), P, P[:, 0] < 5, cv=cv)
    assert np.isfinite(scores).tolist() == [True, True]

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from sklearn_pairhead.model_selection import sample_negatives

PATH = [(0, 1), (1, 2), (2, 3)]


def test_all_three_negatives_of_a_path_and_no_fourth():
    assert sorted(np.sort(sample_negatives(PATH, 3)).tolist()) == [[0, 2], [0, 3], [1, 3]]
    with pytest.raises(ValueError, match="at most 3"):
        sample_negatives(PATH, 4)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("strategy", ["uniform", "degree"])
@pytest.mark.parametrize("kind", ["unordered", "ordered", "two_tables"])
@pytest.mark.parametrize(("n_known", "share"), [(80, 0.05), (80, 0.5), (3000, 1.0)])
def test_negatives_are_distinct_and_free(seed, strategy, kind, n_known, share):
    rng = np.random.default_rng(seed)
    known, excluded = rng.integers(50, size=(n_known, 2)), rng.integers(60, size=(40, 2))
    ends = [set(column) for column in known.T] if kind == "two_tables" else [set(known.flat)] * 2
    key = frozenset if kind == "unordered" else tuple
    free = {key(p) for p in itertools.product(*ends) if kind == "two_tables" or p[0] != p[1]}
    free -= set(map(key, np.r_[known, excluded]))
    options = {"strategy": strategy, "exclude": excluded, "random_state": seed}
    options |= {} if kind == "unordered" else {kind: True}
    count = int(share * len(free))
    drawn = sample_negatives(known, count, **options)
    assert len(drawn) == len(set(map(key, drawn)) & free) == count
    np.testing.assert_array_equal(sample_negatives(known, count, **options), drawn)
    with pytest.raises(ValueError, match=f"at most {len(free)} "):
        sample_negatives(known, len(free) + 1, **options)


def test_degree_alone_cannot_tell_degree_matched_negatives():
    popularity = np.arange(1, 3001) ** -0.7
    known = np.random.default_rng(0).choice(3000, (6000, 2), p=popularity / popularity.sum())
    degree = np.bincount(known.ravel())

    def auc(strategy):
        pairs = np.r_[known, sample_negatives(known, 6000, strategy=strategy, random_state=0)]
        return roc_auc_score(np.arange(12000) < 6000, degree[pairs].prod(axis=1))

    assert auc("uniform") > 0.8
    assert abs(auc("degree") - 0.5) < 0.05


def test_uniform_negatives_favour_no_item_and_no_order():
    ring = np.c_[np.arange(200), np.roll(np.arange(200), 1)]
    drawn = sample_negatives(ring, 3000, random_state=0)
    assert abs(drawn.mean() - 99.5) < 3
    assert abs((drawn[:, 0] < drawn[:, 1]).mean() - 0.5) < 0.04


def test_string_ids_and_further_candidates():
    known = pd.DataFrame([("a", "b")])
    drawn = sample_negatives(known, 1, exclude=[("c", "a")], candidates=list("abc"))
    assert sorted(drawn[0]) == ["b", "c"]
    drawn = sample_negatives([("a", 1), ("b", 2)], 2, two_tables=True)
    assert sorted(drawn.tolist()) == [["a", 2], ["b", 1]]
    with pytest.raises(ValueError, match="strings and others numbers"):
        sample_negatives(PATH, 1, exclude=[("0", "2")])

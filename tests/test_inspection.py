import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import assert_close, data, quick
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sklearn_pairhead import BiaffineClassifier, SymmetricPairTransformer
from sklearn_pairhead.inspection import ExpertDisplay, LossCurveDisplay, PairCodeDisplay
from sklearn_pairhead.preprocessing import PerItem

plt.switch_backend("agg")
X, y = data(SymmetricPairTransformer)


@pytest.fixture(autouse=True)
def render_and_close():
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


def test_the_loss_curve_marks_the_kept_epoch(cls):
    model = quick(cls, max_epochs=4).fit(*data(cls))
    _, ax = plt.subplots()
    assert LossCurveDisplay.from_estimator(model, ax=ax).figure_ is ax.figure
    _, validation, kept = ax.lines
    assert validation.get_ydata().tolist() == [record["valid_loss"] for record in model.history_]
    assert kept.get_xdata()[0] == model.best_epoch_


def test_an_unused_expert_is_labelled():
    model = quick(SymmetricPairTransformer).fit(X, y)
    model.head_.gate.bias.data[2] = -30
    display = ExpertDisplay.from_estimator(model, X, np.array(["no", "yes"])[y])
    assert_close(display.usage[1], model.expert_weights(X)[y == 1].sum(axis=0) / 60)
    assert display.labels == ["no", "yes"]
    assert ["unused" in text.get_text() for text in display.ax_.texts] == [0, 0, 1, 0]


@pytest.mark.parametrize(("target", "n_groups"), [(None, 1), (y, 2), (X[:, 0, 0], 4)])
def test_a_search_over_a_pipeline(target, n_groups):
    pipe = make_pipeline(PerItem(PCA(3)), quick(SymmetricPairTransformer), LogisticRegression())
    search = GridSearchCV(pipe, {"symmetricpairtransformer__n_experts": [3]}, cv=2).fit(X, y)
    assert len(LossCurveDisplay.from_estimator(search).train_loss) == 2
    assert ExpertDisplay.from_estimator(search, X, target).usage.shape == (n_groups, 3)
    display = PairCodeDisplay.from_estimator(search, X, target)
    assert_close(display.embedding, PCA(2).fit_transform(search.best_estimator_[:-1].transform(X)))
    assert display.values_name == ("leading expert" if target is None else "target")


def test_an_ordered_predictor_has_codes_but_no_experts():
    model = quick(BiaffineClassifier, n_components=1).fit(X, y)
    assert PairCodeDisplay.from_estimator(model, X).embedding.shape == (60, 2)
    with pytest.raises(ValueError, match="no experts"):
        ExpertDisplay.from_estimator(model, X)


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r'pip install "sklearn_pairhead\[plot\]"'):
        LossCurveDisplay.from_estimator(quick(SymmetricPairTransformer).fit(X, y))

"""The models that the accuracy benchmarks compare. Each takes id pairs into a task's codes."""

from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, normalize
from tasks import Task

from sklearn_pairhead import (
    SymmetricPairClassifier,
    SymmetricPairRegressor,
    SymmetricPairTransformer,
)

METRICS = {"bin": "ROC AUC", "multi": "accuracy", "reg": "Spearman"}


def ours(task: Task, **parameters: Any) -> Any:
    kind = SymmetricPairRegressor if task.kind == "reg" else SymmetricPairClassifier
    return kind(items=task.H, **parameters)


def two_steps(task: Task, **parameters: Any) -> Any:
    last = Ridge() if task.kind == "reg" else LogisticRegression(max_iter=1000)
    return make_pipeline(SymmetricPairTransformer(items=task.H, **parameters), last)


def boosting(task: Task) -> Any:
    kind = HistGradientBoostingRegressor if task.kind == "reg" else HistGradientBoostingClassifier
    return make_pipeline(_by_hand(task), kind(max_iter=500, early_stopping=True, random_state=0))


def linear(task: Task) -> Any:
    if task.kind == "reg":
        last = RidgeCV(np.logspace(0, 5, 11))
    else:
        last = GridSearchCV(LogisticRegression(max_iter=1000), {"C": np.logspace(-4, 0, 5)}, cv=3)
    return make_pipeline(_by_hand(task), StandardScaler(), last)


def mlp(task: Task) -> Any:
    kind = MLPRegressor if task.kind == "reg" else MLPClassifier
    last = kind(hidden_layer_sizes=(256,), early_stopping=True, random_state=0)
    return make_pipeline(_by_hand(task), StandardScaler(), last)


def score(model: Any, task: Task, pairs: np.ndarray, y: np.ndarray) -> float:
    if task.kind == "bin":
        return roc_auc_score(y, model.predict_proba(pairs)[:, 1])
    predicted = model.predict(pairs)
    return spearmanr(y, predicted).statistic if task.kind == "reg" else np.mean(predicted == y)


def _by_hand(task: Task) -> FunctionTransformer:
    def features(pairs: np.ndarray) -> np.ndarray:
        u, v = task.H[pairs.T].astype(np.float32)
        cosine = (normalize(u) * normalize(v)).sum(axis=1, keepdims=True)
        return np.hstack([(u + v) / 2, u * v, abs(u - v), cosine])

    return FunctionTransformer(features)

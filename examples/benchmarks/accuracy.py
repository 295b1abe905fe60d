"""Test scores and fitting times with default parameters, beside hand-made features."""

from collections.abc import Iterator
from typing import Any

import models
import numpy as np
import tasks
from harness import print_table, seconds

from sklearn_pairhead import BiaffineClassifier

SEEDS = range(3)


def trial(task: tasks.Task, *candidates: Any) -> tuple[str, float]:
    """Return the mean test score and the mean seconds of a fit."""
    times = [seconds(lambda model=model: model.fit(task.P, task.y)) for model in candidates]
    scores = [models.score(model, task, task.Pt, task.yt) for model in candidates]
    return f"{np.mean(scores):.4f}", float(np.mean(times))


def rows(device: str) -> Iterator[dict[str, object]]:
    for name in tasks.BUILDERS:
        task = tasks.load(name)
        ours, two_steps = (
            trial(task, *(make(task, random_state=seed, device=device) for seed in SEEDS))
            for make in (models.ours, models.two_steps)
        )
        boosting = trial(task, models.boosting(task))
        yield {
            "task": name,
            "metric": models.METRICS[str(task.kind)],
            "default": ours[0],
            "transformer, then linear": two_steps[0],
            "boosting": boosting[0],
            "linear": trial(task, models.linear(task))[0],
            "MLP": trial(task, models.mlp(task))[0],
            "default fit, s": f"{ours[1]:.1f}",
            "boosting, s": f"{boosting[1]:.1f}",
        }


def expert_rows(device: str) -> Iterator[dict[str, object]]:
    task = tasks.load("digits")
    for encoder_dim in (None, 128):
        options = {"encoder_dim": encoder_dim, "device": device, "random_state": 0}
        yield {"`encoder_dim`": encoder_dim} | {
            f"`n_experts={count}`": trial(task, models.ours(task, n_experts=count, **options))[0]
            for count in (1, 4, 16)
        }


def main(device: str) -> None:
    print_table("Accuracy", rows(device))
    task = tasks.load("sick_e")
    directed = (BiaffineClassifier(items=task.H, random_state=s, device=device) for s in SEEDS)
    print(f"\n`BiaffineClassifier` on sick_e: {trial(task, *directed)[0]}")
    print_table("Experts on digits", expert_rows(device))

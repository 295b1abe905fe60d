"""Scores on pairs with one or both items absent from training, over three item folds."""

from collections.abc import Iterator

import models
import numpy as np
import tasks
from harness import print_table

from sklearn_pairhead.model_selection import ItemKFold


def rows(device: str) -> Iterator[dict[str, object]]:
    # The test images of digits are unseen already.
    for name in [name for name in tasks.BUILDERS if name != "digits"]:
        task = tasks.load(name)
        pairs, y = np.vstack([task.P, task.Pt]), np.append(task.y, task.yt)
        one, both = (
            ItemKFold(3, unseen=unseen, shuffle=True, random_state=0).split(pairs)
            for unseen in ("one", "both")
        )
        scores: dict[str, list[list[float]]] = {}
        for seed, ((train, test_one), (_, test_both)) in enumerate(zip(one, both)):
            for label, model in {
                "default": models.ours(task, random_state=seed, device=device),
                "boosting": models.boosting(task),
            }.items():
                model.fit(pairs[train], y[train])
                scores.setdefault(label, []).append(
                    [models.score(model, task, pairs[t], y[t]) for t in (test_one, test_both)]
                )
        yield {"task": name} | {
            label: "{:.3f} / {:.3f}".format(*np.mean(folds, axis=0))
            for label, folds in scores.items()
        }


def main(device: str) -> None:
    print_table("One / both items unseen", rows(device))

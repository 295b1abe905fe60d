"""Transforming, predicting and ranking, each beside the plain way."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from fitting import BARE, WIDTH
from harness import extra_memory, print_table, race, seconds

from sklearn_pairhead import SymmetricPairClassifier, SymmetricPairTransformer
from sklearn_pairhead.ranking import pairwise_scores, top_k

N_PAIRS, N_ITEMS = 1_000_000, 10_000


def matrix_product_rate(device: str) -> float:
    """Return the multiply-adds a second in a large float32 product."""
    size = 2048 if device == "cpu" else 8192
    square = torch.randn(size, size, device=device)
    return size**3 / race({"product": lambda: square @ square}, rounds=5)["product"]


def whole_array(model: SymmetricPairTransformer, X: np.ndarray, device: str) -> np.ndarray:
    """Call the fitted torch module once on everything, with no check of the input."""
    module = model.module_.to(device)
    with torch.no_grad():
        slots = torch.from_numpy(X).to(device).unbind(1)
        if module.encoders:
            items = [module.describe(slot, code) for slot, code in enumerate(slots)]
            hidden = [module.encode(slot, item.code) for slot, item in enumerate(items)]
            gap = (hidden[0] - hidden[1]).abs()
            z = module.head(*hidden, torch.cat([gap, module.direct(items, gap[:, :0])], dim=1))
        else:
            z = module.head(*slots)
    module.cpu()
    return z.numpy(force=True)


def rows(device: str) -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(0)
    table = rng.standard_normal((N_ITEMS, WIDTH), dtype=np.float32)
    ids = rng.integers(N_ITEMS, size=(N_PAIRS, 2))
    X = table[ids]
    y = X[:2000, :, 0].prod(axis=1) > 0
    few, many = table[:1000], rng.standard_normal((20_000, WIDTH), dtype=np.float32)
    gathered = few[np.indices((1000, 1000)).reshape(2, -1).T]
    rate = matrix_product_rate(device)
    columns = []
    for options in (BARE, {}):
        options = options | {"max_epochs": 1, "early_stopping": False, "device": device}
        transformer = SymmetricPairTransformer(**options).fit(X[:2000], y)
        model = SymmetricPairClassifier(items=table, **options).fit(ids[:2000], y)
        times = race(
            {
                "whole": partial(whole_array, transformer, X, device),
                "transform": partial(transformer.transform, X),
                "stacked": partial(model.predict, X),
                "ids": partial(model.predict, ids),
                "gathered": partial(model.predict, gathered),
                "square": partial(pairwise_scores, model, few),
                "two tables": partial(pairwise_scores, model, few, table[1000:2000]),
            }
        )
        module = transformer.module_
        products = sum(w.numel() for w in module.head.parameters() if w.ndim == 2)
        products += 2 * sum(w.numel() for w in module.encoders.parameters() if w.ndim == 2)
        latency = np.median([seconds(partial(model.predict, X[:1])) for _ in range(200)])
        best = partial(top_k, model, many, k=10)
        memory = extra_memory(lambda: times.update(top_k=seconds(best)))  # noqa: B023

        def gain(plain: str, ours: str) -> str:
            return f"{times[plain] / times[ours]:.1f}x ({times[ours]:.3g} s)"  # noqa: B023

        columns.append(
            {
                "`transform`, 1M pairs, beside one torch call": gain("whole", "transform"),
                "the same, as a share of the matrix-product rate": (
                    f"{N_PAIRS * products / times['transform'] / rate:.0%}"
                ),
                "`predict`, 1M id pairs of 10,000 items, beside stacked": gain("stacked", "ids"),
                "`pairwise_scores`, 1,000 items, beside `predict`": gain("gathered", "square"),
                "the same, for two tables of 1,000": gain("gathered", "two tables"),
                "`top_k`, 20,000 items": f"{times['top_k']:.3g} s, {memory:.0f} MiB",
                "`predict`, one pair": f"{1000 * latency:.2f} ms",
            }
        )
    for work in columns[0]:
        yield {"work": work, "bare head": columns[0][work], "default": columns[1][work]}
    print(f"\nA large matrix product runs at {2 * rate / 1e9:.0f} GFLOP/s.")


def main(device: str) -> None:
    print_table("Using a fitted model", rows(device))
    imports = {"ours": "sklearn_pairhead", "dependencies": "torch, sklearn.base, skorch"}
    times = race(
        {
            name: partial(subprocess.run, [sys.executable, "-c", f"import {modules}"], check=True)
            for name, modules in imports.items()
        }
    )
    print(
        f"Importing takes {times['ours']:.2f} s; torch, scikit-learn and skorch alone take "
        f"{times['dependencies']:.2f} s."
    )

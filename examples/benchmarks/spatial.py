"""Codes of 8 components for neighbouring osmFISH cells, scored on a held-out strip of tissue."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import print_table
from scipy.special import rel_entr
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph

from sklearn_pairhead import SymmetricPairTransformer
from sklearn_pairhead.datasets import fetch_osmfish

SEEDS = range(3)


def main(device: str) -> None:
    data = fetch_osmfish()
    shares = data.counts / np.maximum(data.counts.sum(axis=1, keepdims=True), 1)
    codes = np.log1p(100 * shares).astype(np.float32)
    near = np.column_stack(kneighbors_graph(data.coordinates, 6).nonzero())
    pairs = np.unique(np.sort(near), axis=0)
    in_strip = (data.coordinates[:, 0] > np.quantile(data.coordinates[:, 0], 0.8))[pairs]
    train, test = pairs[~in_strip.any(axis=1)], pairs[in_strip.all(axis=1)]
    counts, test_counts = (data.counts[part].sum(axis=1) for part in (train, test))

    def loss(y: np.ndarray | None, test_y: np.ndarray | None, **options: object) -> float:
        model = SymmetricPairTransformer(n_components=8, items=codes, device=device, **options)
        fits = (model.set_params(random_state=seed).fit(train, y) for seed in SEEDS)
        return -float(np.mean([fit.score(test, test_y) for fit in fits]))

    def rows() -> Iterator[dict[str, object]]:
        for encoder_dim in (None, 128):
            on_counts = partial(loss, counts, test_counts, loss="multinomial")
            yield {"`encoder_dim`": encoder_dim} | {
                f"`n_experts={count}`": f"{on_counts(n_experts=count, encoder_dim=encoder_dim):.4f}"
                for count in (1, 2, 4, 8)
            }

    print_table("Pooled counts: loss per count above a perfect fit", rows())
    expected = test_counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
    print(f"\nA constant: {rel_entr(test_counts, expected).sum() / test_counts.sum():.4f}")

    # What the transformer rebuilds without y, and the variance that its loss is divided by.
    parts, test_parts = (
        np.hstack([u + v, abs(u - v)]) / 2 for u, v in (codes[train.T], codes[test.T])
    )
    pca = PCA(8).fit(parts)
    residual = pca.inverse_transform(pca.transform(test_parts)) - test_parts
    linear, ours = np.mean(residual**2) / parts.var(axis=0).mean(), loss(None, None)
    print(f"Without y, squared error: {ours:.4f}, {1 - ours / linear:.0%} under PCA's {linear:.4f}")

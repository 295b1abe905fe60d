"""From a bare edge list and node features to honest scores, a tuned model and ranked new links."""

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer

from sklearn_pairhead import SymmetricPairClassifier
from sklearn_pairhead.datasets import fetch_twitch_ptbr
from sklearn_pairhead.model_selection import ItemKFold, PairKFold, sample_negatives
from sklearn_pairhead.ranking import top_k

graph = fetch_twitch_ptbr()
embed = make_pipeline(TfidfTransformer(), TruncatedSVD(128, random_state=0), Normalizer())
codes = embed.fit_transform(graph.features).astype(np.float32)

# With uniform negatives, spotting popular streamers would be most of the job.
negatives = sample_negatives(graph.edges, len(graph.edges), strategy="degree", random_state=0)
pairs, y = np.vstack([graph.edges, negatives]), np.repeat([1, 0], len(negatives))


def hand_made(pairs: np.ndarray) -> np.ndarray:
    u, v = codes[pairs.T]
    return np.column_stack([(u + v) / 2, u * v, abs(u - v), (u * v).sum(axis=1)])


model = SymmetricPairClassifier(items=codes, random_state=0)
boosting = make_pipeline(
    FunctionTransformer(hand_made), HistGradientBoostingClassifier(max_iter=500, random_state=0)
)
by_pair = PairKFold(3, shuffle=True, random_state=0)

print("ROC AUC, untuned\nitems seen   this library   boosting")
for seen, cv in {
    "both": by_pair,
    "one": ItemKFold(3, unseen="one", shuffle=True, random_state=0),
    "none": ItemKFold(3, unseen="both", shuffle=True, random_state=0),
}.items():
    ours, theirs = (
        cross_val_score(candidate, pairs, y, cv=cv, scoring="roc_auc").mean()
        for candidate in (model, boosting)
    )
    print(f"{seen:<10}   {ours:>12.3f}   {theirs:>8.3f}", flush=True)

# The new links join streamers that are in the graph, so the search splits by pair.
search = GridSearchCV(model, {"dropout": [0.1, 0.3]}, cv=by_pair, scoring="roc_auc", n_jobs=2)
search.fit(pairs, y)
print(f"\nTuned: {search.best_params_}, ROC AUC {search.best_score_:.3f}")

partners, logits = top_k(search, codes, k=3, exclude=graph.edges)
print("\nstreamer   likeliest new links (logit)")
for streamer in range(5):
    links = (
        f"{partner} ({logit:.1f})" for partner, logit in zip(partners[streamer], logits[streamer])
    )
    print(f"{streamer:<8}  ", ", ".join(links))

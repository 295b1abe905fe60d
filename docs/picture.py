"""Draw the README's picture."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from sklearn_pairhead import SymmetricPairTransformer
from sklearn_pairhead.datasets import load_digit_pairs
from sklearn_pairhead.inspection import LossCurveDisplay, PairCodeDisplay

data = load_digit_pairs(n_test=1500)
model = SymmetricPairTransformer(random_state=0).fit(data.X_train, data.y_train)
answers = np.where(data.y_test, "same digit", "different")

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 2.6), layout="constrained")
LossCurveDisplay.from_estimator(model, ax=left)
PairCodeDisplay.from_estimator(model, data.X_test, answers, ax=right)
left.set_title("Training on pairs of digits")
right.set_title("Codes of pairs of unseen images")
figure.savefig(Path(__file__).with_suffix(".png"), dpi=90)

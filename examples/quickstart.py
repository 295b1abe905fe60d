"""Learn whether two images show the same digit, search over n_experts, and save the result."""

import joblib
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sklearn_pairhead import SymmetricPairTransformer
from sklearn_pairhead.datasets import load_digit_pairs

data = load_digit_pairs()
X, y = data.X_train, data.y_train
print(f"Searching on {len(X)} pairs of shape {X.shape[1:]}. This takes about a minute.")

pipe = make_pipeline(SymmetricPairTransformer(random_state=0), LogisticRegression())
grid = {"symmetricpairtransformer__n_experts": [1, 2, 4]}
search = GridSearchCV(pipe, grid, cv=3, n_jobs=2, verbose=2).fit(X, y)
joblib.dump(search, "model.joblib")

model = joblib.load("model.joblib")
print("Best:", model.best_params_)
print(f"Accuracy on pairs of unseen images: {model.score(data.X_test, data.y_test):.3f}")
forward, swapped = model.predict_proba(data.X_test), model.predict_proba(data.X_test[:, ::-1])
print("Swapping the two images changes nothing:", (forward == swapped).all())

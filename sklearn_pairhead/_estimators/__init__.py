"""The scikit-learn contract. Each estimator joins one head to one task."""

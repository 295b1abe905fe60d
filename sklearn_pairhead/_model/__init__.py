"""The torch module behind every estimator, and how it is built and evaluated."""

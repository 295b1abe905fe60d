"""Turn every form of X, y and weights into one validated form; no later code sees the variety."""

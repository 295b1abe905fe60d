"""Train a chain with a skorch net."""

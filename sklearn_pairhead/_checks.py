"""Checks of single arguments, whose errors say what arrived and what is wanted."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state


def check_integer(name: str, value: Any, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}; got {value!r}.")


def check_real(name: str, value: Any, *, below: float = math.inf, zero: bool = True) -> None:
    """Require a number in [0, below), or in (0, below) if `zero` is False."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not 0 <= number < below or (number == 0 and not zero):
        interval = f"{'[' if zero else '('}0, {below})"
        raise ValueError(f"{name} must be a number in {interval}; got {value!r}.")


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def read_random_state(value: Any) -> np.random.RandomState:
    try:
        return check_random_state(value)
    except ValueError as error:
        raise ValueError(
            "random_state must be None, a seed from 0 to 2**32 - 1 or a numpy.random.RandomState; "
            f"got {value!r}."
        ) from error


def check_spelling(name: str, distinct: Iterable[Any]) -> None:
    """Refuse two ids or labels that a person would read as one."""
    spellings: dict[str, Any] = {}
    for value in distinct:
        if (other := spellings.setdefault(str(value).strip(), value)) != value:
            raise ValueError(
                f"{name} include {other!r} and {value!r}, which differ only in surrounding spaces "
                "or in type. Strip them, and give them one type."
            )

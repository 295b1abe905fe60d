"""Give a class the import path that users, and their pickles, know it by."""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(module: str) -> Callable[[Class], Class]:
    """Make pickles name `module`, so that the file which defines the class is free to move."""

    def rename(cls: Class) -> Class:
        cls.__module__ = module
        return cls

    return rename

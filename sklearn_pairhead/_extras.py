"""Import what only an extra installs."""

from importlib import import_module
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"This needs {module.partition('.')[0]}, which is optional. "
            f'Run: pip install "sklearn_pairhead[{extra}]"'
        ) from error

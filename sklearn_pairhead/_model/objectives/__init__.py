"""What a chain can be trained for. Each objective is one file."""

from .base import Objective
from .classes import Classes
from .counts import Counts
from .multilabel import Multilabel
from .reconstruction import Reconstruction
from .regression import Regression

OBJECTIVES: dict[str, type[Objective]] = {
    objective.name: objective
    for objective in (Classes, Multilabel, Regression, Counts, Reconstruction)
}

__all__ = ["OBJECTIVES", "Objective"]

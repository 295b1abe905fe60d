"""A table of items that travels by name while every process holds a copy."""

from typing import Any

from .._public import public

# The tables that this process holds, by name.
HELD: dict[str, Any] = {}


@public("sklearn_pairhead.distributed")
class SharedTable:
    """Pickles as a name while the table is shared, and as the table itself afterwards."""

    def __init__(self, name: str):
        self.name = name
        self.table = HELD.get(name)

    def resolve(self) -> Any:
        table = HELD.get(self.name, self.table)
        if table is None:
            raise ValueError(
                "This estimator was pickled inside share_items, so it holds only the name of "
                "its table. Give it the table again with set_params(items=...)."
            )
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        if self.name in HELD or self.table is None:
            return SharedTable, (self.name,)
        return next, (iter([self.table]),)

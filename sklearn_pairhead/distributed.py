"""Send a table of items to the workers of a Dask cluster once."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._extras import require
from ._inputs.shared import HELD

# Pickles look for the class here.
from ._inputs.shared import SharedTable as SharedTable

__all__ = ["share_items"]

_dask = require("distributed", "dask")


class _Holder(_dask.WorkerPlugin):  # type: ignore[name-defined]
    """The scheduler gives a plugin to every worker, including those that join later."""

    def __init__(self, name: str, table: Any):
        self.name, self.table = name, table

    def setup(self, worker: Any) -> None:
        HELD[self.name] = self.table

    def teardown(self, worker: Any) -> None:
        # In a cluster of threads the client's own copy must outlive a worker.
        if self.name not in _SHARED_FROM_HERE:
            HELD.pop(self.name, None)


_SHARED_FROM_HERE: set[str] = set()


@contextmanager
def share_items(table: Any, client: Any = None) -> Iterator[Any]:
    """Keep one copy of a table on each worker, and yield a handle to pass as `items`.

    Without this, joblib's Dask backend sends the table with every task. Inside the block the
    handle pickles as a short name, so save fitted models after the block, where it pickles as
    the table itself. For one table a slot, share each and pass a tuple of handles.

    Parameters
    ----------
    table : array or pandas frame of shape (n_items, code_dim)
        The items' codes.
    client : distributed.Client, optional
        By default, the current one.
    """
    client = client or _dask.get_client()
    name = f"items-{uuid.uuid4().hex}"
    client.register_plugin(_Holder(name, table))
    HELD[name] = table
    _SHARED_FROM_HERE.add(name)
    try:
        yield SharedTable(name)
    finally:
        del HELD[name]
        _SHARED_FROM_HERE.remove(name)
        client.unregister_worker_plugin(name)

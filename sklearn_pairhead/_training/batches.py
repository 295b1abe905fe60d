"""Cut training rows into batches, without collating them row by row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from skorch.dataset import Dataset
from torch import Tensor

from .._inputs.arrays import as_tensor, float_dtype, spans, take_rows
from .._inputs.rows import Rows
from .._model.chain import Chain
from .._model.devices import send

# Rows are gathered and standardised in chunks of about this many values, then sliced.
CHUNK_VALUES = {"cpu": 2**20, "cuda": 2**25}
# Data stays on a GPU if it takes no more than this share of the free memory.
RESIDENT_SHARE = 0.5

Batch = tuple[dict[str, Any], Tensor]


@dataclass(frozen=True)
class Examples:
    """Rows with their targets as numbers, and weights if they differ."""

    rows: Rows
    y: np.ndarray
    weights: np.ndarray | None

    @property
    def in_use(self) -> np.ndarray:
        return np.arange(len(self.rows)) if self.weights is None else np.flatnonzero(self.weights)

    def weighted(self, factors: np.ndarray | None) -> "Examples":
        if factors is None:
            return self
        weights = factors if self.weights is None else self.weights * factors
        if not weights.any():
            raise ValueError("Every row has zero weight, or no counts, so there is nothing to fit.")
        return Examples(self.rows, self.y, None if (weights == weights[0]).all() else weights)


class Source:
    """Gathers rows onto the device: from a copy there if it fits, else from the host's arrays."""

    def __init__(self, examples: Examples, chain: Chain, device: torch.device):
        self.examples, self.chain, self.device = examples, chain, device
        rows, weights = examples.rows, examples.weights
        self.weights = None
        if weights is not None:
            self.weights = (weights / weights[weights > 0].mean()).astype(np.float32)
        self._resident: dict[int, Tensor] = {}
        arrays = [*rows.tables, *(rows.ids or ()), rows.extra, examples.y, self.weights]
        distinct = {id(array): array for array in arrays if array is not None}
        if has_room(sum(a.size * self._dtype(a).itemsize for a in distinct.values()), device):
            self._resident = {key: self._upload(array) for key, array in distinct.items()}

    def chunk(self, index: np.ndarray) -> Batch:
        """Return the given rows with all that needs no parameters already computed."""
        rows, chain = self.examples.rows, self.chain
        where = send(torch.from_numpy(index), self.device) if self._resident else index
        raw = [
            self._take(table, where if rows.ids is None else self._pick(rows.ids[slot], where))
            for slot, table in enumerate(rows.tables)
        ]
        items = [chain.describe(slot, code) for slot, code in enumerate(raw)]
        inputs = {f"code_{slot}": item.code.float() for slot, item in enumerate(items)}
        inputs["direct"] = chain.direct(items, self._take(rows.extra, where)).float()
        if self.weights is not None:
            inputs["sample_weight"] = self._take(self.weights, where)
        return inputs, chain.objective.targets(self._take(self.examples.y, where), raw)

    def _dtype(self, array: np.ndarray) -> np.dtype:
        rows = self.examples.rows
        if any(array is table for table in rows.tables):
            return rows.dtype
        return float_dtype(array) if array is rows.extra else array.dtype.newbyteorder("=")

    def _pick(self, array: np.ndarray, where: Any) -> Any:
        return self._resident[id(array)].index_select(0, where) if self._resident else array[where]

    def _take(self, array: np.ndarray, where: Any) -> Tensor:
        if self._resident:
            return self._pick(array, where)
        return send(take_rows(array, where, self._dtype(array)), self.device)

    def _upload(self, array: np.ndarray) -> Tensor:
        dtype = self._dtype(array)
        whole = as_tensor(array[:1], dtype).new_empty(array.shape, device=self.device)
        for span in spans(len(array), array[0].size):
            whole[span] = as_tensor(array[span], dtype)
        return whole


def has_room(n_bytes: int, device: torch.device) -> bool:
    return device.type == "cuda" and n_bytes <= RESIDENT_SHARE * torch.cuda.mem_get_info(device)[0]


class Subset(Dataset):
    """The training or the validation rows, as skorch and its callbacks see them."""

    def __init__(self, source: Source, index: np.ndarray):
        self.source, self.index = source, index

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, position: int) -> Batch:
        inputs, targets = self.source.chunk(self.index[[position]])
        return {name: value[0] for name, value in inputs.items()}, targets[0]

    @property
    def X(self) -> "Subset":
        return self

    @property
    def y(self) -> np.ndarray:
        return torch.cat([targets for _, targets in Batches(self, 1024)]).numpy(force=True)


@dataclass
class Batches:
    """One pass over a subset each time it is iterated; in a new order if there is an `rng`."""

    subset: Subset
    batch_size: int
    rng: np.random.Generator | None = None

    def __len__(self) -> int:
        return -(-len(self.subset) // self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        source, index = self.subset.source, self.subset.index
        if self.rng is not None:
            index = self.rng.permutation(index)
        rows, y = source.examples.rows, source.examples.y
        width = sum(rows.widths) + rows.extra_dim + y[0].size
        budget = CHUNK_VALUES.get(source.device.type, CHUNK_VALUES["cpu"])
        step = self.batch_size * max(1, budget // (width * self.batch_size))
        for start in range(0, len(index), step):
            inputs, targets = source.chunk(index[start : start + step])
            parts = [tensor.split(self.batch_size) for tensor in (*inputs.values(), targets)]
            for *values, batch_targets in zip(*parts):
                yield dict(zip(inputs, values)), batch_targets


def automatic_batch_size(n_rows: int, device: torch.device) -> int:
    """Give small data enough steps an epoch, and large data batches that fill the device."""
    largest = 16384 if device.type == "cuda" else 2048
    return max(min(max(n_rows // 16, 16), 256), min(n_rows // 128, largest))

"""Run a fitted chain over rows, a block at a time."""

import copy
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from .._inputs.arrays import BLOCK_VALUES, as_tensor, spans
from .._inputs.rows import Rows
from .chain import Chain, Item, Lookup
from .devices import send, working_on

# The most memory spent on encoding each item only once.
ITEM_CACHE_BYTES = 2**29
# A GPU needs blocks this many times larger to be busy.
GPU_BLOCK_FACTOR = 32

Encoded = tuple[Tensor, Item]
Step = Callable[[Chain, Sequence[Tensor], Tensor], Tensor]
# A function from a span of rows and their extra columns to their results, and its working width.
Plan = tuple[Callable[[slice, Tensor], Tensor], int]


def outputs(chain: Chain, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
    return chain.outputs(hidden, direct)


def codes(chain: Chain, hidden: Sequence[Tensor], direct: Tensor) -> Tensor:
    return chain.code(hidden, direct)


def placed(chain: Chain, device: torch.device, dtype: np.dtype) -> Chain:
    """Return the chain, or a copy of it, ready to compute on that device in that dtype."""
    wanted = torch.float64 if dtype == np.float64 else torch.float32
    if all(w.device == device and w.dtype == wanted for w in chain.parameters()):
        return chain
    moved = {id(w): torch.nn.Parameter(w.detach().to(device, wanted)) for w in chain.parameters()}
    return copy.deepcopy(chain, moved).to(device)


def encode_items(chain: Chain, slot: int, raw: Tensor) -> Encoded:
    item = chain.describe(slot, raw)
    return chain.encode(slot, item.code), item


def encode_table(
    chain: Chain, slot: int, read: Callable[[slice], Tensor], n_items: int, device: torch.device
) -> Encoded:
    """Encode many items, which `read` gives a block at a time."""
    whole: dict[int, Tensor] = {}
    for span in _blocks(n_items, chain.blueprint.widths[slot], device):
        hidden, item = encode_items(chain, slot, send(read(span), device))
        for key, part in enumerate([item.code, item.direction, hidden if chain.encoders else None]):
            if part is not None:
                if key not in whole:
                    whole[key] = part.new_empty(n_items, part.shape[1])
                whole[key][span] = part
    return whole.get(2, whole[0]), Item(whole[0], whole.get(1))


def evaluate(chain: Chain, rows: Rows, step: Step, device: torch.device) -> np.ndarray:
    """Return ``step(chain, hidden, direct)`` for all rows."""
    result = np.empty(0)
    with working_on(device, training=False):
        for span, block in evaluate_blocks(placed(chain, device, rows.dtype), rows, step, device):
            if span.start == 0:
                result = np.empty((len(rows), block.shape[1]), dtype=rows.dtype)
            torch.from_numpy(result[span]).copy_(block)
    return result


def evaluate_blocks(
    chain: Chain, rows: Rows, step: Step, device: torch.device
) -> Iterator[tuple[slice, Tensor]]:
    compute, width = _by_item(chain, rows, step, device) or _by_row(chain, rows, step, device)
    for span in _blocks(len(rows), width, device):
        block = compute(span, send(rows.extras(span), device))
        if not block.sum().isfinite() and not block.isfinite().all():
            row = span.start + int(block.isfinite().all(dim=1).int().argmin())
            raise ValueError(
                f"The result for row {row} overflowed: its values are far larger than those "
                "the model was fitted on."
            )
        yield span, block


def _blocks(n_rows: int, width: int, device: torch.device) -> Iterator[slice]:
    # Below a few hundred rows, reading the weights costs more than multiplying by them.
    width = min(width, BLOCK_VALUES // 128)
    return spans(n_rows, width // GPU_BLOCK_FACTOR if device.type == "cuda" else width)


def _by_row(chain: Chain, rows: Rows, step: Step, device: torch.device) -> Plan:
    def compute(span: slice, extra: Tensor) -> Tensor:
        raw = [send(code, device) for code in rows.codes(span)]
        hidden, items = zip(*(encode_items(chain, *slot) for slot in enumerate(raw)))
        return step(chain, hidden, chain.direct(items, extra))

    return compute, chain.working_width


def _by_item(chain: Chain, rows: Rows, step: Step, device: torch.device) -> Plan | None:
    """Encode each item once, if items recur and there is room."""
    if rows.ids is None:
        return None
    all_ids = rows.ids
    used = rows.used[:1] if chain.blueprint.symmetric else rows.used
    n_items = sum(map(len, used))
    values = 2 * max(rows.widths) + (chain.blueprint.encoder_dim or 0)
    too_large = n_items * values * rows.dtype.itemsize > ITEM_CACHE_BYTES
    if too_large or n_items >= len(all_ids) * len(rows):
        return None

    def cache(slot: int) -> tuple[np.ndarray, Encoded]:
        positions = np.empty(len(rows.tables[slot]), dtype=np.int64)
        positions[used[slot]] = np.arange(len(used[slot]))
        return positions, encode_table(
            chain,
            slot,
            lambda span: rows.table_rows(slot, used[slot][span]),
            len(used[slot]),
            device,
        )

    places, tables = zip(*[cache(slot) for slot in range(len(used))] * (len(all_ids) // len(used)))

    def gather(positions: Sequence[Tensor], extra: Tensor) -> Tensor:
        hidden, items = zip(*(_pick(chain, *slot) for slot in zip(tables, positions)))
        return step(chain, hidden, chain.direct(items, extra))

    faster = chain.outputs_by_lookup(*tables[0]) if step is outputs else None
    lookup = faster or Lookup(gather, chain.working_width)

    def compute(span: slice, extra: Tensor) -> Tensor:
        positions = [as_tensor(place[ids[span]]) for place, ids in zip(places, all_ids)]
        return lookup.compute([send(slot, device) for slot in positions], extra)

    return compute, lookup.width


def _pick(chain: Chain, table: Encoded, index: Tensor) -> Encoded:
    hidden, (code, direction) = table
    chosen = hidden.index_select(0, index)
    # Without a raw gap, only the dtype of the code is ever used.
    code = code.index_select(0, index) if chain.has_gap and chain.encoders else chosen
    return chosen, Item(code, None if direction is None else direction.index_select(0, index))

import gzip
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from sklearn_pairhead import nn

REFERENCE = Path(__file__).parents[3] / "shared" / "data" / "affine_reference.json.gz"


def score_by_loops(layer, **vectors):
    """One pair's or triple's scores, term by term."""
    for name in vectors:
        if layer.n_proj:
            vectors[name] = F.leaky_relu(getattr(layer, f"mlp_{name}").linear(vectors[name]), 0.1)
        if getattr(layer, f"bias_{name}", False):
            vectors[name] = torch.cat([vectors[name], torch.ones(1)])
    ordered = [vectors[name] for name in "xzy" if name in vectors]
    total = 0
    for index in itertools.product(*(range(len(vector)) for vector in ordered)):
        if layer.decompose:
            term = torch.stack([w[:, i] for w, i in zip(layer.weight, index)]).prod(0)
        else:
            term = layer.weight[:, *index]
        for vector, i in zip(ordered, index):
            term = term * vector[i]
        total = total + term
    return total / layer.n_in**layer.scale


def random_layer(cls, rng):
    return cls(
        n_in=int(rng.integers(1, 4)),
        n_out=int(rng.integers(1, 4)),
        n_proj=[None, 2][rng.integers(2)],
        scale=[0, 0.5][rng.integers(2)],
        bias_x=bool(rng.integers(2)),
        bias_y=bool(rng.integers(2)),
        decompose=bool(rng.integers(2)),
        init=torch.nn.init.normal_,
    ).double()


def assert_same_with_gradients(actual, expected, leaves):
    torch.testing.assert_close(actual, expected)
    direction = torch.randn_like(expected)
    torch.testing.assert_close(
        torch.autograd.grad(actual, leaves, direction),
        torch.autograd.grad(expected, leaves, direction),
    )


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(("cls", "axes"), [(nn.Biaffine, "xy"), (nn.Triaffine, "zxy")])
def test_grid_and_paired_equal_plain_loops(cls, axes, seed):
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    layer = random_layer(cls, rng)
    lengths = rng.integers(1, 4, len(axes))
    inputs = {
        name: torch.randn(2, length, layer.n_in, dtype=torch.float64, requires_grad=True)
        for name, length in zip(axes, lengths)
    }
    leaves = [*layer.parameters(), *inputs.values()]

    def at(batch, *positions):
        return score_by_loops(layer, **{n: inputs[n][batch, i] for n, i in zip(axes, positions)})

    grid = torch.stack([at(*index) for index in np.ndindex(2, *lengths)])
    grid = grid.view(2, *lengths, -1).movedim(-1, 1).squeeze(1)
    assert_same_with_gradients(layer(**inputs), grid, leaves)
    paired = torch.stack([at(batch, *[0] * len(axes)) for batch in range(2)])
    firsts = {name: x[:, 0] for name, x in inputs.items()}
    assert_same_with_gradients(layer.paired(**firsts), paired, leaves)


@pytest.mark.parametrize("lengths", list(itertools.permutations([2, 30, 50])))
def test_every_contraction_order_equals_einsum(lengths):
    torch.manual_seed(0)
    x, y, z = (torch.randn(8, length, 3, dtype=torch.float64) for length in lengths)
    tri = nn.Triaffine(3, 2, init=torch.nn.init.normal_).double()
    expected = torch.einsum("bxi,oikj,bzk,byj->bozxy", x, tri.weight, z, y)
    assert_same_with_gradients(tri(x, y, z), expected, [tri.weight])
    bi = nn.Biaffine(3, 2, bias_x=False, bias_y=False, init=torch.nn.init.normal_).double()
    expected = torch.einsum("bxi,oij,byj->boxy", x, bi.weight, y)
    assert_same_with_gradients(bi(x, y), expected, [bi.weight])


@pytest.mark.skipif(not REFERENCE.exists(), reason="supar's recorded outputs are not at hand")
def test_matches_supars_recorded_outputs():
    cases = json.loads(gzip.decompress(REFERENCE.read_bytes()))
    assert len(cases) == 128
    for case in cases:
        layer = getattr(nn, case["layer"])(**case["kwargs"]).eval()
        layer.load_state_dict({name: torch.tensor(w) for name, w in case["state"].items()})
        scores = layer(*map(torch.tensor, case["inputs"]))
        torch.testing.assert_close(scores, torch.tensor(case["output"]), rtol=1e-4, atol=1e-4)


def test_biaffine_has_a_direction():
    layer = nn.Biaffine(2, bias_x=False, bias_y=False)
    layer.load_state_dict({"weight": torch.tensor([[[0.0, 1.0], [0.0, 0.0]]])})
    a, b = torch.eye(2)[:, None]
    assert (layer.paired(a, b).item(), layer.paired(b, a).item()) == (1, 0)


@pytest.mark.parametrize("n_proj", [None, 3])
@pytest.mark.parametrize("changed", range(3))
def test_each_triaffine_input_matters(n_proj, changed):
    torch.manual_seed(0)
    layer = nn.Triaffine(4, n_proj=n_proj, init=torch.nn.init.normal_)
    inputs = list(torch.randn(3, 1, 2, 4))
    before = layer(*inputs)
    inputs[changed] = inputs[changed] + 1
    assert not torch.allclose(layer(*inputs), before)


@pytest.mark.parametrize("decompose", [False, True])
@pytest.mark.parametrize(("cls", "n_inputs"), [(nn.Biaffine, 2), (nn.Triaffine, 3)])
def test_a_new_layer_has_gradients(cls, n_inputs, decompose):
    layer = cls(4, decompose=decompose)
    layer(*torch.randn(n_inputs, 2, 3, 4)).sum().backward()
    assert all(weight.grad.any() for weight in layer.parameters())
    assert decompose or not layer.weight.any()


def test_dropout_shares_one_mask_along_the_sequence():
    torch.manual_seed(0)
    dropped = nn.Biaffine(4, n_proj=50, dropout=0.5).mlp_x(torch.randn(2, 6, 4)) == 0
    assert dropped.any()
    assert (dropped == dropped[:, :1]).all()
    assert not torch.equal(dropped[0], dropped[1])


def test_paired_takes_more_rows_than_any_grid_could():
    assert nn.Triaffine(2).paired(*torch.ones(3, 200_000, 2)).shape == (200_000, 1)


def test_a_wrong_shape_names_the_input():
    with pytest.raises(ValueError, match=r"z must have shape \(batch, seq, 4\)"):
        nn.Triaffine(4)(torch.ones(1, 2, 4), torch.ones(1, 2, 4), torch.ones(1, 2, 5))

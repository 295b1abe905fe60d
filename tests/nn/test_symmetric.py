import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from sklearn_pairhead.nn import SymmetricPairHead


def by_the_formula(head, u, v, extra):
    state = {name: value.numpy() for name, value in head.state_dict().items()}
    f = np.concatenate([(u + v) / 2, u * v, extra])
    shares = np.ones(1)
    if "gate.weight" in state:
        shares = np.exp(state["gate.weight"] @ f + state["gate.bias"])
    z = np.zeros(head.out_dim)
    for k, share in enumerate(shares / shares.sum()):
        rows = slice(k * head.out_dim, (k + 1) * head.out_dim)
        z += share * (state["experts.weight"][rows] @ f + state["experts.bias"][rows])
    return z


@pytest.mark.parametrize("n_experts", [0, 1, 3])
@pytest.mark.parametrize("extra_dim", [0, 2])
def test_follows_the_formula_and_ignores_order(n_experts, extra_dim):
    torch.manual_seed(0)
    head = SymmetricPairHead(5, 4, n_experts, extra_dim).double()
    u, v = torch.randn(2, 9, 5, dtype=torch.float64)
    extra = torch.randn(9, extra_dim, dtype=torch.float64)
    given = extra if extra_dim else None
    expected = [by_the_formula(head, *row) for row in zip(u.numpy(), v.numpy(), extra.numpy())]
    np.testing.assert_allclose(head(u, v, given).detach(), expected)
    assert torch.equal(head(u, v, given), head(v, u, given))


def test_state_has_the_crates_names_and_shapes():
    state = load(save(SymmetricPairHead(5, 4, 3, 2).state_dict()))
    assert {name: tuple(value.shape) for name, value in state.items()} == {
        "experts.weight": (12, 12),
        "experts.bias": (12,),
        "gate.weight": (3, 12),
        "gate.bias": (3,),
    }


def test_one_expert_has_no_gate():
    head = SymmetricPairHead(5, 4)
    assert set(head.state_dict()) == {"experts.weight", "experts.bias"}
    assert torch.equal(head.gate_weights(torch.randn(3, 10)), torch.ones(3, 1))


@pytest.mark.parametrize(
    ("extra_dim", "extra"),
    [(2, None), (0, torch.ones(3, 2)), (2, torch.ones(3, 1)), (2, torch.ones(4, 2))],
)
def test_extra_is_required_exactly_when_declared(extra_dim, extra):
    with pytest.raises(ValueError, match=f"extra_dim={extra_dim}"):
        SymmetricPairHead(5, 4, extra_dim=extra_dim)(*torch.ones(2, 3, 5), extra)


def test_codes_must_have_one_shape():
    with pytest.raises(ValueError, match=r"got \(3, 5\) and \(1, 5\)"):
        SymmetricPairHead(5, 4)(torch.ones(3, 5), torch.ones(1, 5))

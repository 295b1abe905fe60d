"""Every shortcut gives the result of the plain layers."""

import tracemalloc

import numpy as np
import pytest
import torch
from helpers import E, assert_close, data, id_data, n_slots, output, quick

import sklearn_pairhead as sp
from sklearn_pairhead._inputs import arrays
from sklearn_pairhead._model import evaluate
from sklearn_pairhead._training import batches


@pytest.mark.parametrize(
    ("cls", "options"),
    [
        (sp.SymmetricPairClassifier, {}),
        (sp.SymmetricPairClassifier, {"n_experts": 1}),
        (sp.SymmetricPairClassifier, {"encoder_dim": None, "derived_features": ()}),
        (sp.BiaffineClassifier, {"scale": 0.5}),
        (sp.BiaffineClassifier, {"encoder_dim": None, "bias_y": False}),
        (sp.TriaffineClassifier, {}),
    ],
)
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_folded_readout_has_the_plain_values_and_gradients(cls, options, n_classes):
    X = np.random.default_rng(0).normal(size=(60, 4 * n_slots(cls) + 2))
    model = quick(cls, code_dim=4, early_stopping=False, learning_rate=0.05, **options)
    model.fit(X, np.arange(60) % n_classes)
    predicted = model.decision_function(X)
    chain = model.module_.double()
    *codes, extra = torch.from_numpy(X).split(4, dim=1)
    plain = chain(*codes, extra=extra)
    hidden, items = zip(*(evaluate.encode_items(chain, *slot) for slot in enumerate(codes)))
    folded = chain.outputs(hidden, chain.direct(items, extra))
    assert_close(predicted, plain.detach().squeeze(1), 1e-10)
    torch.testing.assert_close(
        *(torch.autograd.grad(out.sin().sum(), list(chain.parameters())) for out in (folded, plain))
    )


@pytest.mark.parametrize("encoder_dim", [None, 8])
@pytest.mark.parametrize("derived", [(), ("cosine",), ("abs_diff",), ("abs_diff", "cosine")])
@pytest.mark.parametrize(("n_experts", "n_extra"), [(1, 0), (3, 2)])
def test_looking_items_up_gives_the_plain_values(encoder_dim, derived, n_experts, n_extra):
    ids, _ = id_data(sp.SymmetricPairClassifier)
    extra = np.random.default_rng(0).normal(size=(60, n_extra))
    options = {"encoder_dim": encoder_dim, "derived_features": derived, "n_experts": n_experts}
    model = quick(sp.SymmetricPairClassifier, items=E, early_stopping=False, **options)
    model.set_params(learning_rate=0.05).fit(np.c_[ids, extra], ids.sum(axis=1) % 3)
    predicted = model.decision_function(np.c_[ids, extra])
    plain = model.module_.double()(*torch.from_numpy(E[ids.T]), extra=torch.from_numpy(extra))
    assert_close(predicted, plain.detach(), 1e-10)


def test_block_and_chunk_sizes_change_nothing(cls, monkeypatch):
    ids, y = id_data(cls, n=300)
    expected = output(quick(cls, items=E).fit(ids, y), E[ids])
    monkeypatch.setattr(arrays, "BLOCK_VALUES", 30)
    monkeypatch.setitem(batches.CHUNK_VALUES, "cpu", 1)
    assert_close(output(quick(cls, items=E).fit(ids, y), ids), expected)


def test_data_kept_on_the_device_trains_as_streamed_data_does(cls, monkeypatch):
    ids, y = id_data(cls)
    X, weights = np.c_[ids, y], np.arange(60)
    streamed = output(quick(cls, items=E).fit(X, y, weights), X)
    monkeypatch.setattr(batches, "has_room", lambda *_: True)
    assert_close(output(quick(cls, items=E).fit(X, y, weights), X), streamed, 1e-6)


def test_each_item_is_encoded_once_unless_there_is_no_room(monkeypatch):
    ids, y = id_data(sp.SymmetricPairClassifier)
    model = quick(sp.SymmetricPairClassifier, items=E.astype(np.float32)).fit(ids, y)
    counts = []
    model.module_.encoders[0].register_forward_hook(lambda _, x, h: counts.append(len(h)))
    cached = model.predict_proba(ids)
    assert counts == [len(E)]
    monkeypatch.setattr(evaluate, "ITEM_CACHE_BYTES", 0)
    assert_close(model.predict_proba(ids), cached, 1e-6)
    assert counts == [len(E), 60, 60]


def test_a_memmap_is_never_copied_whole(tmp_path):
    np.save(tmp_path / "X.npy", np.random.default_rng(0).random((60_000, 2, 128), np.float32))
    X = np.load(tmp_path / "X.npy", mmap_mode="r")
    model = quick(sp.SymmetricPairTransformer, max_epochs=1, batch_size=2048)
    model.fit(*data(type(model)))
    tracemalloc.start()
    model.fit(X, X[:, 0, 0] > 0.5).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 3

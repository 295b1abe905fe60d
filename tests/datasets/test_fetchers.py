"""The fetchers, against a loopback server that holds tiny files in each source's format."""

import hashlib
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from sklearn_pairhead import datasets
from sklearn_pairhead.datasets import _download

TWITCH = [b"from,to\n0,1\n", b'{"1": [7], "0": [7, 30]}']


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files[Path(self.path).name]
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    def hold(name, contents):
        paths = list(_download.SOURCES[name]["sha256"])
        checksums = {path: hashlib.sha256(body).hexdigest() for path, body in zip(paths, contents)}
        monkeypatch.setitem(_download.SOURCES[name], "sha256", checksums)
        server.files = {Path(path).name: body for path, body in zip(paths, contents)}

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.hold, server.requests, server.cut_at = hold, [], None
        monkeypatch.setattr(_download, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_files_are_fetched_by_commit_and_only_once(server):
    server.hold("twitch_ptbr", TWITCH)
    for _ in range(2):
        data = datasets.fetch_twitch_ptbr()
        assert (data.features.toarray().tolist(), data.edges.tolist()) == (
            [[1, 1], [1, 0]],
            [[0, 1]],
        )
    commit = _download.SOURCES["twitch_ptbr"]["commit"]
    assert [commit in path for path in server.requests] == [True, True]


def test_a_cut_off_or_altered_download_leaves_nothing_behind(server, tmp_path):
    server.hold("twitch_ptbr", TWITCH)
    server.cut_at = 5
    with pytest.raises(OSError, match=r"PTBR_edges\.csv.*incomplete.*Try again"):
        datasets.fetch_twitch_ptbr()
    server.cut_at, server.files["PTBR_edges.csv"] = None, b"from,to\n1,1\n"
    with pytest.raises(OSError, match="checksum"):
        datasets.fetch_twitch_ptbr()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    server.hold("twitch_ptbr", TWITCH)
    assert len(datasets.fetch_twitch_ptbr().edges) == 1


def test_cora(server):
    rows = sparse.csr_matrix([[1], [3], [2]])
    parts = [rows[:1], rows[1:], {0: [2, 2], 2: [0]}]
    server.hold("cora", [*map(pickle.dumps, parts), b"2\n1\n"])
    data = datasets.fetch_cora()
    assert (data.features.toarray().tolist(), data.edges.tolist()) == ([[1], [2], [3]], [[0, 2]])


def test_sentence_pairs(server):
    server.hold("stsb", [b'b,"a, too",1.5\n', b"b,c,2\n", "é,b,3\n".encode()])
    data = datasets.fetch_stsb()
    assert data.sentences[data.pairs_train].tolist() == [["b", "a, too"]]
    assert (data.sentences[data.pairs_test].tolist(), data.y_test) == ([["é", "b"]], [3])
    server.hold("sick", [b'1\t"b\ta\t4.5\tNEUTRAL\r\n'] * 3)
    data = datasets.fetch_sick()
    assert data.sentences[data.pairs_valid].tolist() == [['"b', "a"]]
    assert (data.relatedness_test, data.entailment_train) == ([4.5], ["NEUTRAL"])


def test_trees(server):
    tree = b"# text\n1-2\tI'm\t_\t_\t_\t_\t_\n1\tI\t_\t_\t_\t_\t2\n2\t'm\t_\t_\t_\t_\t0\n\n"
    server.hold("ud_ewt", [tree * 2, tree])
    np.testing.assert_equal(datasets.fetch_ud_ewt().dev, [(["I", "'m"], [2, 0])] * 2)


def test_drugs(server):
    server.hold("ddi_chchminer", [b"header\nD2,D1,O,CC,0.0\n"] * 3 + [b"header\nD1,O\nD2,CC\n"])
    data = datasets.fetch_drug_interactions()
    assert (data.smiles[data.pairs_test].tolist(), data.y_test) == ([["CC", "O"]], [0])
    server.hold("synergy_oneil", [b"header\nb\ta\tline\t-2.5\t4\n", b"header\nb\t01\na\t00\n"])
    data = datasets.fetch_drug_synergy()
    assert data.fingerprints[data.triples[0, :2]].tolist() == [[0, 1], [0, 0]]
    assert (data.y, data.folds) == ([-2.5], [4])


def test_cells_are_joined_on_their_ids(server):
    notes = b"header\nc3\tx\t0\tPia\nc2\ttype\t1\tLayer 4\nc1\tx\t0\tExcluded\n"
    server.hold("osmfish", [b"c1\tc2\nGad2\t5\t6\n", b"header\nc1\t0\t1\nc2\t2\t3\n", notes])
    data = datasets.fetch_osmfish()
    assert (data.counts.tolist(), data.coordinates.tolist()) == ([[6]], [[2, 3]])
    assert data.regions.tolist() == ["Layer 4"]

"""Pairs to try the library on: made offline, or fetched from public sources.

A fetcher downloads files that are pinned by commit and checksum, once, into
``sklearn_pairhead/`` under `data_home`, which defaults to scikit-learn's data folder. The data
keep their owners' terms, which each fetcher states as its source does.
"""

from ._biology import fetch_drug_interactions, fetch_drug_synergy, fetch_osmfish
from ._graphs import fetch_cora, fetch_twitch_ptbr
from ._made import load_digit_pairs, make_pairs
from ._text import fetch_sick, fetch_stsb, fetch_ud_ewt

__all__ = [
    "fetch_cora",
    "fetch_drug_interactions",
    "fetch_drug_synergy",
    "fetch_osmfish",
    "fetch_sick",
    "fetch_stsb",
    "fetch_twitch_ptbr",
    "fetch_ud_ewt",
    "load_digit_pairs",
    "make_pairs",
]

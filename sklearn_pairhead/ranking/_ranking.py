"""The two ranking functions."""

from typing import Any

import numpy as np
import torch

from .._checks import check_integer
from .._model.devices import working_on
from ._job import Job

MAX_MATRIX_BYTES = 2**32


def pairwise_scores(
    estimator: Any,
    A: Any,
    B: Any = None,
    *,
    output: Any = None,
    block_size: int = 256,
    verbose: int = 0,
) -> Any:
    """Score every item of A against every item of B.

    Parameters
    ----------
    estimator : fitted symmetric or biaffine classifier or regressor
        It may be inside a search, or end a pipeline of :class:`~.preprocessing.PerItem` steps.
    A, B : array or pandas frame of shape (n_items, code_dim)
        Codes for the first and the second slot. B defaults to A.
    output : label or int, optional
        The class whose logit is wanted, or the column of a target with several. Not needed
        for two classes, where it is the second, or for a single target.
    block_size : int, default=256
        Items of each table that are scored at once; 16 times as many on a GPU.
    verbose : int, default=0
        Show a progress bar.

    Returns
    -------
    array of shape (len(A), len(B))
        The values of ``decision_function``, or of a regressor's ``predict``. A frame, labelled
        by their indexes, if A or B is a pandas frame. Above 4 GiB, use :func:`top_k`.
    """
    job = Job(estimator, A, B, output, block_size)
    size = job.shape[0] * job.shape[1] * job.result_dtype.itemsize
    if size > MAX_MATRIX_BYTES:
        raise ValueError(
            f"A score matrix of shape {job.shape} takes {size / 2**30:.1f} GiB, and the limit is "
            f"{MAX_MATRIX_BYTES // 2**30} GiB. Use top_k, or pass a part of A at a time."
        )
    scores = np.empty(job.shape, dtype=job.result_dtype)
    with working_on(job.device, training=False):
        for rows, columns, block in job.blocks(verbose):
            torch.from_numpy(scores)[rows, columns] = job.finish(block)
    if job.first.labels is None and job.second.labels is None:
        return scores
    import pandas as pd

    return pd.DataFrame(scores, index=job.first.labels, columns=job.second.labels, copy=False)


def top_k(
    estimator: Any,
    A: Any,
    B: Any = None,
    *,
    k: int,
    exclude: Any = None,
    output: Any = None,
    block_size: int = 256,
    verbose: int = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """Find the k best partners of each item of A, without holding all scores.

    Parameters
    ----------
    estimator, A, B, output, block_size, verbose
        As in :func:`pairwise_scores`. Without B, no item is its own partner.
    k : int
        Number of partners.
    exclude : array-like or data frame of shape (n, 2), optional
        Pairs to leave out, as ids into A and B: row numbers, or the labels of a pandas frame.
        A symmetric estimator also leaves out their reversals, if B is not given or is a pandas
        frame like A.

    Returns
    -------
    indices : ndarray of shape (len(A), k)
        The partners' ids, best first: row numbers of B, or its labels if it is a pandas frame.
    scores : ndarray of shape (len(A), k)
        Their scores.
    """
    check_integer("k", k)
    job = Job(estimator, A, B, output, block_size)
    banned = job.banned(exclude)
    free = job.shape[1] - np.diff(banned.indptr)
    if k > free.min():
        raise ValueError(
            f"k={k} is too large: the item in row {free.argmin()} of A has only {free.min()} "
            f"possible partners, so k can be at most {free.min()}."
        )
    with working_on(job.device, training=False):
        dtype = torch.float64 if job.dtype == np.float64 else torch.float32
        best = torch.full((job.shape[0], k), -torch.inf, dtype=dtype, device=job.device)
        partners = torch.zeros_like(best, dtype=torch.int64)
        for rows, columns, block in job.blocks(verbose):
            merged = torch.cat([best[rows], block], dim=1)
            if banned.nnz:
                i, j = banned[rows, columns].nonzero()
                merged[torch.tensor(i).long(), torch.tensor(j).long() + k] = -torch.inf
            best[rows], chosen = merged.topk(k, dim=1)
            earlier = partners[rows].gather(1, chosen.clamp_max(k - 1))
            partners[rows] = torch.where(chosen < k, earlier, chosen - k + columns.start)
        indices, scores = partners.numpy(force=True), job.finish(best).numpy()
    labels = job.second.labels
    return indices if labels is None else labels.to_numpy()[indices], scores

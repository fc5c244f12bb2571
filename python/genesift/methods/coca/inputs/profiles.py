"""From prepared expression to profiles: whole, or along the leading directions where samples are many."""

from functools import partial

import numpy as np
from scipy import sparse

from genesift.methods.coca.kernels.profiles import Profiles, inverse

from .blocks import Block
from .preparation import Group, Prepared, fill_missing

MOST_EXACT_SAMPLES = 2000
# Data that is mostly 0 would grow many times over as a table. The values decide, so storage never changes a result.
MOST_EXACT_CELLS = 300
N_DIRECTIONS = 104
N_PASSES = 3


def is_truncated(data: Prepared, group: Group) -> bool:
    return len(group.samples) > (MOST_EXACT_CELLS if data.mostly_zero else MOST_EXACT_SAMPLES)


def profiles_of(data: Prepared, group: Group, *, center: bool, scaled: bool, seed: int) -> Profiles:
    """With many samples, the basis spans the leading directions of the `scaled` or unscaled profiles."""
    n_samples = len(group.samples)
    mean = group.mean.astype(np.float32)
    offset = mean if center else np.zeros_like(mean)
    length = np.sqrt(n_samples * (group.variance + (0 if center else group.mean**2))).astype(np.float32)
    if is_truncated(data, group):
        emphasis = inverse(length) ** 2 if scaled else np.ones_like(length)
        coordinates, basis = _truncated(data, group, offset, emphasis, np.random.default_rng(seed))
    else:
        values = data.dense(slice(None), group.samples)
        np.copyto(values, mean[:, None], where=np.isnan(values))
        coordinates = np.subtract(values, offset[:, None], out=values)
        basis = np.eye(n_samples, dtype=np.float32)
    return Profiles(coordinates, basis, length, mean)


def _truncated(
    data: Prepared, group: Group, offset: np.ndarray, emphasis: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Subspace iteration. The centring is implicit, so sparse blocks stay sparse."""
    blocks = data.blocks_of(group.samples)
    n_columns = len(blocks.columns)
    means, offsets = np.zeros((2, n_columns), np.float32)
    means[data.usable], offsets[data.usable] = group.mean, offset
    start = generator.standard_normal((len(offset), N_DIRECTIONS), np.float32)
    probes = np.zeros((n_columns, N_DIRECTIONS), np.float32)
    probes[data.usable] = start * np.sqrt(emphasis)[:, None]
    for number in range(1, N_PASSES + 1):
        over_samples = np.empty((len(blocks.rows), probes.shape[1]), np.float32)
        over_genes, gram = np.zeros(probes.shape), np.zeros((probes.shape[1],) * 2)
        work = partial(_there_and_back, probes=probes, means=means, offsets=offsets)
        for part, (there, back) in blocks.map(work, f"Finding directions, pass {number} of {N_PASSES}"):
            over_samples[part] = there
            over_genes += back
            gram += there.T.astype(float) @ there
        sizes, axes = np.linalg.eigh(gram)
        kept = sizes > 1e-10 * sizes[-1]
        orthonormal = axes[:, kept] / np.sqrt(sizes[kept])
        coordinates = over_genes[data.usable] @ orthonormal
        # Probes of one size keep the weak directions from drowning in float32's rounding.
        weighted = np.linalg.qr(coordinates * np.sqrt(emphasis)[:, None]).Q
        probes = np.zeros((n_columns, weighted.shape[1]), np.float32)
        probes[data.usable] = weighted * np.sqrt(emphasis)[:, None]
    return coordinates.astype(np.float32), over_samples @ orthonormal.astype(np.float32)


def _there_and_back(
    block: Block, probes: np.ndarray, means: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    block = fill_missing(block, means)
    if not sparse.issparse(block):
        block -= offsets
        there = block @ probes
        return there, block.T @ there
    there = block @ probes - offsets @ probes
    return there, block.T @ there - np.outer(offsets, there.sum(axis=0))

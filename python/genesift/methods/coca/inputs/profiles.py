"""From prepared expression to profiles: whole, or along the leading directions where samples are many."""

from functools import partial

import numpy as np
from scipy import sparse

from genesift.core.threads import pieces
from genesift.methods.coca.kernels.profiles import Profiles, inverse

from .blocks import BLOCK_VALUES, Block
from .preparation import Prepared
from .trend import Trend, fill_missing, over_columns

# A table of 20,000 genes then takes 160 MB, and finding its axes a second or two.
MOST_EXACT_SAMPLES = 2000
# Data that is mostly 0 would grow many times over as a table. The values decide, so storage never changes a result.
MOST_EXACT_CELLS = 300
# The 96 axes that the filters use, and a few spare, since the last of a randomised SVD are the least exact.
N_DIRECTIONS = 104
# The leading singular values are then right to three digits.
N_PASSES = 3


def is_truncated(data: Prepared, n_samples: int) -> bool:
    return n_samples > (MOST_EXACT_CELLS if data.mostly_zero else MOST_EXACT_SAMPLES)


def profiles_of(data: Prepared, trend: Trend, *, center: bool, scaled: bool, seed: int) -> Profiles:
    """What is left of each gene without its trend, though its means stay unless `center`.

    With many samples, the basis spans the leading directions of the `scaled` or unscaled profiles.
    """
    removed, scatter = trend.coefficients.copy(), trend.scatter
    if not center:
        removed[: len(trend.groups)] = 0
        scatter = scatter + sum(len(group.samples) * group.mean**2 for group in trend.groups)
    length = np.sqrt(scatter).astype(np.float32)
    if is_truncated(data, len(trend.samples)):
        emphasis = inverse(length) ** 2 if scaled else np.ones_like(length)
        coordinates, basis = _truncated(data, trend, removed, emphasis, np.random.default_rng(seed))
    else:
        coordinates = data.dense(slice(None), trend.samples)
        fill_missing(coordinates.T, trend.design, trend.coefficients)
        coordinates -= removed.T @ trend.design.T
        basis = np.eye(len(trend.samples), dtype=np.float32)
    return Profiles(coordinates, basis, length, trend.plainest_level().astype(np.float32))


def _truncated(
    data: Prepared, trend: Trend, removed: np.ndarray, emphasis: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Subspace iteration. The trend is taken from the products, so sparse blocks stay sparse."""
    blocks = data.blocks_of(trend.samples)
    n_columns = len(blocks.columns)
    fitted, removed = over_columns(data, trend.coefficients), over_columns(data, removed)
    start = generator.standard_normal((len(emphasis), N_DIRECTIONS), np.float32)
    probes = np.zeros((n_columns, N_DIRECTIONS), np.float32)
    probes[data.usable] = start * np.sqrt(emphasis)[:, None]
    # With many cells this is the largest array, so all passes and the basis share it.
    space = np.empty((len(blocks.rows), N_DIRECTIONS), np.float32)
    for number in range(1, N_PASSES + 1):
        over_samples = space[:, : probes.shape[1]]
        over_genes, gram = np.zeros(probes.shape), np.zeros((probes.shape[1],) * 2)
        work = partial(_there_and_back, probes=probes, fitted=fitted, removed=removed)
        for part, (there, back) in blocks.map(work, f"Finding directions, pass {number} of {N_PASSES}", trend.design):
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
    basis = space[:, : orthonormal.shape[1]]
    for rows in pieces(len(basis), BLOCK_VALUES // N_DIRECTIONS):
        basis[rows] = over_samples[rows] @ orthonormal.astype(np.float32)
    return coordinates.astype(np.float32), basis


def _there_and_back(
    block: Block, design: np.ndarray, probes: np.ndarray, fitted: np.ndarray, removed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    fill_missing(block, design, fitted)
    if not sparse.issparse(block):
        block -= design @ removed
        there = block @ probes
        return there, block.T @ there
    there = block @ probes - design @ (removed @ probes)
    return there, block.T @ there - removed.T @ (design.T @ there)

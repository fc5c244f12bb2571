"""Each gene's regression on the conditions and covariates. Later passes take it out, so the data stays as it is."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from genesift.methods.coca.kernels.regression import centred_within, orthonormal

from .blocks import Block, stored, total_of_squares
from .preparation import Group, Prepared

# Missing values take the fit, which is then made again. With a tenth missing, each round leaves a tenth of the error.
MOST_ROUNDS = 4
# Slopes in float32 leave about this share of the scatter of a gene that the covariates explain whole.
ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Trend:
    """`design @ coefficients` is the fit, `samples` × genes, and `scatter` each gene's sum of squares around it.

    The design has a column that marks each group, then the covariates: orthonormal, and centred within the groups.
    """

    groups: list[Group]
    samples: np.ndarray
    design: np.ndarray
    coefficients: np.ndarray
    scatter: np.ndarray

    @property
    def level(self) -> np.ndarray:
        return np.average([group.mean for group in self.groups], 0, [len(group.samples) for group in self.groups])

    @property
    def covariates(self) -> np.ndarray:
        return self.design[:, len(self.groups) :]

    def plainest_level(self) -> np.ndarray:
        """Each gene's level, at those observed covariates at which levels follow spread most closely.

        The overall mean would hold a share of every batch's shifts.
        """
        slopes = self.coefficients[len(self.groups) :]
        if not slopes.size:
            return self.level
        by_gene = np.vstack([self.level, slopes]).T
        spread = np.vander(np.sqrt(self.scatter), 2)
        left = by_gene - spread @ np.linalg.lstsq(spread, by_gene)[0]
        settings = np.column_stack([np.ones(len(self.samples)), self.covariates])
        return by_gene @ settings[np.sum(settings @ (left.T @ left) * settings, axis=1).argmin()]


def mean_trend(groups: list[Group]) -> Trend:
    """The groups' means, in their samples."""
    samples = np.sort(np.concatenate([group.samples for group in groups]))
    design = np.column_stack([np.isin(samples, group.samples) for group in groups]).astype(np.float32)
    means = np.array([group.mean for group in groups], np.float32)
    return Trend(groups, samples, design, means, np.sum([len(group.samples) * group.variance for group in groups], 0))


def fit_trend(data: Prepared, covariates: np.ndarray) -> Trend:
    """Of all samples. `covariates` is samples × columns."""
    plain = mean_trend(data.groups)
    basis = orthonormal(centred_within(covariates, data.conditions), covariates)
    if not basis.size:
        return plain
    design = np.hstack([plain.design, basis], dtype=np.float32)
    columns = np.hstack([plain.design / plain.design.sum(axis=0, dtype=float), basis])
    fitted = np.vstack([plain.coefficients, np.zeros((basis.shape[1], len(data.genes)))])
    for _ in range(MOST_ROUNDS):
        work = partial(_sums, fitted=over_columns(data, fitted))
        sums = sum(each for _, each in data.blocks.map(work, "Fitting covariates", design, columns))
        fitted, (squares, n_missing) = np.split(np.asarray(sums)[:, data.usable], [-2])
        if not n_missing.any():
            break
    scatter = squares - np.sum(design**2, axis=0, dtype=float).round() @ fitted**2
    scatter[scatter < ROUNDING * plain.scatter] = 0
    return Trend(data.groups, plain.samples, design, fitted.astype(np.float32), scatter)


def over_columns(data: Prepared, by_gene: np.ndarray) -> np.ndarray:
    """Rows over the usable genes, widened with 0 to all of a block's columns."""
    wide = np.zeros((len(by_gene), len(data.blocks.columns)), np.float32)
    wide[:, data.usable] = by_gene
    return wide


def fill_missing(block: Block, design: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Put the fit in place of missing values, and return their columns."""
    missing = np.isnan(stored(block))
    if not missing.any():
        return np.empty(0, int)
    rows, columns = (each[missing] for each in block.tocoo().coords) if sparse.issparse(block) else missing.nonzero()
    stored(block)[missing] = np.einsum("ij,ji->i", design[rows], coefficients[:, columns])
    return columns


def _sums(block: Block, design: np.ndarray, columns: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """By gene: its product with each of `columns`, its sum of squares, and its number of missing values."""
    n_missing = np.bincount(fill_missing(block, design, fitted), minlength=block.shape[1])
    return np.vstack([(block.T @ columns).T, total_of_squares(block), n_missing])

"""From an AnnData to the samples and genes that can be used, on a log scale, in the order of their names."""

import warnings
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.methods.coca.options import PreparationOptions

from .blocks import Block, Blocks, as_table, by_rows, stored, total, total_of_squares
from .detection import depth_measures, seldom_detected
from .scale import Survey, Transform, require_one_scale, survey, transform_for

# Two centred samples make every correlation ±1.
LEAST_SAMPLES = 3
# Room for the smallest set, and a background beside it.
LEAST_GENES = 20


@dataclass(frozen=True, eq=False)
class Group:
    """The samples of one condition, as positions in `Prepared.samples`, and each usable gene's moments there."""

    name: str
    samples: np.ndarray
    mean: np.ndarray
    variance: np.ndarray


@dataclass(frozen=True, eq=False)
class Prepared:
    """`blocks` still has every column, as a sample's total needs them; `usable` picks those of `genes`.

    `depth` is samples × measures of sequencing depth, of which the values may give none.
    """

    blocks: Blocks
    transform: Transform
    usable: np.ndarray
    genes: np.ndarray
    samples: np.ndarray
    groups: list[Group]
    mostly_zero: bool
    depth: np.ndarray
    min_detected: int

    @property
    def conditions(self) -> np.ndarray:
        """Each sample's position in `groups`."""
        codes = np.empty(len(self.samples), int)
        for code, group in enumerate(self.groups):
            codes[group.samples] = code
        return codes

    def blocks_of(self, samples: np.ndarray) -> Blocks:
        return replace(self.blocks, rows=self.blocks.rows[samples])

    def dense(self, genes: np.ndarray | slice, samples: np.ndarray | None = None) -> np.ndarray:
        """Genes × samples, by position: logged, not centred, NaN where missing. It costs a pass over the data."""
        blocks = self.blocks if samples is None else self.blocks_of(samples)
        columns = self.usable[genes]
        values = np.empty((len(columns), len(blocks.rows)), np.float32)
        for part, taken in blocks.map(partial(_take, columns=columns), "Reading genes"):
            values[:, part] = taken.T
        return values


def prepare(
    adata: AnnData,
    options: PreparationOptions,
    account: Account,
    conditions: pd.Series | None = None,
    *,
    incomplete: np.ndarray | bool = False,
    min_detected: int | None = 0,
    n_jobs: int = -1,
) -> Prepared:
    """`conditions` is categorical, with a value or NaN for each of `adata`'s samples.

    `incomplete` marks the samples that lack a covariate or a block. With `min_detected` None, the data decides.
    """
    genes, samples = adata.var_names.to_numpy(dtype=object), adata.obs_names.to_numpy(dtype=object)
    codes = np.zeros(len(samples), int) if conditions is None else conditions.cat.codes.to_numpy()
    labels = [""] if conditions is None else [str(label) for label in conditions.cat.categories]
    account.leave_out("expression", "samples", "no condition", np.count_nonzero(codes < 0), samples[codes < 0])
    incomplete = (codes >= 0) & incomplete
    account.leave_out("expression", "samples", "no covariate or block", incomplete.sum(), samples[incomplete])
    rows = np.argsort(samples.astype(str), kind="stable")
    rows = rows[((codes >= 0) & ~incomplete)[rows]]
    _require_samples(samples[rows], "")
    blocks = Blocks(by_rows(adata.X), rows, np.argsort(genes.astype(str), kind="stable"), n_jobs)
    found = survey(blocks)
    blocks, transform = _on_log_scale(blocks, found, samples, genes, options["transform"], account)
    depth = depth_measures(found, np.isin(rows, blocks.rows), transform)
    genes, samples, codes = genes[blocks.columns], samples[blocks.rows], codes[blocks.rows]
    blocks = blocks.held()

    members = [np.flatnonzero(codes == code) for code in range(len(labels))]
    for label, member in zip(labels, members, strict=True):
        _require_samples(samples[member], f" in the condition {label}" if label else "")
    missing, mean, variance = np.stack([_moments(replace(blocks, rows=blocks.rows[part])) for part in members], 1)
    if len(labels) > 1 and not variance.any(axis=1).all():
        raise InputError(
            f"No gene varies within the condition {labels[variance.any(axis=1).argmin()]}: its samples are all alike. "
            "Give each condition its own replicates."
        )
    reasons = {
        "mostly missing": ((missing > options["max_missing"]) | (missing == 1)).any(axis=0),
        "constant": ~variance.any(axis=0),
    }
    if min_detected != 0:
        seldom, min_detected = seldom_detected(blocks, min_detected)
        reasons[f"detected in fewer than {min_detected:,} samples"] = seldom
    usable = _usable_genes(genes, reasons, account)
    groups = [Group(labels[i], members[i], mean[i, usable], variance[i, usable]) for i in range(len(labels))]
    return Prepared(blocks, transform, usable, genes[usable], samples, groups, found.mostly_zero, depth, min_detected)


def _on_log_scale(
    blocks: Blocks, found: Survey, samples: np.ndarray, genes: np.ndarray, asked: str, account: Account
) -> tuple[Blocks, Transform]:
    if asked == "auto":
        require_one_scale(blocks, found, samples[blocks.rows])
    kind = found.kind if asked == "auto" else asked
    if kind == "counts" and found.has_negatives:
        raise InputError("The values cannot be counts, as some are negative. Set `transform` to auto, log or none.")
    if kind == "none" and found.kind != "none":
        message = "The values look like counts or unlogged intensities, but `transform` is none: they are not logged."
        warnings.warn(message, GenesiftWarning, stacklevel=2)
    empty = (found.n_missing == len(genes)) | ((found.totals == 0) & (kind == "counts"))
    if empty.all():
        raise InputError(
            f"The expression matrix has no values: all are missing or 0. Its genes are {examples(genes)}, and its "
            f"samples {examples(samples)}. Check the file, or choose another `layer`."
        )
    account.leave_out("expression", "samples", "no values", np.count_nonzero(empty), samples[blocks.rows[empty]])
    transform = transform_for(kind, found.totals[~empty], found.are_shares)
    return replace(blocks, rows=blocks.rows[~empty], transform=transform), transform


def _require_samples(samples: np.ndarray, where: str) -> None:
    if len(samples) < LEAST_SAMPLES:
        raise InputError(
            f"COCA needs at least {LEAST_SAMPLES} samples with values{where}, and found {len(samples)}"
            f"{': ' if len(samples) else ''}{examples(samples)}. Add samples"
            + (", or leave that label blank in `conditions`." if where else ": it compares genes across them.")
        )


def _moments(blocks: Blocks) -> np.ndarray:
    """Each gene's share of missing values, mean, and variance once the missing values are set to the mean."""
    n_samples = len(blocks.rows)
    n_missing, sums, squares = sum(found for _, found in blocks.map(_block_moments, "Summarising genes"))  # type: ignore[misc]
    mean = sums / np.maximum(n_samples - n_missing, 1)
    scatter = squares - sums * mean
    # A constant gene keeps a scatter of about this size from rounding.
    return np.stack([n_missing / n_samples, mean, np.where(scatter > 1e-12 * squares, scatter / n_samples, 0)])


def _block_moments(block: Block) -> np.ndarray:
    values = stored(block)
    missing = np.isnan(values)
    values[missing] = 0
    n_missing = total(block, missing, axis=0) if missing.any() else np.zeros(block.shape[1])
    return np.stack([n_missing, total(block, values, axis=0), total_of_squares(block)])


def _usable_genes(genes: np.ndarray, reasons: dict[str, np.ndarray], account: Account) -> np.ndarray:
    """A gene is counted under the first reason that holds."""
    usable, counts = np.ones(len(genes), bool), []
    for reason, holds in reasons.items():
        left_out = genes[usable & holds]
        account.leave_out("expression", "genes", reason, len(left_out), left_out)
        counts.append(f"{len(left_out):,} are {reason}")
        usable &= ~holds
    if usable.sum() < LEAST_GENES:
        raise InputError(
            f"COCA needs at least {LEAST_GENES} genes that vary, and found {usable.sum()}. Of the {len(genes):,} given "
            f"({examples(genes)}), {', '.join(counts)}. Give the whole expression matrix, since the other genes are "
            "the background, and check `max_missing` and `min_detected`."
        )
    return np.flatnonzero(usable)


def _take(block: Block, columns: np.ndarray) -> np.ndarray:
    return as_table(block[:, columns])

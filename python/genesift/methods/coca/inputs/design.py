"""The samples' covariates and blocks, from their annotation to numbers."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.errors import InputError, examples
from genesift.methods.coca.kernels.regression import LEAST_LEFT, centred_within, orthonormal, standardised
from genesift.methods.coca.options import DEPTH, CocaOptions

from .preparation import LEAST_SAMPLES, Prepared
from .trend import Trend, fit_trend

# Whole numbers with no more values than this, each of them repeated, are labels such as batch 1, 2 and 3.
MOST_NUMBERED_LABELS = 12


@dataclass(frozen=True, eq=False)
class Design:
    """`covariates` is samples × columns, with a column for each label but one. `terms` name them for the reader.

    Without donors or pairs, each sample is a block of its own.
    """

    covariates: np.ndarray
    terms: list[str]
    blocks: np.ndarray
    block_name: str | None
    trend: Trend

    def without_covariates(self, values: np.ndarray) -> np.ndarray:
        """One series over the samples. Slopes are measured within the conditions, and taken out between them too."""
        return values - self._effects @ ((values - values.mean()) @ self.trend.covariates)

    def effects_on(self, genes: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """The covariates' part in these genes × samples."""
        return (self._effects[samples] @ self.trend.coefficients[len(self.trend.groups) :, genes]).T

    @cached_property
    def _effects(self) -> np.ndarray:
        centred = standardised(self.covariates.T).T
        return centred @ np.linalg.pinv(self.trend.covariates.T @ centred, rtol=LEAST_LEFT)


def incomplete_samples(adata: AnnData, options: CocaOptions) -> np.ndarray:
    """Those of `adata`'s samples that lack a covariate or a block."""
    asked = [(name, "covariates") for name in _names(options["covariates"], adata) if not _is_built_in(name, adata)]
    if options["blocks"] is not None:
        if options["conditions"] is None:
            raise InputError("`blocks` serves the tests between `conditions`. To take donors out, use `covariates`.")
        asked.append((options["blocks"], "blocks"))
    incomplete = np.zeros(adata.n_obs, bool)
    for name, option in asked:
        missing = _column(adata, name, option).isna().to_numpy()
        if missing.all():
            raise InputError(f"No sample has a value of {name}. Fill that column, or leave it out of `{option}`.")
        incomplete |= missing
    return incomplete


def design_of(adata: AnnData, data: Prepared, options: CocaOptions) -> Design:
    covariates, terms, block_name = np.empty((len(data.samples), 0)), [], options["blocks"]
    for name in _names(options["covariates"], adata):
        if block_name in (None, name) and _makes_pairs(adata, name, data):
            block_name = name
            continue
        columns, term = _depth(data) if _is_built_in(name, adata) else _as_numbers(adata, name, data)
        covariates = np.hstack([covariates, columns])
        terms.append(term)
        _require_separable(covariates, name, data)
    blocks = np.arange(len(data.samples))
    if block_name is not None:
        blocks = pd.factorize(_column(adata, block_name, "blocks").iloc[data.blocks.rows])[0]
    return Design(covariates, terms, blocks, block_name, fit_trend(data, covariates))


def _names(asked: str | Sequence[str] | None, adata: AnnData) -> list[str]:
    """A name that is no column may be several, parted by commas."""
    given = [] if asked is None else [asked] if isinstance(asked, str) else asked
    if not isinstance(given, Sequence | pd.Index | np.ndarray) or not all(isinstance(name, str) for name in given):
        raise InputError("`covariates` names columns of the samples' annotation. Give a table of them as `clinical`.")
    names = (part for name in given for part in ([name] if name in adata.obs else map(str.strip, name.split(","))))
    return list(dict.fromkeys(names))


def _column(adata: AnnData, name: str, option: str) -> pd.Series:
    """NaN where the sample has no value."""
    if name not in adata.obs:
        close = difflib.get_close_matches(name, list(map(str, adata.obs)), n=1)
        offered = f"Did you mean {close[0]}?" if close else f"It has {examples(adata.obs, 12) or 'no columns'}."
        raise InputError(
            f"`{option}` names {name}, which is no column of the samples' annotation. {offered} A table of "
            "annotation comes in as `clinical`."
        )
    column = adata.obs[name]
    return column.mask(column.isin(["", np.inf, -np.inf]))


def _is_built_in(name: str, adata: AnnData) -> bool:
    return name == DEPTH and name not in adata.obs


def _makes_pairs(adata: AnnData, name: str, data: Prepared) -> bool:
    """Pairs serve as blocks. Taken out, they would leave each condition the mirror image of the other."""
    if len(data.groups) == 1 or _is_built_in(name, adata):
        return False
    column = adata.obs[name].iloc[data.blocks.rows]
    codes = pd.factorize(column)[0]
    has_partner = np.bincount(codes)[codes] > 1
    # Amounts such as ages coincide by chance.
    are_partners = has_partner.all() if column.dtype.kind in "iuf" else has_partner.any()
    return bool(are_partners) and np.bincount(codes * len(data.groups) + data.conditions).max() == 1


def _depth(data: Prepared) -> tuple[np.ndarray, str]:
    if not data.depth.size:
        raise InputError(
            "The values do not show sequencing depth, as they are neither counts nor have zeros. Name an annotation "
            "column that holds it in `covariates`."
        )
    return data.depth, "sequencing depth"


def _as_numbers(adata: AnnData, name: str, data: Prepared) -> tuple[np.ndarray, str]:
    column = _column(adata, name, "covariates").iloc[data.blocks.rows]
    codes, labels = pd.factorize(column)
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(float)
        if len(labels) > MOST_NUMBERED_LABELS or np.bincount(codes).min() < 2 or (numbers % 1).any():
            return numbers[:, None], f"{name} (a slope)"
    if len(labels) > len(codes) - LEAST_SAMPLES + 1:
        raise InputError(
            f"The covariate {name} has {len(labels):,} different labels in {len(codes):,} samples "
            f"({examples(labels)}), which leaves nothing to rank by. If it is a quantity, write it as plain numbers."
        )
    return codes[:, None] == np.arange(1, len(labels)), f"{name} ({len(labels):,} labels)"


def _require_separable(values: np.ndarray, name: str, data: Prepared) -> None:
    n_samples = len(values)
    within, overall = (
        orthonormal(centred_within(values, codes), values).shape[1]
        for codes in (data.conditions, np.zeros(n_samples, int))
    )
    if within < overall:
        raise InputError(
            f"The covariate {name} tells the conditions apart, so their effects cannot be separated. Leave it out of "
            "`covariates`. If it is the donor, give it as `blocks`."
        )
    if n_samples - len(data.groups) - within < LEAST_SAMPLES - 1:
        raise InputError(
            f"With {name}, the covariates take {within:,} degrees of freedom from {n_samples:,} samples, which leaves "
            "nothing to rank by. Give fewer `covariates`."
        )

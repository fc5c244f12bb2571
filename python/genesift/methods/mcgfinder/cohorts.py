"""mCGfinder on many cohorts in one call."""

import os
import warnings
from collections.abc import Callable, Mapping, Sized
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.data import Mutations
from genesift.core.errors import GenesiftError, GenesiftWarning, InputError, examples
from genesift.core.forks import unforked
from genesift.core.parallel import run_each
from genesift.io.mutations.read import read_mutations
from genesift.results import CohortResults, McgfinderResult

from .comparisons.across import compare_cohorts, genes_by_cohort
from .kernels.decomposition import FEWEST_SAMPLES
from .options import ManyCohortOptions
from .run import analyse, run


def run_apart(cohorts: Mapping[str, Mutations | GenesiftError], options: ManyCohortOptions) -> CohortResults:
    """A cohort that could not be converted from R is given as its error."""
    if options["samples"] is not None:
        raise InputError(
            "`samples` lists one cohort. For several, put each sample's cohort in `clinical`, and use `by`."
        )
    return _run_all(run, cohorts, options)


def run_split(mutations: Mutations, by: str, options: ManyCohortOptions) -> CohortResults:
    columns = list(dict.fromkeys(filter(None, [by, options["groups"]])))
    return _run_all(analyse, _split(read_mutations(mutations, options, sample_columns=columns), by), options)


def together(results: Mapping[str, McgfinderResult], failed: Mapping[str, str]) -> CohortResults:
    """The results, compared with each other."""
    return CohortResults(results, failed=failed, compare=partial(_compared, dict(results)))


@unforked()
def _compared(results: Mapping[str, McgfinderResult]) -> dict[str, pd.DataFrame]:
    return {"genes": genes_by_cohort(results), "groups": compare_cohorts(results)}


def _run_all(
    job: Callable[..., McgfinderResult], cohorts: Mapping[str, object], options: ManyCohortOptions
) -> CohortResults:
    # With the largest first, the workers end together.
    names = sorted(cohorts, key=lambda name: -_size(cohorts[name]))
    jobs = {name: (cohorts[name], options) for name in names if not isinstance(cohorts[name], GenesiftError)}
    outcomes = {**cohorts, **dict(run_each(job, jobs, "Cohorts", options["n_jobs"]))}
    results = {name: each for name, each in outcomes.items() if isinstance(each, McgfinderResult)}
    errors = {name: each for name, each in outcomes.items() if isinstance(each, GenesiftError)}
    if not results:
        first = next(iter(errors.values()))
        raise type(first)("\n".join(f"{name}: {error}" for name, error in errors.items())) from first.__cause__
    for name, error in errors.items():
        warnings.warn(f"{name} was not analysed: {error}", GenesiftWarning, stacklevel=5)
    return together(results, {name: str(error) for name, error in errors.items()})


def _size(cohort: object) -> int:
    if isinstance(cohort, str | os.PathLike):
        return os.path.getsize(cohort) if os.path.isfile(cohort) else 0
    return len(cohort) if isinstance(cohort, Sized) else 0


def named(cohorts: Any) -> dict[str, Any]:
    if isinstance(cohorts, Mapping) and cohorts:
        return {str(name): cohort for name, cohort in cohorts.items()}
    if not (isinstance(cohorts, list | tuple) and cohorts and all(isinstance(c, str | os.PathLike) for c in cohorts)):
        raise InputError("Give the cohorts as a list of files or by name, or name the column that holds them in `by`.")
    paths = [Path(path).absolute() for path in cohorts]
    # cBioPortal gives every study's file the same name, in a folder named after the study.
    for names in (
        [path.name.partition(".")[0] for path in paths],
        [p.name for p in paths],
        [p.parent.name for p in paths],
    ):
        if len(set(names) - {""}) == len(paths):
            return dict(zip(names, cohorts, strict=True))
    raise InputError(f"The cohorts' files need different names or folders: {examples(cohorts)}.")


def _split(adata: AnnData, by: str) -> dict[str, AnnData]:
    if by not in adata.obs:
        raise InputError(
            f"`by` names no column of the mutations or of `clinical`: {by}. They have {examples(adata.obs)}."
        )
    labels = adata.obs[by].astype("string").fillna("").to_numpy(object)
    members = {name: labels == name for name in sorted(set(labels))}
    unlabelled = members.pop("", np.empty(0, bool))
    if all(rows.sum() < FEWEST_SAMPLES for rows in members.values()):
        raise InputError(
            f"No value of {by} has {FEWEST_SAMPLES} samples: {examples(members)}. Choose another column for `by`."
        )
    if unlabelled.any():
        names = examples(adata.obs_names[unlabelled])
        message = f"Not analysed, for want of a value of {by}: {unlabelled.sum():,} of the samples ({names})."
        warnings.warn(message, GenesiftWarning, stacklevel=5)
    return {name: _cohort(adata, rows) for name, rows in members.items()}


def _cohort(adata: AnnData, members: np.ndarray) -> AnnData:
    """What reading these samples alone would give: without the genes and rows of other cohorts."""
    account, uns = Account.of(adata.uns), dict(adata.uns)
    genes = slice(None)
    for name in uns.keys() & {"mutations", "copy_number"}:
        uns[name] = uns[name][uns[name]["sample"].isin(adata.obs_names[members])]
    if "mutations" in uns:
        genes = adata.var_names.isin(uns["mutations"]["gene"].unique())
        account.leave_out("mutations", "rows", "in another cohort", len(adata.uns["mutations"]) - len(uns["mutations"]))
    part = AnnData(
        adata.X[members][:, genes],
        obs=adata.obs[members].copy(),
        var=adata.var.iloc[genes].copy(),
        layers={name: layer[members][:, genes] for name, layer in adata.layers.items() if name},
    )
    # Not by name: a cohort's result may go to those who should not see the others' patients.
    account.leave_out("mutations", "samples", "in another cohort", adata.n_obs - part.n_obs)
    account.leave_out("mutations", "genes", "in another cohort", adata.n_vars - part.n_vars)
    part.uns = uns | account.tables()
    return part

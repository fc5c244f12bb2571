"""mCGfinder on many cohorts in one call."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from anndata import AnnData

from ._mcgfinder import analyse
from ._parallel import run_each
from .account import Account
from .bridge import from_r
from .drivers.decomposition import FEWEST_SAMPLES
from .errors import GenesiftWarning, InputError, examples
from .io.mutations import read_mutations
from .options.base import describe, takes
from .options.mcgfinder import ManyCohortOptions, McgfinderOptions
from .results import McgfinderResult


@takes(ManyCohortOptions)
def mcgfinder_cohorts(mutations: Any, **options: Any) -> dict[str, McgfinderResult]:
    """Run `mcgfinder` on each of many cohorts, in parallel, and return the results by cohort.

    With a Dask client open, the cohorts are spread over its workers, which must be able to read the files.

    Parameters
    ----------
    mutations
        A list of files, each a cohort; a dict of cohorts by name; or with `by`, one input that holds them all.
    {options}
    """
    many = ManyCohortOptions.parse(options).converted(from_r)
    chosen = McgfinderOptions(**{name: getattr(many, name) for name in McgfinderOptions.specs()})
    if many.by is None:
        if chosen.samples is not None:
            raise InputError(
                "`samples` lists one cohort. For several, put each sample's cohort in `clinical`, and use `by`."
            )
        jobs = {name: (from_r(each, "mutations"), chosen, describe(each)) for name, each in _named(mutations).items()}
        results = run_each(_read_and_analyse, jobs, "Cohorts", many.n_jobs)
    else:
        adata = read_mutations(from_r(mutations, "mutations"), chosen, sample_columns=[many.by])
        jobs = {name: (part, chosen, describe(mutations)) for name, part in _split(adata, many.by).items()}
        results = run_each(analyse, jobs, "Cohorts", many.n_jobs)
    for name, result in results.items():
        result.run["cohort"] = name
        result.log(f"{name}: ")
    return results


def _read_and_analyse(mutations: Any, options: McgfinderOptions, source: Any) -> McgfinderResult:
    return analyse(read_mutations(mutations, options), options, source)


def _named(cohorts: Any) -> dict[str, Any]:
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
    unusable = [name for name, rows in members.items() if not name or rows.sum() < FEWEST_SAMPLES]
    if len(unusable) == len(members):
        raise InputError(
            f"No value of {by} has {FEWEST_SAMPLES} samples: {examples(members)}. Choose another column for `by`."
        )
    if unusable:
        sizes = examples((f"{name or 'no value'} ({members[name].sum()})" for name in unusable), most=50)
        message = f"Not analysed, for want of a value of {by} that {FEWEST_SAMPLES} samples share: {sizes}."
        warnings.warn(message, GenesiftWarning, stacklevel=3)
    return {name: _cohort(adata, rows) for name, rows in members.items() if name not in unusable}


def _cohort(adata: AnnData, members: Any) -> AnnData:
    """What reading these samples alone would give: without the genes and rows of other cohorts."""
    account, uns = Account(adata.uns["account"]), dict(adata.uns)
    genes = slice(None)
    if "mutations" in uns:
        uns["mutations"] = uns["mutations"][uns["mutations"]["sample"].isin(adata.obs_names[members])]
        genes = adata.var_names.isin(uns["mutations"]["gene"].unique())
        account.leave_out("mutations", "rows", "in another cohort", len(adata.uns["mutations"]) - len(uns["mutations"]))
    part = AnnData(
        adata.X[members][:, genes],
        obs=adata.obs[members].copy(),
        var=adata.var.iloc[genes].copy(),
        layers={name: layer[members][:, genes] for name, layer in adata.layers.items() if name},
    )
    account.leave_out("mutations", "samples", "in another cohort", adata.n_obs - part.n_obs)
    account.leave_out("mutations", "genes", "in another cohort", adata.n_vars - part.n_vars)
    part.uns = uns | {"account": account.table()}
    return part

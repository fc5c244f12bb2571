"""The two methods joined: mCGfinder's drivers guide COCA, and its subgroups are COCA's conditions."""

import dataclasses
import logging
import warnings
from typing import Any

import pandas as pd

from genesift.core.account import Account
from genesift.core.barcodes import AMBIGUOUS, MATCHED, match_samples
from genesift.core.data import Expression, GeneSets
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.core.options import complete, record
from genesift.io.expression.read import read_expression
from genesift.io.options import ExpressionOptions
from genesift.methods.coca import run as coca
from genesift.methods.coca.inputs import LEAST_SAMPLES
from genesift.results import CocaResult, McgfinderResult

from .contrast import contrast
from .options import JoinOptions

logger = logging.getLogger("genesift")


def run(
    result: McgfinderResult, expression: Expression, gene_sets: GeneSets | None, options: JoinOptions, seed: int
) -> CocaResult:
    if options["versus"] is not None and options["subgroup"] in (None, options["versus"]):
        raise InputError("`versus` needs another component, in `subgroup`, to compare with.")
    chosen = [name for name in ("subgroup", "carriers", "conditions") if dict(options)[name] is not None]
    if len(chosen) > 1:
        raise InputError(f"`{chosen[0]}` sets the conditions, so give it or `{chosen[1]}`, not both.")
    has_contrast = options["subgroup"] is not None or options["carriers"] is not None
    if gene_sets is not None and not has_contrast:
        raise InputError("With `gene_sets` alone, nothing comes from mCGfinder. Set `subgroup` or `carriers`.")
    sets = _usable_driver_sets(result, options["min_genes"]) if gene_sets is None else gene_sets
    source = f"an mCGfinder analysis ({result.run['preset']} preset; Xi et al. 2017)"
    methods = [f"The known genes were the significant genes of {source}."] if gene_sets is None else []
    if has_contrast:
        groups = contrast(result, options)
        ranking = _between(groups, result, expression, sets, options, seed)
        named = " and ".join(groups.cat.categories[::-1])
        methods.append(f"The conditions were {named} in {source}, matched to the expression samples by name.")
    else:
        ranking = coca.run(expression, sets, options, seed)
    run = ranking.run | {
        "parameters": record(JoinOptions, options),
        "mcgfinder": {key: result.run[key] for key in ("preset", "version", "inputs", "parameters")},
        "methods": [*methods, *ranking.run.get("methods", [])],
    }
    return dataclasses.replace(ranking, run=run)


def driver_sets(result: McgfinderResult) -> dict[str, list[str]]:
    genes, components = result.drivers["gene"].tolist(), result.components
    within = components[components["qvalue"] < result.run["parameters"]["q_threshold"]]
    sets = {"drivers": genes}
    for number, rows in within.groupby("component"):
        members = set(rows["gene"])
        subset = [gene for gene in genes if gene in members]
        if subset and subset != genes and components["component"].max() > 1:
            sets[f"drivers of subgroup {number}"] = subset
    return sets


def _usable_driver_sets(result: McgfinderResult, fewest: int) -> dict[str, list[str]]:
    if len(result.drivers) < fewest:
        raise InputError(
            f"mCGfinder found {len(result.drivers)} significant genes, and COCA needs {fewest} to guide it. "
            "Give `gene_sets` with `subgroup` or `carriers`, or give COCA the leading genes of your choice."
        )
    return driver_sets(result)


def _between(
    groups: pd.Series, result: McgfinderResult, expression: Expression, sets: GeneSets, options: JoinOptions, seed: int
) -> CocaResult:
    adata = read_expression(expression, options)
    matches = match_samples(adata.obs_names, result.samples["sample"]).set_index("sample")
    component = matches["match"].map(result.samples.set_index("sample")["component"])
    conditions = _conditions(groups, matches["match"])
    account = Account.of(adata.uns).include(_matching_account(matches["outcome"], conditions))

    # The expression has been read, and must not be read in the same way again.
    ranking = coca.run(adata, sets, options | complete(ExpressionOptions) | {"conditions": conditions}, seed)
    samples = ranking.clinical["sample"].astype(str)
    clinical = ranking.clinical.assign(
        mutation_sample=samples.map(matches["match"]).fillna(""), component=samples.map(component).astype("Int64")
    )
    tables: dict[str, Any] = _continued(account, ranking).tables()
    return dataclasses.replace(ranking, clinical=clinical, **tables)


def _continued(account: Account, ranking: CocaResult) -> Account:
    """COCA's account starts again from the expression that was read here, which must count once."""
    later = ranking.account
    for unit, count in later[later["input"] == "expression"].groupby("unit")["count"].sum().items():
        account.read("expression", unit, -count)
    return account.include(Account.of(ranking.tables()))


def _conditions(groups: pd.Series, matches: pd.Series) -> pd.Series:
    """Each expression sample's group, by the sample of the mutations that it matches."""
    if matches.isna().all():
        raise InputError(
            f"No expression sample ({examples(matches.index, 3)}) matches a sample of the mutations "
            f"({examples(groups.index, 3)}). Name them alike, or by TCGA barcodes of the same tumours."
        )
    conditions = groups.reindex(matches).set_axis(matches.index)
    if (sizes := conditions.value_counts(sort=False)).min() < LEAST_SAMPLES:
        raise InputError(
            f"Each condition needs {LEAST_SAMPLES} samples with both mutations and expression, and there are "
            f"{' and '.join(f'{size} in {name}' for name, size in sizes.items())}. Choose larger groups."
        )
    return conditions


def _matching_account(outcomes: pd.Series, conditions: pd.Series) -> Account:
    account = Account()
    account.read("matching to mutations", "samples", len(outcomes))
    reasons = outcomes.mask((outcomes == MATCHED) & conditions.isna(), "in neither group")
    for reason, names in reasons[reasons != MATCHED].groupby(reasons).groups.items():
        account.leave_out("matching to mutations", "samples", reason, len(names), names)
    logger.info(f"Matched {(outcomes == MATCHED).sum():,} of {len(outcomes):,} expression samples to mutations.")
    if len(unclear := outcomes.index[outcomes == AMBIGUOUS]):
        warnings.warn(
            f"Left out {len(unclear):,} expression samples of patients with several tumour samples that fit equally "
            f"well: {examples(unclear)}. Keep one for each patient to use them.",
            GenesiftWarning,
            stacklevel=6,
        )
    return account

"""The two methods joined: mCGfinder's drivers guide COCA, and its subgroups are COCA's conditions."""

import dataclasses
import logging
import warnings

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

from .options import JoinOptions

logger = logging.getLogger("genesift")

UNTESTED_CHANGE = (
    "A set's q-value says whether its genes are coordinated, not whether the subgroups differ. "
    "The ranking by change has no test: random groups give one too."
)


def run(
    result: McgfinderResult, expression: Expression, gene_sets: GeneSets | None, options: JoinOptions, seed: int
) -> CocaResult:
    if options["versus"] is not None and options["subgroup"] in (None, options["versus"]):
        raise InputError("`versus` needs another component, in `subgroup`, to compare with.")
    if options["subgroup"] is not None and options["conditions"] is not None:
        raise InputError("`subgroup` sets the conditions, so give it or `conditions`, not both.")
    if gene_sets is not None and options["subgroup"] is None:
        raise InputError(
            "With `gene_sets` and no `subgroup`, nothing comes from mCGfinder. Set `subgroup`, or run COCA."
        )
    sets = _usable_driver_sets(result, options["min_genes"]) if gene_sets is None else gene_sets
    source = f"an mCGfinder analysis ({result.run['preset']} preset; Xi et al. 2017)"
    methods = [f"The known genes were the significant genes of {source}."] if gene_sets is None else []
    if options["subgroup"] is None:
        ranking = coca.run(expression, sets, options, seed)
    else:
        ranking = _between_subgroups(result, expression, sets, options, seed)
        methods.append(f"The conditions were subgroups of {source}, matched to the expression samples by name.")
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
        if subset and subset != genes:
            sets[f"drivers of subgroup {number}"] = subset
    return sets


def _usable_driver_sets(result: McgfinderResult, fewest: int) -> dict[str, list[str]]:
    if len(result.drivers) < fewest:
        raise InputError(
            f"mCGfinder found {len(result.drivers)} significant genes, and COCA needs {fewest} to guide it. "
            "Give `gene_sets` with `subgroup`, or give COCA the leading genes of your choice."
        )
    return driver_sets(result)


def _between_subgroups(
    result: McgfinderResult, expression: Expression, sets: GeneSets, options: JoinOptions, seed: int
) -> CocaResult:
    adata = read_expression(expression, options)
    matches = match_samples(adata.obs_names, result.samples["sample"]).set_index("sample")
    component = matches["match"].map(result.samples.set_index("sample")["component"])
    conditions = _conditions(component, result.samples, options)
    account = Account(adata.uns["account"]).include(_matching_account(matches["outcome"], conditions))

    # The expression has been read, and must not be read in the same way again.
    ranking = coca.run(adata, sets, options | complete(ExpressionOptions) | {"conditions": conditions}, seed)
    samples = ranking.clinical["sample"].astype(str)
    clinical = ranking.clinical.assign(
        mutation_sample=samples.map(matches["match"]).fillna(""), component=samples.map(component).astype("Int64")
    )
    run = ranking.run | {"notes": [*ranking.run["notes"], UNTESTED_CHANGE]}
    return dataclasses.replace(ranking, clinical=clinical, account=_continued(account, ranking.account), run=run)


def _continued(account: Account, later: pd.DataFrame) -> pd.DataFrame:
    """COCA's account starts again from the expression that was read here, which must count once."""
    for unit, count in later[later["input"] == "expression"].groupby("unit")["count"].sum().items():
        account.read("expression", unit, -count)
    return account.include(Account(later)).table()


def _conditions(component: pd.Series, cohort: pd.DataFrame, options: JoinOptions) -> pd.Series:
    """The reference first, so that a positive change is a larger part in the subgroup."""
    if component.isna().all():
        raise InputError(
            f"No expression sample ({examples(component.index, 3)}) matches a sample of the mutations "
            f"({examples(cohort['sample'], 3)}). Name them alike, or by TCGA barcodes of the same tumours."
        )
    numbers = sorted(set(cohort["component"]) - {0})
    reference = (
        [options["versus"]] if options["versus"] else [number for number in numbers if number != options["subgroup"]]
    )
    groups = {
        f"subgroup {options['versus']}" if options["versus"] else "other subgroups": component.isin(reference),
        f"subgroup {options['subgroup']}": component == options["subgroup"],
    }
    if min(members.sum() for members in groups.values()) < LEAST_SAMPLES:
        sizes = ", ".join(f"{(component == number).sum()} in subgroup {number}" for number in numbers)
        raise InputError(
            f"Each condition needs {LEAST_SAMPLES} samples with both mutations and expression, and there are "
            f"{sizes}. Choose another `subgroup` or `versus`."
        )
    conditions = pd.Series(pd.Categorical([None] * len(component), list(groups), ordered=True), component.index)
    for name, members in groups.items():
        conditions[members] = name
    return conditions


def _matching_account(outcomes: pd.Series, conditions: pd.Series) -> Account:
    account = Account()
    account.read("matching to mutations", "samples", len(outcomes))
    reasons = outcomes.mask((outcomes == MATCHED) & conditions.isna(), "in neither subgroup")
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

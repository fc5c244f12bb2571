"""COCA from input to result."""

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.data import Expression, GeneSets
from genesift.core.errors import InputError, examples
from genesift.core.options import complete, record, specs
from genesift.core.threads import one_blas_thread
from genesift.genes.go import names_go_sets
from genesift.io.expression.read import read_expression, read_with_sets
from genesift.results import CocaResult, run_record
from genesift.results.coca import best_first

from . import tables
from .default import fit as default
from .description import describe_run
from .inputs.activity import activities
from .inputs.conditions import conditions_of
from .inputs.design import design_of, incomplete_samples
from .inputs.known_genes import find_known, hint_at_raw
from .inputs.preparation import prepare
from .options import CocaOptions
from .paper import fit as paper


def run(expression: Expression, gene_sets: GeneSets, options: CocaOptions, seed: int) -> CocaResult:
    adata, sets = read_with_sets(expression, gene_sets, options)
    account, is_paper = Account.of(adata.uns), options["preset"] == "paper"
    source, all_genes = options["conditions"], adata.var_names.to_numpy()
    conditions = None if source is None else conditions_of(source, adata, only_two=is_paper)
    hint_at_raw(sets, adata)

    with one_blas_thread():
        data = prepare(
            adata,
            options,
            account,
            conditions,
            incomplete=incomplete_samples(adata, options),
            min_detected=0 if is_paper else options["min_detected"],
            n_jobs=options["n_jobs"],
        )
        known = find_known(sets, data.genes, all_genes, options["min_genes"], account, options["orthologues"])
        design = design_of(adata, data, options)
        activity = activities(data, design, known.sets)
        if is_paper:
            rankings, methods = paper.fit(data, known.sets, options, seed)
        else:
            rankings, methods = default.fit(data, design, known.sets, activity, options, seed)

    summary = tables.sets_table(known.table, rankings, activity, data.depth, options["q_threshold"])
    ranked = summary[summary["skipped"] == ""]
    names = ranked["gene_set"].tolist()
    by_name = dict(zip(names, rankings, strict=True))
    best = {name: by_name[name] for name in best_first(summary)["gene_set"]}
    return CocaResult(
        genes=tables.genes_table(ranked, rankings, known.positions, data.genes),
        sets=summary,
        samples=tables.samples_table(names, rankings, activity, data),
        profiles=tables.profiles_table(tables.leading_genes(list(best.values())), data, design, options["center"]),
        scores=tables.scores_table(best, data.genes),
        clinical=tables.clinical_table(adata.obs.iloc[np.sort(data.blocks.rows)]),
        **account.tables(),
        run=run_record(
            "coca",
            record(CocaOptions, options),
            seed=seed,
            **describe_run(data, design, summary, options, methods, names_go_sets(gene_sets)),
        ),
    )


def profiles_again(result: CocaResult, expression: Expression, genes: pd.Series) -> pd.DataFrame:
    """The table `profiles` for other genes, from the run's data, read and prepared as it was then."""
    recorded = result.run["parameters"].items()
    # The result has the annotation. Other tables that were given in memory are recorded by their type alone.
    wanted = specs(CocaOptions).keys() - {"clinical", "conditions", "blocks", "orthologues"}
    options = complete(CocaOptions, **{name: each for name, each in recorded if name in wanted and str(each)[0] != "<"})
    adata = read_expression(expression, options)
    adata.obs = result.clinical.set_index(result.clinical["sample"].astype(str)).reindex(adata.obs_names)
    samples = result.samples.drop_duplicates("sample").astype({"sample": str}).set_index("sample")
    conditions = samples.get("condition", pd.Series("", samples.index)).astype("category").reindex(adata.obs_names)
    if conditions.isna().all() or not genes.isin(adata.var_names).any():
        raise InputError(
            f"The data lacks the result's samples ({examples(samples.index, 3)}) or genes ({examples(genes, 3)}). "
            "Give the data of the run as `expression`."
        )
    data = prepare(adata, options, Account(), conditions, n_jobs=options["n_jobs"])
    positions = np.flatnonzero(pd.Index(data.genes).isin(genes))
    return tables.profiles_table(positions, data, design_of(adata, data, options), options["center"])

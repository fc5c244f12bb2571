"""mCGfinder from input to result."""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from .account import Account
from .bridge import from_r
from .drivers.decomposition import FEWEST_SAMPLES
from .errors import InputError, examples
from .io.mutations import read_mutations
from .io.networks import read_network
from .options.base import describe, takes
from .options.mcgfinder import McgfinderOptions
from .results import McgfinderResult, run_record
from .results.leading_genes import edges_among, leading_genes, mutations_of


@takes(McgfinderOptions)
def mcgfinder(mutations: Any, **options: Any) -> McgfinderResult:
    """Find a cohort's driver genes, also those mutated in one subgroup only.

    Parameters
    ----------
    mutations
        A path, a folder or a list of paths; a MAF or a matrix as a DataFrame; an AnnData; or an R object.
    {options}
    """
    chosen = McgfinderOptions.parse(options).converted(from_r)
    result = analyse(read_mutations(from_r(mutations, "mutations"), chosen), chosen, describe(mutations))
    result.log()
    return result


def analyse(adata: AnnData, options: McgfinderOptions, source: Any) -> McgfinderResult:
    """The result for a cohort that has been read. `source` describes the input, for the record."""
    _check_cohort(adata)
    account = Account(adata.uns.get("account"))
    network = read_network(options.network, options, account)
    fit = import_module(f"._{options.preset}_preset", __package__).fit(adata, network, options, account)

    genes = fit.genes.sort_values(["qvalue", "pvalue", "n_mutated", "gene"], ascending=[True, True, False, True])
    genes = genes.reset_index(drop=True)
    genes.insert(1, "rank", np.arange(len(genes)) + 1)
    genes.insert(4, "significant", genes["qvalue"] < options.q_threshold)
    rank = pd.Index(genes["gene"]).get_indexer(fit.components["gene"])
    components = fit.components.iloc[np.lexsort((rank, fit.components["pvalue"], fit.components["component"]))]
    burden = pd.Series((adata.X > 0).sum(axis=1).A1, adata.obs_names)
    samples = fit.samples.assign(n_mutated_genes=burden[fit.samples["sample"]].to_numpy())
    leading = leading_genes(genes)
    return McgfinderResult(
        genes=genes,
        samples=samples,
        components=components.reset_index(drop=True),
        mutations=mutations_of(leading, adata, exact=not options.matches_names),
        edges=edges_among(leading, network, exact=not options.matches_names),
        clinical=adata.obs.drop(columns="sample", errors="ignore").rename_axis("sample").reset_index(),
        account=account.table(),
        run=run_record("mcgfinder", options, inputs={"mutations": source}, **{"network": network.name, **fit.facts}),
    )


def _check_cohort(adata: AnnData) -> None:
    if adata.n_obs < FEWEST_SAMPLES:
        raise InputError(
            f"mCGfinder needs at least {FEWEST_SAMPLES} samples, and the cohort has {adata.n_obs} "
            f"({examples(adata.obs_names)}). Give all the cohort's files in one call."
        )
    if not adata.X.count_nonzero():
        raise InputError("The cohort has no protein-changing mutation. Give its full, annotated mutation calls.")

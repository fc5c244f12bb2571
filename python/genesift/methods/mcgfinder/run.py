"""mCGfinder from input to result."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.data import Mutations
from genesift.core.errors import InputError, examples
from genesift.core.options import record, with_fallbacks
from genesift.core.threads import one_blas_thread
from genesift.io.mutations.read import read_mutations
from genesift.io.networks.read import read_network
from genesift.results import McgfinderResult, run_record

from .comparisons.within import with_comparisons
from .default import fit as default
from .inputs.copy_number import without_segments
from .kernels.decomposition import FEWEST_SAMPLES
from .options import McgfinderOptions, matches_names
from .paper import fit as paper
from .subgroup_options import LIMITS
from .tables import copy_number_of, edges_among, leading_genes, mutations_of

PRESETS = {"default": default.fit, "paper": paper.fit}


def run(mutations: Mutations, options: McgfinderOptions) -> McgfinderResult:
    columns = [] if options["groups"] is None else [options["groups"]]
    return analyse(read_mutations(mutations, options, sample_columns=columns), options)


@one_blas_thread()
def analyse(adata: AnnData, options: McgfinderOptions) -> McgfinderResult:
    """The result for a cohort that has been read."""
    _check_cohort(adata)
    options = with_fallbacks(options, LIMITS[options["preset"]])
    account = Account.of(adata.uns)
    if options["preset"] == "default":
        adata = without_segments(adata, account)
    network = read_network(options["network"], options, account)
    fit = PRESETS[options["preset"]](adata, network, options, account)

    genes = fit.genes.sort_values(["qvalue", "pvalue", "n_mutated", "gene"], ascending=[True, True, False, True])
    genes = genes.reset_index(drop=True)
    genes.insert(1, "rank", np.arange(len(genes)) + 1)
    genes.insert(4, "significant", genes["qvalue"] < options["q_threshold"])
    rank = pd.Index(genes["gene"]).get_indexer(fit.components["gene"])
    components = fit.components.iloc[np.lexsort((rank, fit.components["pvalue"], fit.components["component"]))]
    burden = pd.Series((adata.X > 0).sum(axis=1).A1, adata.obs_names)
    samples = fit.samples.assign(n_mutated_genes=burden[fit.samples["sample"]].to_numpy())
    leading, exact = leading_genes(genes), not matches_names(options)
    result = McgfinderResult(
        genes=genes,
        samples=samples,
        components=components.reset_index(drop=True),
        mutations=mutations_of(leading, adata, exact),
        copy_number=copy_number_of(leading, adata, exact),
        edges=edges_among(leading, network, exact),
        clinical=adata.obs.drop(columns="sample", errors="ignore").rename_axis("sample").reset_index(),
        run=run_record("mcgfinder", record(McgfinderOptions, options), **{"network": network.name, **fit.facts}),
        **account.tables() | fit.further,
    )
    return with_comparisons(result, options) if options["preset"] == "default" else result


def _check_cohort(adata: AnnData) -> None:
    if adata.n_obs < FEWEST_SAMPLES:
        raise InputError(
            f"mCGfinder needs at least {FEWEST_SAMPLES} samples, and the cohort has {adata.n_obs} "
            f"({examples(adata.obs_names)}). Give all the cohort's files in one call."
        )
    if not adata.X.count_nonzero():
        raise InputError("The cohort has no protein-changing mutation. Give its full, annotated mutation calls.")

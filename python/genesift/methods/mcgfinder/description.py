"""A run in words: its methods paragraph and its references."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from genesift.core.errors import examples
from genesift.genes.background import SILENT
from genesift.genes.network import Network
from genesift.methods.mcgfinder.kernels.cohort import Cohort

from .options import McgfinderOptions

# A gene with fewer carriers would hardly have been called.
FEWEST_NOTED_CARRIERS = 5
UNCALIBRATED = (
    "The published test treats all genes as equally mutable, so long genes are called too and its q-values are "
    "far too small. Use the default preset for a list to publish."
)
_EVIDENCE = {
    "truncating": "the share of truncating mutations",
    "hotspot": "recurrence of identical changes",
    "clustering": "clustering of missense mutations along the protein",
    "subgroup": "concentration in a subgroup of patients",
}
_MC3 = (
    "Ellrott K, et al. (2018). Scalable open science approach for mutation calling of tumor exomes using multiple "
    "genomic pipelines. Cell Systems 6:271."
)
_NETWORKS = {
    "builtin": (
        "a network of shared Gene Ontology annotations (Ashburner et al. 2000)",
        "Ashburner M, et al. (2000). Gene Ontology: tool for the unification of biology. Nature Genetics 25:25.",
    ),
    "string": (
        "STRING 12.0 (Szklarczyk et al. 2023)",
        "Szklarczyk D, et al. (2023). The STRING database in 2023: protein-protein association networks and functional "
        "enrichment analyses for any sequenced genome of interest. Nucleic Acids Research 51:D638.",
    ),
}


def describe_paper(options: McgfinderOptions, network: Network, n_components: int) -> list[str]:
    return [
        f"The mutation matrix, restricted to the {len(network.genes):,} genes of the network, was decomposed into "
        f"{n_components} components with graph Laplacian regularisation (λ = {options['smoothing']:g}), each but the "
        f"last holding at least {options['least_share']:.0%} of the samples.",
        "Gene scores were tested within each component against permutations of each sample's entries, with "
        "Benjamini-Hochberg correction within the component, and each gene was given its smallest q-value.",
    ]


def describe_default(
    cohort: Cohort,
    evidence: Collection[str],
    network: Network | None,
    catalogue: dict[str, list[str]],
    n_components: int,
    options: McgfinderOptions,
) -> dict[str, Any]:
    """`network` is None if it gave no weights."""
    methods, references = [], []
    if cohort.n_patients < len(cohort.samples):
        methods.append(f"Samples of one patient were merged, which left {cohort.n_patients:,} patients.")
    if not cohort.coverage.covers.all():
        methods.append("Each gene was tested only in the patients in whom it was sequenced.")
    rates = "the supplied gene lengths or rates"
    if options["gene_rates"] is None:
        rates = "passenger rates fitted on 24 TCGA cohorts (MC3, Ellrott et al. 2018, and Broad GDAC Firehose)"
        references.append(_MC3)
    inputs = [rates, "each patient's burden"]
    if (cohort.counted.effect == SILENT).any():
        inputs.append("each gene's silent mutations")
    methods.append(
        f"Protein-changing mutations were tested against an overdispersed background built from {_listing(inputs)}; "
        "mutations in patients with a high burden weighed less."
    )
    outcome = f"gave {n_components} subgroups of patients" if n_components > 1 else "found no subgroups"
    methods.append(
        "A mixture model of the drivers, the burden and, where known, the kinds of mutation, with the number of parts "
        f"chosen by marginal likelihood, {outcome}."
    )
    if further := [text for kind, text in _EVIDENCE.items() if kind in evidence]:
        apart = ", with the subgroups found anew without the tested gene" if "subgroup" in evidence else ""
        methods.append(f"Recurrence was combined with {_listing(further)}{apart}.")
    if catalogue["cohorts"]:
        but = (
            f", without {_listing(catalogue['left_out'])}, with which patients are shared"
            if catalogue["left_out"]
            else ""
        )
        methods.append(
            f"Genes were weighted by their evidence of selection in {len(catalogue['cohorts'])} other TCGA cohorts "
            f"(MC3, Ellrott et al. 2018, and Broad GDAC Firehose{but}), and tested against their pattern there."
        )
        references.append(_MC3)
    if network is None:
        methods.append("P-values were corrected by the Benjamini-Hochberg procedure.")
    else:
        name, *cited = _NETWORKS.get(network.name, (f"the supplied network ({network.name})",))
        references += cited
        methods.append(
            f"P-values were weighted by the evidence of each gene's neighbours in {name}, and corrected by "
            "the Benjamini-Hochberg procedure."
        )
    return {"methods": methods, "references": list(dict.fromkeys(references))}


def unlinked_note(network: Network, cohort: Cohort) -> str:
    return (
        f"The network links almost none of the tested genes, so it gives no evidence. It has "
        f"{examples(network.genes, 3)}; the cohort has {examples(cohort.genes[cohort.tested], 3)}. Give a `network` "
        "with the same kind of names."
    )


def left_out_note(cohorts: list[str]) -> list[str]:
    if not cohorts:
        return []
    them = "that cohort" if len(cohorts) == 1 else "those cohorts"
    return [f"Patients of TCGA's {_listing(cohorts)} were recognised, so the catalogue was used without {them}."]


def silent_excess_note(genes: pd.DataFrame) -> list[str]:
    flagged = genes[genes["silent_excess"] & (genes["n_carriers"] >= FEWEST_NOTED_CARRIERS)]
    if flagged.empty:
        return []
    names = flagged.sort_values(["n_carriers", "gene"], ascending=[False, True])["gene"]
    return [
        f"Far more silent mutations than expected: {examples(names, most=10)}. Local hypermutation or faulty calls may "
        "explain these genes' counts, so they are judged mainly by the kind and place of their mutations."
    ]


def _listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

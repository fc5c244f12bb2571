"""A run of the default preset in words: its columns, its methods paragraph and its references."""

from collections.abc import Collection
from typing import Any

from ..genes.background import SILENT
from ..genes.network import Network
from ..options.mcgfinder import McgfinderOptions
from .cohort import Cohort

COLUMNS = {
    "pvalue": "The combined p-value, adjusted by the network weight.",
    "component": "The subgroup in which the gene is most often mutated beyond its passengers.",
    "n_sites": "Different protein changes, with at most one of each class from a patient.",
    "n_truncating": "Those of them that are nonsense, splice-site or frameshift mutations.",
    "n_silent": "Different silent mutations. They raise the expected count.",
    "hotspot": "The residue that is changed most often.",
    "n_hotspot": "The mutations at that residue.",
    "p_recurrence": "More different changes than passengers explain.",
    "p_truncating": "A larger share of them truncating.",
    "p_hotspot": "The same change in more patients than at passenger sites.",
    "p_clustering": "Different missense changes close together in the protein.",
    "p_subgroup": "Mutations gathered in one subgroup, found without this gene.",
    "p_combined": "All the gene's own evidence, before the network.",
    "network_weight": "Above 1 where the gene's links and neighbours speak for it. The mean is 1.",
    "neighbours": "Network neighbours that are probably drivers, the strongest first.",
}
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


def describe_run(
    cohort: Cohort, evidence: Collection[str], network: Network | None, n_components: int, options: McgfinderOptions
) -> dict[str, Any]:
    """`network` is None if it gave no weights."""
    methods, references = [], []
    if cohort.n_patients < len(cohort.samples):
        methods.append(f"Samples of one patient were merged, which left {cohort.n_patients:,} patients.")
    if not cohort.coverage.covers.all():
        methods.append("Each gene was tested only in the patients in whom it was sequenced.")
    rates = "the supplied gene lengths or rates"
    if options.gene_rates is None:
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
        f"Network-regularised decomposition (λ = {options.smoothing:g}) of the genes with evidence of selection "
        f"{outcome}."
    )
    if further := [text for kind, text in _EVIDENCE.items() if kind in evidence]:
        apart = ", with the subgroups found anew without the tested gene" if "subgroup" in evidence else ""
        methods.append(f"Recurrence was combined with {_listing(further)}{apart}.")
    if network is None:
        methods.append("P-values were corrected by the Benjamini-Hochberg procedure.")
    else:
        name, *cited = _NETWORKS.get(network.name, (f"the supplied network ({network.name})",))
        references += cited
        methods.append(
            f"P-values were weighted by each gene's links and its neighbours' evidence in {name}, and corrected by "
            "the Benjamini-Hochberg procedure."
        )
    return {"methods": methods, "references": references, "columns": COLUMNS}


def _listing(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

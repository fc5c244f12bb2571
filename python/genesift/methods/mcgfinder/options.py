"""mCGfinder's options."""

from functools import partial
from typing import Annotated, Literal, TypedDict

from genesift.core.data import Table
from genesift.core.options import Jobs, Option
from genesift.io.options import MutationOptions, NetworkOptions

from .subgroup_options import SubgroupOptions

_of_default = partial(Option, preset="default")


class MethodOptions(TypedDict, total=False):
    preset: Annotated[
        Literal["default", "paper"],
        Option("default", "default gives calibrated q-values; paper is the method as published."),
    ]
    q_threshold: Annotated[float, Option(0.05, "Genes with a smaller q-value are significant.", low=0, high=1)]
    match_names: Annotated[
        bool | None,
        Option(None, "Match old and new gene names. On, except for the paper preset with your own network."),
    ]


class EvidenceOptions(TypedDict, total=False):
    gene_rates: Annotated[
        Table | None, _of_default(None, "Each gene's coding length or passenger rate, in place of the built-in.")
    ]
    sequenced: Annotated[
        Literal["auto", "exome", "listed"],
        _of_default(
            "auto",
            "The genes that samples without a declared panel were sequenced for: exome, or those listed in the input.",
        ),
    ]
    merge_patients: Annotated[bool, _of_default(True, "Count the samples of one patient once.")]
    subgroups: Annotated[bool, _of_default(True, "Take a gene's concentration in one subgroup as evidence.")]
    truncating: Annotated[bool, _of_default(True, "Take a high share of truncating mutations as evidence.")]
    hotspots: Annotated[bool, _of_default(True, "Take the same change in several patients as evidence.")]
    clustering: Annotated[bool, _of_default(True, "Take different changes close together in the protein as evidence.")]
    network_weights: Annotated[bool, _of_default(True, "Weigh each gene by its neighbours' evidence.")]
    catalogue: Annotated[bool, _of_default(True, "Use the genes and residues that other cohorts show to be selected.")]


class McgfinderOptions(MethodOptions, SubgroupOptions, NetworkOptions, MutationOptions, EvidenceOptions):
    pass


class CohortOptions(TypedDict, total=False):
    by: Annotated[str | None, Option(None, "The MAF or clinical column that says which cohort a sample is in.")]
    n_jobs: Jobs


class ManyCohortOptions(CohortOptions, McgfinderOptions):
    pass


def matches_names(options: McgfinderOptions) -> bool:
    """The authors' program takes names as written, and their results rest on that."""
    if options["match_names"] is not None:
        return options["match_names"]
    network = options["network"]
    return options["preset"] != "paper" or (isinstance(network, str) and network in ("builtin", "string"))

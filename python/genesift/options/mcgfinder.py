"""mCGfinder's options."""

from dataclasses import dataclass

from .base import option
from .evidence import EvidenceOptions
from .reading import MutationOptions, NetworkOptions


@dataclass(frozen=True, kw_only=True)
class McgfinderOptions(NetworkOptions, MutationOptions, EvidenceOptions):
    preset: str = option(
        "default", "default gives calibrated q-values; paper is the method as published.", choices=("default", "paper")
    )
    q_threshold: float = option(0.05, "Genes with a smaller q-value are significant.", low=0, high=1)
    smoothing: float = option(0.1, "The paper's lambda: how strongly neighbours' scores are drawn together.", low=0)
    least_share: float = option(0.15, "The least share of the samples in a component.", low=0, high=1)
    max_components: int = option(5, "The most components, counting the last, which takes the samples left.", low=1)
    match_names: bool | None = option(
        None, "Match old and new gene names. On, except for the paper preset with your own network.", bool
    )

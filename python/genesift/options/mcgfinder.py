"""mCGfinder's options."""

from dataclasses import dataclass

from ..errors import InputError
from .base import Options, option
from .evidence import EvidenceOptions
from .reading import MutationOptions, NetworkOptions


@dataclass(frozen=True, kw_only=True)
class McgfinderOptions(NetworkOptions, MutationOptions, EvidenceOptions):
    preset: str = option(
        "default", "default gives calibrated q-values; paper is the method as published.", choices=("default", "paper")
    )
    q_threshold: float = option(0.05, "Genes with a smaller q-value are significant.", low=0, high=1)
    smoothing: float = option(
        0.1, "The paper's lambda: how strongly neighbours' scores are drawn together.", low=0, high=1e9
    )
    least_share: float = option(0.15, "The least share of the samples in a component.", low=0, high=1)
    max_components: int = option(5, "The most components, counting the last, which takes the samples left.", low=1)
    match_names: bool | None = option(
        None, "Match old and new gene names. On, except for the paper preset with your own network.", bool
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (default, spec) in EvidenceOptions.specs().items():
            value = getattr(self, name)
            if self.preset == "paper" and (value is not default if spec.kind is object else value != default):
                raise InputError(f"The paper preset does not use `{name}`. Leave that out, or use the default preset.")

    @property
    def matches_names(self) -> bool:
        """The authors' program takes names as written, and their results rest on that."""
        if self.match_names is not None:
            return self.match_names
        return self.preset != "paper" or (isinstance(self.network, str) and self.network in ("builtin", "string"))


@dataclass(frozen=True, kw_only=True)
class CohortOptions(Options):
    by: str | None = option(None, "The MAF or clinical column that says which cohort a sample is in.", str)
    n_jobs: int = option(-1, "How many cohorts to work on at once; -1 uses every core.", low=-1)


@dataclass(frozen=True, kw_only=True)
class ManyCohortOptions(CohortOptions, McgfinderOptions):
    pass

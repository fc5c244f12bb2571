"""The result of mCGfinder."""

from dataclasses import dataclass

import pandas as pd

from .base import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class McgfinderResult(Result):
    """Driver genes, and the subgroups of samples that carry them.

    Its tables are `genes` (best first), `samples`, `components`, `mutations`, `edges`, `clinical` and `account`.
    `meanings(table)` explains their columns, and `run` has the preset, parameters and version.
    """

    method = "mcgfinder"
    tsv_tables = ("genes", "samples", "components", "account")

    components: pd.DataFrame
    mutations: pd.DataFrame
    edges: pd.DataFrame

    @property
    def drivers(self) -> pd.DataFrame:
        """The significant rows of `genes`."""
        return self.genes[self.genes["significant"]]

    def headline(self) -> str:
        return (
            f"mCGfinder, {self.run['preset']} preset: {len(self.drivers):,} of {len(self.genes):,} genes at "
            f"{self.threshold_text}, in {len(self.samples):,} samples."
        )

    def overview(self) -> pd.DataFrame:
        return self.genes[["rank", "gene", "n_mutated", "expected", "component", "qvalue"]].head(10)

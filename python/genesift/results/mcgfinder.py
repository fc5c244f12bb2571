"""The result of mCGfinder."""

from dataclasses import dataclass

import pandas as pd

from .base import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class McgfinderResult(Result):
    """Driver genes, and the subgroups of samples that carry them.

    Attributes
    ----------
    genes
        One row per tested gene, best first: gene, rank, pvalue, qvalue, significant, component, n_mutated,
        expected, and with the default preset each kind of evidence.
    samples
        sample, component, n_mutated_genes.
    components
        gene, component, score, pvalue, qvalue.
    mutations
        gene, sample, variant_class, for the leading genes. A matrix's class is "Mutated".
    edges
        gene_a, gene_b: the network among the leading genes.
    clinical
        sample, and the samples' annotation.
    account
        input, unit, outcome, count, examples: what was used and what was left out.
    run
        The preset, parameters and version.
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
            f"q < {self.run['parameters']['q_threshold']:g}, in {len(self.samples):,} samples."
        )

    def overview(self) -> pd.DataFrame:
        return self.genes[["rank", "gene", "n_mutated", "expected", "component", "qvalue"]].head(10)

"""Built-in data for trying both methods."""

import pandas as pd

from .evaluate.cohort_simulation import simulate_cohort
from .genes.demo_expression import myoblast_sets, myoblasts

__all__ = ["muscle_genes", "myoblast_sets", "myoblasts", "simulated_cohort"]


def simulated_cohort() -> pd.DataFrame:
    """A MAF table of 400 simulated tumours, with drivers planted in genes picked at random.

    `gs.evaluate.simulate_cohort` makes others, and returns the planted genes and subgroups too.
    """
    return simulate_cohort().mutations


def muscle_genes() -> list[str]:
    """The genes of striated muscle contraction, by the Gene Ontology: known genes for `myoblasts`."""
    return next(iter(myoblast_sets().values()))

"""Built-in data for trying both methods."""

import pandas as pd

from .evaluate.cohort_simulation import simulate_cohort

__all__ = ["simulated_cohort"]


def simulated_cohort() -> pd.DataFrame:
    """A MAF table of 400 simulated tumours, with drivers planted in genes picked at random.

    `gs.evaluate.simulate_cohort` makes others, and returns the planted genes and subgroups too.
    """
    return simulate_cohort().mutations

"""Genes that a preset cannot test."""

import pandas as pd

from genesift.core.errors import examples

# A gene with so many carriers may be a driver, and the user should hear that it was passed over.
OFTEN_MUTATED_SHARE, FEWEST_CARRIERS = 0.03, 3


def often_mutated_note(n_mutated: pd.Series, n_samples: int, reason: str) -> list[str]:
    """A sentence, or none. `n_mutated` is by gene, the most mutated first."""
    often = n_mutated[n_mutated >= max(FEWEST_CARRIERS, OFTEN_MUTATED_SHARE * n_samples)]
    named = examples((f"{gene} ({count} samples)" for gene, count in often.items()), most=20)
    return [f"Often mutated, but {reason} and so not tested: {named}."] if named else []

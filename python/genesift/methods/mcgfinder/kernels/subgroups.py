"""The default preset's subgroups, as arrays."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Subgroups:
    """Patients and genes are numbered as in the cohort, and subgroups from 0.

    Attributes
    ----------
    membership, probability
        Each patient's subgroup, and the chance that it belongs there.
    stability, is_hypermutated
        For each subgroup.
    shaping
        The genes that were fitted.
    views
        Sets of genes, each with the membership as found without those genes.
    mutated
        Patients × genes: 1 for a protein change.
    lesions
        The sets of genes that counted as one.
    kinds
        Patients × kinds of mutation: the counts outside the drivers.
    """

    membership: np.ndarray
    probability: np.ndarray
    stability: np.ndarray
    shaping: np.ndarray
    views: list[tuple[np.ndarray, np.ndarray]]
    mutated: sparse.csr_array
    lesions: list[np.ndarray]
    kinds: np.ndarray
    is_hypermutated: np.ndarray

    def __len__(self) -> int:
        return len(self.stability)

    @property
    def members(self) -> np.ndarray:
        """Subgroups × patients."""
        return np.equal.outer(np.arange(len(self)), self.membership)

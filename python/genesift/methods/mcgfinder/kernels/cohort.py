"""A cohort as the default preset tests it."""

from dataclasses import dataclass

import numpy as np

from .coverage import Coverage
from .events import Events


@dataclass(frozen=True)
class Cohort:
    """Genes are numbered as in the background, samples in the order of their names, and patients by their mutations.

    Attributes
    ----------
    genes
        The user's spelling where the input has the gene.
    tested
        False for a gene that was sequenced in nobody, or that the user took out of the AnnData.
    mutations, counted
        Each patient's mutations, and those of them that are independent of each other.
    has_classes
        False for a matrix.
    """

    genes: np.ndarray
    tested: np.ndarray
    samples: np.ndarray
    patient_of_sample: np.ndarray
    coverage: Coverage
    mutations: Events
    counted: Events
    n_mutated: np.ndarray
    has_classes: bool

    @property
    def n_patients(self) -> int:
        return len(self.coverage.panel)

    @property
    def has_sites(self) -> bool:
        return bool((self.mutations.site >= 0).any())

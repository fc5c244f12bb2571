"""The built-in catalogue: the genes and residues that earlier cohorts show to be selected."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

CATALOGUE_FILE = Path(__file__).parent / "data" / "catalogue.npz"


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What scripts/fit_catalogue.py finds. Each cohort's part is kept apart, so that it can be left out.

    Attributes
    ----------
    cohorts, genes
        TCGA's codes, and the symbols of the genes with some evidence in any cohort.
    chance
        Cohorts × genes: the chance of being a driver, by that cohort's own evidence.
    missense, truncating
        Cohorts × genes: the mutations beyond the passengers.
    spot_gene, spot_amino_acid
        Of each spot, which is a residue that is changed again and again.
    spot_carriers
        Cohorts × spots. A hypermutated patient counts in part.
    residues, positions
        Rows of a spot and its number in some transcript; and of a spot and one of its bases in GRCh37.
    marks
        Patients × hashes of a few rare mutations, or 0.
    barcodes, patient_cohort
        Hashes of the patients' barcodes, in another order within each cohort; and the cohort of each row of both.
    """

    cohorts: np.ndarray
    genes: np.ndarray
    chance: np.ndarray
    missense: np.ndarray
    truncating: np.ndarray
    spot_gene: np.ndarray
    spot_amino_acid: np.ndarray
    spot_carriers: np.ndarray
    residues: np.ndarray
    positions: np.ndarray
    marks: np.ndarray
    barcodes: np.ndarray
    patient_cohort: np.ndarray


@functools.cache
def builtin_catalogue() -> Catalogue:
    with np.load(CATALOGUE_FILE) as stored:
        return Catalogue(**stored)

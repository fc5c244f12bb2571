"""Which of the catalogue's cohorts share patients with this one, whatever its samples are called."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.core.barcodes import parse_barcode
from genesift.genes.background import MISSENSE, SILENT, Background
from genesift.genes.catalogue import Catalogue
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import Events, hashed, incidence

# A mutated gene's change is at a given residue in at most this many of its length's chances, as at a CpG.
RESIDUE_CHANCE = 8.0
# In log odds. Two strangers reach this by chance, as there are many marks and many patients to match.
BY_CHANCE = 16.0
# What is left over must add up to this, and to a little more for each patient.
LEAST_SURPRISE, SURPRISE_PER_PATIENT = 12.0, 0.02


def marks_of(events: Events, symbols: np.ndarray, by_residue: bool) -> np.ndarray:
    """A hash of each mutation's gene, or gene and residue: both outlast a change of genome build."""
    gene = pd.util.hash_array(symbols.astype(object), categorize=False).view(np.int64)[events.gene]
    return hashed(gene, events.residue * by_residue).astype(np.uint32)


def hashed_barcodes(samples: Iterable[str]) -> np.ndarray:
    """A hash of the TCGA patient of each sample, or of "" where it has none."""
    patients = [barcode.patient if (barcode := parse_barcode(sample)) else "" for sample in samples]
    return pd.util.hash_array(np.array(patients, object))


def shared_cohorts(cohort: Cohort, background: Background, catalogue: Catalogue) -> np.ndarray:
    """For each cohort of the catalogue, whether a barcode or a patient's rare mutations show it in this one."""
    by_barcode = catalogue.patient_cohort[np.isin(catalogue.barcodes, hashed_barcodes(cohort.samples))]
    pairs = sparse.coo_array(_surprise(cohort, background, catalogue))
    best = np.zeros((cohort.n_patients, len(catalogue.cohorts)))
    np.maximum.at(best, (pairs.row, catalogue.patient_cohort[pairs.col]), pairs.data - BY_CHANCE)
    is_shared = best.sum(axis=0) > LEAST_SURPRISE + SURPRISE_PER_PATIENT * cohort.n_patients
    is_shared |= best.max(axis=0) > LEAST_SURPRISE + np.log(cohort.n_patients)
    is_shared[by_barcode] = True
    return is_shared


def _surprise(cohort: Cohort, background: Background, catalogue: Catalogue) -> sparse.csr_array:
    """Patients here × patients there: minus the log of the chance that strangers share the marks that these do."""
    events = cohort.mutations[cohort.mutations.effect != SILENT]
    rates = background.rates[:, MISSENSE] * cohort.coverage.sequenced
    share = np.maximum(rates / rates.sum(), np.bincount(events.gene, minlength=len(rates)) / max(len(events), 1))
    of_gene = np.minimum(np.bincount(events.carrier)[events.carrier] * share[events.gene], 1)
    of_residue = of_gene * np.where(events.residue > 0, RESIDUE_CHANCE / background.residues[events.gene], np.inf)

    owner, column = np.nonzero(catalogue.marks)
    mark, distinct = pd.factorize(catalogue.marks[owner, column])
    known, parts = pd.Index(distinct), []
    for by_residue, chance in ((False, of_gene), (True, of_residue)):
        found = known.get_indexer(marks_of(events, background.genes, by_residue))
        rows = np.flatnonzero((found >= 0) & (chance < 1))
        parts.append(pd.DataFrame({"patient": events.carrier[rows], "mark": found[rows], "chance": chance[rows]}))
    hits = pd.concat(parts).drop_duplicates(["patient", "mark"])
    carried = sparse.csr_array(
        (-np.log(hits["chance"]), (hits["patient"], hits["mark"])), shape=(cohort.n_patients, len(distinct))
    )
    return carried @ incidence(mark, owner, (len(distinct), len(catalogue.marks)))

"""A cohort's mutations as arrays, and the rules that keep one event from counting twice."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.genes.background import CLASSES, FRAMESHIFT, MISSENSE, NONSENSE, SILENT

_CLASS_OF = {
    "Silent": SILENT,
    "Nonsense_Mutation": NONSENSE,
    "Splice_Site": NONSENSE,
    "Frame_Shift_Del": FRAMESHIFT,
    "Frame_Shift_Ins": FRAMESHIFT,
}
_INDELS = {"Frame_Shift_Del", "Frame_Shift_Ins", "In_Frame_Del", "In_Frame_Ins"}
# Calls this close in one tumour are one event, such as a doublet that the caller split.
SAME_EVENT_BASES = 10
# Amino acids and bases are kept as their ASCII codes.
LETTERS = 128
# By the strand that has the pyrimidine.
SUBSTITUTIONS = ("C>A", "C>G", "C>T", "T>A", "T>C", "T>G")


@dataclass(frozen=True)
class Events:
    """One entry per mutation.

    Attributes
    ----------
    carrier
        The sample, or after `merged` the patient.
    effect
        The column of the background's rates.
    site
        The same number for the same change; -1 where the input does not say what changed.
    position, residue
        0 where unknown.
    amino_acid, new_amino_acid
        The character codes of the residue before and after the change; 0 where unknown.
    substitution
        The position in `SUBSTITUTIONS`; -1 where unknown, or no change of one base.
    """

    carrier: np.ndarray
    gene: np.ndarray
    effect: np.ndarray
    is_indel: np.ndarray
    site: np.ndarray
    position: np.ndarray
    residue: np.ndarray
    amino_acid: np.ndarray
    new_amino_acid: np.ndarray
    substitution: np.ndarray

    def __len__(self) -> int:
        return len(self.gene)

    def __getitem__(self, rows: np.ndarray) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(getattr(self, field.name).take(rows) for field in dataclasses.fields(self)))

    @property
    def context(self) -> np.ndarray:
        """One number for both amino acids and whether C became T: together they tell CpG and other mutable sites."""
        is_c_to_t = self.substitution == SUBSTITUTIONS.index("C>T")
        return np.ravel_multi_index((self.amino_acid, self.new_amino_acid, is_c_to_t), (LETTERS, LETTERS, 2))

    def matrix(self, n_carriers: int, n_genes: int) -> sparse.csr_array:
        """Carriers × genes: 1 where there is a protein-changing mutation."""
        changing = self.effect != SILENT
        return incidence(self.carrier[changing], self.gene[changing], (n_carriers, n_genes))


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


def numbered(*columns: np.ndarray) -> np.ndarray:
    """A number for each distinct row of whole numbers, from 0 in sorted order."""
    key, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        low, high = int(column.min(initial=0)), int(column.max(initial=0))
        # One key sorts several times faster than many. Ranks keep the order where the values would overflow it.
        if size * (high - low + 1) >= 2**63:
            key, column = (np.unique(each, return_inverse=True)[1] for each in (key, column))
            size, low, high = len(key), 0, len(key)
        key, size = key * (high - low + 1) + (column.astype(np.int64) - low), size * (high - low + 1)
    return np.unique(key, return_inverse=True)[1]


def per_value(column: pd.Series, convert: Callable[[pd.Index], object]) -> np.ndarray:
    """`convert` of each row, worked out once for each distinct value."""
    coded = column.astype("category").cat
    return np.asarray(convert(coded.categories))[coded.codes.to_numpy()]


def from_rows(rows: pd.DataFrame, sample: np.ndarray, gene: np.ndarray) -> Events:
    """From uns["mutations"], given each row's sample and gene as numbers."""
    classes = rows["variant_class"]
    effect = per_value(classes, lambda names: np.array([_CLASS_OF.get(name, MISSENSE) for name in names], np.int8))
    is_indel = per_value(classes, lambda names: names.isin(_INDELS))
    before, after, ref, alt = (per_value(rows[name], _letters) for name in ("ref_aa", "alt_aa", "ref", "alt"))
    position, residue = rows["position"].to_numpy(np.int64), rows["residue"].to_numpy(np.int32)

    # Indels in one repeat differ in length and start, so their residue stands for the site.
    by_residue = (residue > 0) & (is_indel | (position == 0))
    place = np.where(by_residue, residue, position)
    allele = np.where(is_indel, 0, np.where(by_residue, after, alt))
    site = np.where(place > 0, numbered(gene, place, allele, effect, by_residue), -1)
    return Events(sample, gene, effect, is_indel, site, position, residue, before, after, _substitutions(ref, alt))


def from_entries(sample: np.ndarray, gene: np.ndarray, is_silent: np.ndarray) -> Events:
    """From the entries of a matrix, which say nothing of the change."""
    unknown = np.zeros(len(gene), np.int32)
    effect = np.where(is_silent, SILENT, MISSENSE).astype(np.int8)
    return Events(
        sample, gene, effect, unknown.astype(bool), unknown - 1, unknown, unknown, unknown, unknown, unknown - 1
    )


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number for each pair of numbers below 2³¹, that sorts as the pairs do."""
    return first.astype(np.int64) * 2**32 + second


def hashed(*columns: np.ndarray) -> np.ndarray:
    """64 well-mixed bits for each row, the same on every machine."""
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(columns)), dtype=np.int64), index=False).to_numpy()


def numbered_by_content(patient_of_sample: np.ndarray, events: Events, panel: np.ndarray) -> np.ndarray:
    """The patients numbered anew, from the least mutated, in an order in which their names have no part."""
    patient, n_patients = patient_of_sample[events.carrier], patient_of_sample.max() + 1
    digest = np.zeros(n_patients, np.uint64)
    np.add.at(digest, patient, hashed(events.gene, events.effect, events.site))
    order = np.lexsort((np.bincount(patient_of_sample, panel), digest, np.bincount(patient, minlength=n_patients)))
    return np.argsort(order)[patient_of_sample]


def merged(events: Events, patient_of_sample: np.ndarray) -> Events:
    """Each patient's mutations: one for each site, and the most severe of each run of adjacent calls."""
    events = dataclasses.replace(events, carrier=patient_of_sample[events.carrier])
    pair = paired(events.carrier, events.gene)
    order = np.argsort(pair, kind="stable")
    follows = np.diff(pair[order], prepend=-1) == 0
    # Few genes are hit twice in a patient, and only those rows need comparing.
    is_tied = follows | np.roll(follows, -1)
    tied = order[is_tied]
    calls = events[tied]
    tied = tied[np.lexsort((calls.context, calls.residue, calls.site, calls.position, pair[tied]))]
    position, site = events.position[tied], events.site[tied]
    is_near = (np.diff(position, prepend=0) <= SAME_EVENT_BASES) & (np.roll(position, 1) > 0)
    is_repeat = (np.diff(site, prepend=-2) == 0) & (site >= 0)
    run = np.cumsum(~((np.diff(pair[tied], prepend=-1) == 0) & (is_near | is_repeat)))
    by_severity = np.lexsort((-events.effect[tied], run))
    order[is_tied] = np.where(np.diff(run, prepend=0) > 0, tied[by_severity], -1)
    return events[order[order >= 0]]


def representatives(events: Events) -> np.ndarray:
    """The row of one carrier for each site: the middle one, which for patients is the one of median burden."""
    rows = np.flatnonzero(events.site >= 0)
    rows = rows[np.argsort(paired(events.site[rows], events.carrier[rows]))]
    first = np.flatnonzero(np.diff(events.site[rows], prepend=-1))
    return rows[first + np.diff(first, append=len(rows)) // 2]


def independent(events: Events) -> Events:
    """One mutation for each site, and at most one for each patient, gene and effect.

    What is left is close to a Poisson process. Artefacts, microsatellites and bursts in one tumour cannot inflate it.
    """
    keep = events.site < 0
    keep[representatives(events)] = True
    rows = np.flatnonzero(keep)
    cell = paired(events.carrier[rows], events.gene[rows] * len(CLASSES) + events.effect[rows])
    return events[rows[np.unique(cell, return_index=True)[1]]]


def _letters(names: pd.Index) -> np.ndarray:
    return np.array([ord(name) % LETTERS if len(name) == 1 else 0 for name in map(str, names)], np.uint8)


def _substitutions(ref: np.ndarray, alt: np.ndarray) -> np.ndarray:
    table = np.full((LETTERS, LETTERS), -1, np.int8)
    for number, name in enumerate(SUBSTITUTIONS):
        for strand in (name, name.translate(str.maketrans("ACGT", "TGCA"))):
            table[ord(strand[0]), ord(strand[-1])] = number
    return table[ref, alt]

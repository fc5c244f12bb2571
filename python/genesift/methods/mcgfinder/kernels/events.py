"""A cohort's mutations as arrays, and the rules that keep one event from counting twice."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT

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
_CHANGES = (LETTERS, LETTERS, 2)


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
    change
        The amino acids before and after, and whether the base change is C>T: together they tell mutable contexts.
    """

    carrier: np.ndarray
    gene: np.ndarray
    effect: np.ndarray
    is_indel: np.ndarray
    site: np.ndarray
    position: np.ndarray
    residue: np.ndarray
    change: np.ndarray

    def __len__(self) -> int:
        return len(self.gene)

    def __getitem__(self, rows: np.ndarray) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(getattr(self, field.name).take(rows) for field in dataclasses.fields(self)))

    @property
    def amino_acid(self) -> np.ndarray:
        """The character code of the residue before the change, or 0."""
        return np.unravel_index(self.change, _CHANGES)[0]

    def matrix(self, n_carriers: int, n_genes: int) -> sparse.csr_array:
        """Carriers × genes: 1 where there is a protein-changing mutation."""
        changing = self.effect != SILENT
        return incidence(self.carrier[changing], self.gene[changing], (n_carriers, n_genes))


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


def numbered(*columns: np.ndarray) -> np.ndarray:
    """A number for each distinct row, from 0 in sorted order."""
    order = np.lexsort(columns[::-1])
    is_new = np.any([column[order[1:]] != column[order[:-1]] for column in columns], axis=0)
    numbers = np.zeros(len(order), np.int64)
    numbers[order[1:]] = np.cumsum(is_new)
    return numbers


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
    is_c_to_t = ((ref == ord("C")) & (alt == ord("T"))) | ((ref == ord("G")) & (alt == ord("A")))
    position, residue = rows["position"].to_numpy(np.int64), rows["residue"].to_numpy(np.int32)

    # Indels in one repeat differ in length and start, so their residue stands for the site.
    by_residue = (residue > 0) & (is_indel | (position == 0))
    place = np.where(by_residue, residue, position)
    allele = np.where(is_indel, 0, np.where(by_residue, after, alt))
    site = np.where(place > 0, numbered(gene, place, allele, effect, by_residue), -1)
    change = np.ravel_multi_index((before, after, is_c_to_t), _CHANGES).astype(np.int32)
    return Events(sample, gene, effect, is_indel, site, position, residue, change)


def from_entries(sample: np.ndarray, gene: np.ndarray, is_silent: np.ndarray) -> Events:
    """From the entries of a matrix, which say nothing of the change."""
    unknown = np.zeros(len(gene), np.int32)
    effect = np.where(is_silent, SILENT, MISSENSE).astype(np.int8)
    return Events(sample, gene, effect, unknown.astype(bool), unknown - 1, unknown, unknown, unknown)


def merged(events: Events, patient_of_sample: np.ndarray) -> Events:
    """Each patient's mutations: one for each site, and the most severe of each run of adjacent calls."""
    events = dataclasses.replace(events, carrier=patient_of_sample[events.carrier])
    pair = events.carrier.astype(np.int64) << 32 | events.gene
    order = np.argsort(pair, kind="stable")
    follows = np.diff(pair[order], prepend=-1) == 0
    # Few genes are hit twice in a patient, and only those rows need comparing.
    is_tied = follows | np.roll(follows, -1)
    tied = order[is_tied]
    tied = tied[np.lexsort([key[tied] for key in (events.change, events.residue, events.site, events.position, pair)])]
    position, site = events.position[tied], events.site[tied]
    is_near = (np.diff(position, prepend=0) <= SAME_EVENT_BASES) & (np.roll(position, 1) > 0)
    is_repeat = (np.diff(site, prepend=-2) == 0) & (site >= 0)
    run = np.cumsum(~((np.diff(pair[tied], prepend=-1) == 0) & (is_near | is_repeat)))
    by_severity = np.lexsort((-events.effect[tied], run))
    order[is_tied] = np.where(np.diff(run, prepend=0) > 0, tied[by_severity], -1)
    return events[order[order >= 0]]


def representatives(events: Events) -> np.ndarray:
    """The row of one carrier for each site, picked without regard to who the carriers are."""
    rows = np.flatnonzero(events.site >= 0)
    site = events.site[rows]
    lot = (_scrambled(site << 32 | events.carrier[rows]) >> np.uint64(32) << np.uint64(32)) | rows.astype(np.uint64)
    winner = np.full(site.max(initial=-1) + 1, np.iinfo(np.uint64).max)
    np.minimum.at(winner, site, lot)
    return rows[winner[site] == lot]


def independent(events: Events) -> Events:
    """One mutation for each site, and at most one for each patient, gene and effect.

    What is left is close to a Poisson process. Artefacts, microsatellites and bursts in one tumour cannot inflate it.
    """
    keep = events.site < 0
    keep[representatives(events)] = True
    rows = np.flatnonzero(keep)
    cell = numbered(events.carrier[rows], events.gene[rows], events.effect[rows])
    return events[rows[np.unique(cell, return_index=True)[1]]]


def _letters(names: pd.Index) -> np.ndarray:
    return np.array([ord(name) % LETTERS if len(name) == 1 else 0 for name in map(str, names)], np.uint8)


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(numbers.astype(np.int64), categorize=False)

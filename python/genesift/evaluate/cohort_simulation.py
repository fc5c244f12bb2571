"""Simulated tumour cohorts with planted drivers, on real human gene names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.core.errors import InputError
from genesift.core.forks import unforked
from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT, builtin_background

CLASSES = ["Silent", "Missense_Mutation", "Nonsense_Mutation", "Frame_Shift_Del", "Splice_Site"]
RATE_COLUMNS = [SILENT, MISSENSE, NONSENSE, FRAMESHIFT, NONSENSE]
CLASS_SHARES: dict[str, list[float]] = {
    "passenger": [0.25, 0.65, 0.05, 0.03, 0.02],
    "suppressor": [0, 0.35, 0.3, 0.25, 0.1],
    "oncogene": [0, 1, 0, 0, 0],
    "plain": [0, 0.87, 0.065, 0.04, 0.025],
}
RATIO_CLASSES = {"ratio": slice(1, None), "ratio_missense": slice(1, 2), "ratio_truncating": slice(2, None)}
ROLES = ("suppressor", "oncogene", "plain")
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
BASES = list("ACGT-")
CHROMOSOMES = 22
# The standard deviation of the log burden, as in a cohort without hypermutated tumours.
BURDEN_SPREAD = 0.6
# Gamma shape of a gene's rate in one cohort, round its built-in rate.
RATE_SHAPE = 15.0
# Of an oncogene's mutations, the share at one residue; and of a subgroup, the share that has each marker.
HOTSPOT_SHARE = 0.6
MARKER_FREQUENCY = 0.6


@dataclass(frozen=True)
class SimulatedCohort:
    """A simulated cohort and its truth.

    Attributes
    ----------
    mutations
        A MAF table.
    drivers
        gene, subgroup (0 for a driver of the whole cohort), role, frequency (within its subgroup), and the
        true ratio, ratio_missense and ratio_truncating.
    samples
        sample, subgroup (0 for none).
    """

    mutations: pd.DataFrame
    drivers: pd.DataFrame
    samples: pd.DataFrame


@unforked()
def simulate_cohort(
    n_samples: int = 400,
    *,
    burden: float = 80,
    n_drivers: int = 9,
    subgroups: tuple[float, ...] = (0.3, 0.2, 0.15),
    n_markers: int = 3,
    n_subgroup_drivers: int = 4,
    frequency: tuple[float, float] = (0.04, 0.2),
    roles: tuple[str, ...] = ROLES,
    rng: int | np.random.Generator = 0,
) -> SimulatedCohort:
    """Draw passengers from the built-in rates, and plant drivers in genes picked at random.

    Parameters
    ----------
    burden
        The mean number of passenger mutations in a sample, silent ones included.
    n_drivers
        Drivers of the whole cohort.
    subgroups
        Each subgroup's share of the samples.
    n_markers
        Drivers that define each subgroup: 60% of its samples have each.
    n_subgroup_drivers
        Further drivers of each subgroup.
    frequency
        The range of the share of its samples in which a driver is mutated.
    roles
        Dealt to the drivers in turn. A suppressor is often truncated, an oncogene has a hotspot, and a plain
        driver's mutations look like passengers.
    """
    if n_samples < 1 or sum(subgroups) > 1 or not roles or not set(roles) <= set(ROLES):
        raise InputError(f"A cohort needs samples, `subgroups` that add up to at most 1, and `roles` among {ROLES}.")
    rng = np.random.default_rng(rng)
    background = builtin_background()
    genes, lengths = background.genes, background.residues.astype(np.int64)
    rates = background.rates * rng.gamma(RATE_SHAPE, size=(len(genes), 1))
    rates = (rates / rates.sum(axis=0))[:, RATE_COLUMNS] * CLASS_SHARES["passenger"]

    burdens = rng.lognormal(np.log(burden) - BURDEN_SPREAD**2 / 2, BURDEN_SPREAD, n_samples)
    sample = np.repeat(np.arange(n_samples), rng.poisson(burdens))
    cells = np.repeat(np.arange(rates.size), rng.multinomial(len(sample), rates.ravel() / rates.sum()))
    gene, classes = np.divmod(rng.permutation(cells), len(CLASSES))
    parts = [(sample, gene, classes, rng.integers(lengths[gene]))]

    membership = np.searchsorted(np.cumsum(subgroups), (rng.permutation(n_samples) + 0.5) / n_samples) + 1
    membership[membership > len(subgroups)] = 0
    plan = [(0, rng.uniform(*frequency)) for _ in range(n_drivers)]
    for subgroup in range(1, len(subgroups) + 1):
        plan += [(subgroup, MARKER_FREQUENCY)] * n_markers
        plan += [(subgroup, rng.uniform(*frequency)) for _ in range(n_subgroup_drivers)]
    planted = rng.choice(np.flatnonzero(background.well_measured), len(plan), replace=False)
    drivers = []
    for turn, (driver, (subgroup, share)) in enumerate(zip(planted, plan, strict=True)):
        role = roles[turn % len(roles)]
        chances = share * ((membership == subgroup) | (subgroup == 0))
        carriers = np.flatnonzero(rng.random(n_samples) < chances)
        residues = rng.integers(lengths[driver], size=len(carriers))
        if role == "oncogene":
            residues[rng.random(len(carriers)) < HOTSPOT_SHARE] = rng.integers(lengths[driver])
        classes = rng.choice(len(CLASSES), len(carriers), p=CLASS_SHARES[role])
        parts.append((carriers, np.full(len(carriers), driver), classes, residues))
        drivers.append(
            (genes[driver], subgroup, role, share, *_true_ratios(np.outer(burdens, rates[driver]), chances, role))
        )

    names = [f"S{number:0{len(str(n_samples))}}" for number in range(1, n_samples + 1)]
    sample, gene, classes, residue = map(np.concatenate, zip(*parts, strict=True))
    mutations = _describe(gene, classes, residue, lengths, rng)
    mutations.insert(0, "Hugo_Symbol", pd.Categorical.from_codes(gene, genes))
    mutations["Tumor_Sample_Barcode"] = pd.Categorical.from_codes(sample, names)
    return SimulatedCohort(
        mutations.take(np.argsort(sample, kind="stable")).reset_index(drop=True),
        pd.DataFrame(drivers, columns=["gene", "subgroup", "role", "frequency", *RATIO_CLASSES]),
        pd.DataFrame({"sample": names, "subgroup": membership}),
    )


def _true_ratios(means: np.ndarray, chances: np.ndarray, role: str) -> list[float]:
    """The mean number of carriers with the driver over that without. `means` is its passengers, samples × classes."""
    ratios = []
    for classes in RATIO_CLASSES.values():
        by_passenger = -np.expm1(-means[:, classes].sum(axis=1))
        ratios.append(1 + chances @ (1 - by_passenger) * sum(CLASS_SHARES[role][classes]) / by_passenger.sum())
    return ratios


def _describe(
    gene: np.ndarray, classes: np.ndarray, residue: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """MAF columns on a made-up genome, in which the genes lie end to end."""
    codon = (np.cumsum(lengths) - lengths)[gene] + residue
    position = 3 * codon + rng.integers(3, size=len(gene)) + 1
    ref = position % 4
    is_deletion = classes == CLASSES.index("Frame_Shift_Del")
    alt = np.where(is_deletion, BASES.index("-"), (ref + rng.integers(1, 4, len(gene))) % 4)
    n_acids = len(AMINO_ACIDS)
    before = codon % n_acids
    endings = [*AMINO_ACIDS, "*", "fs", "_splice"]
    after = np.select([classes == 0, classes == 1], [before, (before + 1 + alt) % n_acids], n_acids + classes - 2)
    change, distinct = pd.factorize((residue * n_acids + before) * len(endings) + after)
    parts = np.unravel_index(distinct, (lengths.max(), n_acids, len(endings)))
    changes = [f"p.{AMINO_ACIDS[old]}{at + 1}{endings[new]}" for at, old, new in zip(*parts, strict=True)]
    return pd.DataFrame(
        {
            "Chromosome": pd.Categorical.from_codes(gene % CHROMOSOMES, [str(n + 1) for n in range(CHROMOSOMES)]),
            "Start_Position": position,
            "End_Position": position,
            "Reference_Allele": pd.Categorical.from_codes(ref, BASES),
            "Tumor_Seq_Allele2": pd.Categorical.from_codes(alt, BASES),
            "Variant_Classification": pd.Categorical.from_codes(classes, CLASSES),
            "Variant_Type": pd.Categorical.from_codes(is_deletion.astype(int), ["SNP", "DEL"]),
            "HGVSp_Short": pd.Categorical.from_codes(change, changes),
        }
    )

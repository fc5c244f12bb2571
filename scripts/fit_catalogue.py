"""Fit the built-in catalogue on the cohorts in ../shared/data. Run it after fit_background.py.

    python -m scripts.fit_catalogue

Each cohort is tested by its own evidence, as the default preset tests it. No list of cancer genes enters.
"""

import dataclasses

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.sparse.csgraph import connected_components

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT, builtin_background
from genesift.genes.catalogue import CATALOGUE_FILE, Catalogue
from genesift.methods.mcgfinder.default.combination import combined_pvalues, driver_chance
from genesift.methods.mcgfinder.default.evidence import own_evidence
from genesift.methods.mcgfinder.default.hotspots import CARRIER_SHARES
from genesift.methods.mcgfinder.default.knowledge import LEAST_SELECTED, LEAST_SPOT_CARRIERS
from genesift.methods.mcgfinder.default.passengers import fit_passengers
from genesift.methods.mcgfinder.default.recognition import hashed_barcodes, marks_of
from genesift.methods.mcgfinder.inputs.cohort import prepare
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import incidence, numbered
from genesift.methods.mcgfinder.options import McgfinderOptions

from .fit_background import cohort_files

# Of each kind. Four that match are beyond chance, and another pipeline's calls may miss the rest.
MARKS = 8


@dataclasses.dataclass(frozen=True)
class Findings:
    """One cohort's `chance`, `missense` and `truncating` by gene, and a row for each missense mutation."""

    cohort: Cohort
    by_gene: dict[str, np.ndarray]
    changes: pd.DataFrame


def examine(adata: AnnData) -> Findings:
    background, options = builtin_background(), complete(McgfinderOptions, sequenced="exome")
    cohort = prepare(adata, background, options, Account(), [])
    passengers, events = fit_passengers(cohort, background), cohort.mutations
    shares = CARRIER_SHARES[passengers.stratum_of(events)]

    def excess(*effects: int) -> np.ndarray:
        expected = sum(passengers.by_stratum(effect) @ CARRIER_SHARES for effect in effects) * passengers.own_factor
        return np.maximum(
            np.bincount(events.gene, shares * np.isin(events.effect, effects), len(expected)) - expected, 0
        )

    chance = driver_chance(combined_pvalues(own_evidence(cohort, passengers, background, options).pvalues))
    changes = pd.DataFrame({name: getattr(events, name) for name in ("gene", "residue", "amino_acid", "carrier")})
    # An indel's start is no base of its residue.
    changes = changes.assign(position=events.position * ~events.is_indel, share=shares)
    return Findings(
        cohort,
        {"chance": chance, "missense": excess(MISSENSE), "truncating": excess(NONSENSE, FRAMESHIFT)},
        changes[(events.effect == MISSENSE) & (events.residue > 0) & (events.amino_acid > 0)],
    )


def fit_catalogue(findings: dict[str, Findings]) -> Catalogue:
    by_gene = {
        name: np.array([each.by_gene[name] for each in findings.values()])
        for name in ("chance", "missense", "truncating")
    }
    selected = by_gene["chance"].sum(axis=0)
    is_listed, is_known = selected > 0, selected > LEAST_SELECTED
    changes = pd.concat([each.changes.assign(cohort=number) for number, each in enumerate(findings.values())])
    changes = _at_spots(changes[is_known[changes["gene"]]])
    spots = changes.drop_duplicates("spot").sort_values("spot")
    carriers = np.zeros((len(findings), len(spots)))
    once = changes.drop_duplicates(["cohort", "carrier", "spot"])
    np.add.at(carriers, (once["cohort"], once["spot"]), once["share"])
    patients = pd.concat(
        [_patients(each.cohort, is_known).assign(cohort=n) for n, each in enumerate(findings.values())]
    )
    return Catalogue(
        cohorts=np.array(list(findings)),
        genes=builtin_background().genes[is_listed].astype(str),
        **{
            name: (values * (by_gene["chance"] > 0))[:, is_listed].round(3).astype(np.float32)
            for name, values in by_gene.items()
        },
        spot_gene=(np.cumsum(is_listed) - 1)[spots["gene"]].astype(np.int32),
        spot_amino_acid=spots["amino_acid"].to_numpy(np.uint8),
        spot_carriers=carriers.round(2).astype(np.float32),
        residues=np.unique(changes[["spot", "residue"]], axis=0).astype(np.int32),
        positions=np.unique(changes.query("position > 0")[["spot", "position"]], axis=0).astype(np.int32),
        marks=patients[list(range(2 * MARKS))].to_numpy(np.uint32),
        barcodes=patients["barcode"].to_numpy(np.uint64),
        patient_cohort=patients["cohort"].to_numpy(np.uint8),
    )


def _at_spots(changes: pd.DataFrame) -> pd.DataFrame:
    """The changes at residues with enough carriers, numbered as spots. Residues that share a base are one."""
    gene, acid, residue, position = changes[["gene", "amino_acid", "residue", "position"]].to_numpy().T
    label, base = numbered(gene, acid, residue), numbered(gene, acid, position)
    bases = incidence(label[position > 0], base[position > 0], (label.max() + 1, base.max() + 1))
    changes = changes.assign(spot=connected_components(bases @ bases.T, directed=False)[1][label])
    changes = changes[changes.groupby("spot")["share"].transform("sum") >= LEAST_SPOT_CARRIERS]
    return changes.assign(spot=numbered(changes["spot"].to_numpy()))


def _patients(cohort: Cohort, is_known: np.ndarray) -> pd.DataFrame:
    """Each patient's hashed barcode and marks: its least mutable genes, and its own changes in known genes."""
    background, events = builtin_background(), cohort.mutations[cohort.mutations.effect != SILENT]
    marks = np.zeros((cohort.n_patients, 2 * MARKS), np.uint32)
    for by_residue in (False, True):
        rows = pd.DataFrame({"patient": events.carrier, "mark": marks_of(events, background.genes, by_residue)})
        rows["rate"] = background.rates[events.gene, MISSENSE]
        is_rare = ~rows["mark"].duplicated(keep=False) & (events.residue > 0)
        rows = rows[is_known[events.gene] & is_rare if by_residue else ~is_known[events.gene]]
        rows = (
            rows.drop_duplicates()
            .sort_values(["rate", "mark"], ascending=not by_residue)
            .groupby("patient")
            .head(MARKS)
        )
        marks[rows["patient"], rows.groupby("patient").cumcount() + MARKS * by_residue] = rows["mark"]
    first = np.unique(cohort.patient_of_sample, return_index=True)[1]
    # Sorted, so that no barcode stands beside its patient's marks.
    return pd.DataFrame(np.sort(marks)).assign(barcode=np.sort(hashed_barcodes(cohort.samples[first])))


def main() -> None:
    catalogue = fit_catalogue({code: examine(gs.read_maf(file)) for code, file in cohort_files().items()})
    np.savez_compressed(CATALOGUE_FILE, **dataclasses.asdict(catalogue))
    print(
        f"{len(catalogue.genes):,} genes, {len(catalogue.spot_gene):,} spots, {CATALOGUE_FILE.stat().st_size:,} bytes"
    )


if __name__ == "__main__":
    main()

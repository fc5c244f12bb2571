"""Matching samples across data types, whose TCGA barcodes differ in length and in their last fields."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

MATCHED = "matched"
NO_MATCH = "no sample of the patient"
OTHER_TISSUE = "only another tissue of the patient"
AMBIGUOUS = "several samples fit equally well"

# R's read.table turns the hyphens into dots.
_BARCODE = re.compile(r"TCGA[-._](\w{2})[-._](\w{4})(?:[-._](\d{2})([A-Z]?)(?:[-._](\d{2})?.*)?)?", re.IGNORECASE)


class Barcode(NamedTuple):
    """`fields` are those present of the sample type, the vial and the portion."""

    patient: str
    fields: tuple[str, ...]

    @property
    def is_tumour(self) -> bool:
        return not self.fields or "01" <= self.fields[0] <= "09"

    def lineage(self) -> list["Barcode"]:
        """Itself, and each shorter barcode down to its patient's."""
        return [Barcode(self.patient, self.fields[:length]) for length in range(len(self.fields), -1, -1)]


def parse_barcode(name: str) -> Barcode | None:
    if parts := _BARCODE.fullmatch(name.upper()):
        site, participant, *fields = parts.groups()
        return Barcode(f"TCGA-{site}-{participant}", tuple(filter(None, fields)))
    return None


def most_specific(samples: Iterable[str], names: Iterable[str]) -> list[int]:
    """For each sample, the position of the name that describes it, or -1.

    That is its own name or else, for a TCGA barcode, that of its portion, vial, sample or patient.
    """
    positions: dict[str | Barcode | None, int] = {}
    for position, name in enumerate(names):
        positions.setdefault(name, position)
        positions.setdefault(parse_barcode(name) or name, position)

    def position_of(sample: str) -> int:
        barcode = parse_barcode(sample)
        wider = barcode.lineage() if barcode else []
        return next((positions[name] for name in (sample, *wider) if name in positions), -1)

    return [position_of(sample) for sample in samples]


def match_samples(samples: Iterable[str], among: Iterable[str]) -> pd.DataFrame:
    """Pair `samples` with the names in `among`, one to one.

    Names match as written. TCGA barcodes also match when they name the same patient and sample type, and a bare
    patient matches that patient's tumour. A tumour never matches a normal, nor a primary tumour a metastasis.
    Among replicates the same vial and portion decide; where nothing decides, none is matched.

    Returns
    -------
    sample, match (missing where there is none), outcome: "matched", or why not.
    """
    samples, among = ([names] if isinstance(names, str) else list(map(str, names)) for names in (samples, among))
    same = set(samples) & set(among)
    found: dict[str, tuple[str | None, str]] = {name: (name, MATCHED) for name in same}
    ours, theirs = _by_patient(samples), _by_patient(among)
    for patient in ours.keys() & theirs.keys():
        found |= _match_patient(ours[patient], theirs[patient], same)
    rows = [(name, *found.get(name, (None, NO_MATCH))) for name in samples]
    return pd.DataFrame(rows, columns=["sample", "match", "outcome"])


def _by_patient(names: list[str]) -> dict[str, dict[str, Barcode]]:
    patients: dict[str, dict[str, Barcode]] = defaultdict(dict)
    for name in names:
        if barcode := parse_barcode(name):
            patients[barcode.patient][name] = barcode
    return patients


def _match_patient(
    ours: dict[str, Barcode], theirs: dict[str, Barcode], same: set[str]
) -> dict[str, tuple[str | None, str]]:
    fits = {(a, b): _agreement(ours[a], theirs[b]) for a in ours for b in theirs if _same_tissue(ours[a], theirs[b])}
    found: dict[str, tuple[str | None, str]] = {}
    for name in ours.keys() - same:
        found[name] = (None, AMBIGUOUS if any(a == name for a, _ in fits) else OTHER_TISSUE)
    for (a, b), agreement in fits.items():
        rivals = [fit for pair, fit in fits.items() if pair != (a, b) and (pair[0] == a or pair[1] == b)]
        if not {a, b} & same and all(agreement > fit for fit in rivals):
            found[a] = (b, MATCHED)
    return found


def _same_tissue(one: Barcode, other: Barcode) -> bool:
    return one.fields[0] == other.fields[0] if one.fields and other.fields else one.is_tumour and other.is_tumour


def _agreement(one: Barcode, other: Barcode) -> int:
    """How many leading fields the barcodes share."""
    shared = [a == b for a, b in zip(one.fields, other.fields, strict=False)]
    return [*shared, False].index(False)

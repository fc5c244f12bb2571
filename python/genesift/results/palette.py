"""The colours of figures, from palette.tsv, which the R package reads too.

Colour-blind readers can tell them apart: the inks are Okabe and Ito's, and the subgroups' are Paul Tol's.
"""

import csv
from importlib import resources

_ROWS = list(
    csv.DictReader(resources.files(__package__).joinpath("palette.tsv").read_text().splitlines(), delimiter="\t")
)


def palette(name: str) -> dict[str, str]:
    """Colours by label: of "ink", "subgroup", "light", "mutation", "copy number" or "kind"."""
    return {row["label"]: row["colour"] for row in _ROWS if row["palette"] == name}


def mutation_kinds() -> dict[str, str]:
    """The label in the "mutation" palette of each variant class that has one."""
    rows = (row for row in _ROWS if row["palette"] == "mutation")
    return {name: row["label"] for row in rows for name in row["classes"].split(",") if name}

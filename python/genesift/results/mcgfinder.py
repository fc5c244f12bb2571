"""The result of mCGfinder."""

from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from .base import Result
from .columns import MEANINGS


def empty_table(name: str) -> pd.DataFrame:
    """A table that the paper preset and results of format version 1 lack."""
    return pd.DataFrame(columns=list(MEANINGS["mcgfinder"][name]))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class McgfinderResult(Result):
    """Driver genes, and the subgroups of samples that carry them.

    Its main tables are `genes` (best first), `hotspots`, `samples`, `subgroups`, `pairs` and `groups`,
    and `tables()` has them all.
    `meanings(table)` explains their columns, and `run` has the preset, parameters and version.
    """

    method = "mcgfinder"
    tsv_tables = (
        "genes",
        "hotspots",
        "samples",
        "subgroups",
        "profiles",
        "associations",
        "pairs",
        "groups",
        "components",
        "account",
        "left_out",
    )

    components: pd.DataFrame
    mutations: pd.DataFrame
    edges: pd.DataFrame
    hotspots: pd.DataFrame = field(default_factory=partial(empty_table, "hotspots"))
    residues: pd.DataFrame = field(default_factory=partial(empty_table, "residues"))
    subgroups: pd.DataFrame = field(default_factory=partial(empty_table, "subgroups"))
    profiles: pd.DataFrame = field(default_factory=partial(empty_table, "profiles"))
    associations: pd.DataFrame = field(default_factory=partial(empty_table, "associations"))
    pairs: pd.DataFrame = field(default_factory=partial(empty_table, "pairs"))
    groups: pd.DataFrame = field(default_factory=partial(empty_table, "groups"))
    carriers: pd.DataFrame = field(default_factory=partial(empty_table, "carriers"))
    territories: pd.DataFrame = field(default_factory=partial(empty_table, "territories"))
    copy_number: pd.DataFrame = field(default_factory=partial(empty_table, "copy_number"))

    @property
    def drivers(self) -> pd.DataFrame:
        """The significant rows of `genes`."""
        return self.genes[self.genes["significant"]]

    def subgroup_name(self, component: int) -> str:
        """Its number, and its label where it has one."""
        labels = self.subgroups["label"][self.subgroups["component"] == component]
        return ": ".join([f"Subgroup {component}", *labels])

    def headline(self) -> str:
        subgroups = f" and {len(self.subgroups)} subgroups" if len(self.subgroups) > 1 else ""
        return (
            f"mCGfinder, {self.run['preset']} preset: {len(self.drivers):,} of {len(self.genes):,} genes at "
            f"{self.threshold_text}, in {len(self.samples):,} samples{subgroups}."
        )

    def overview(self) -> pd.DataFrame:
        first = self.genes[["rank", "gene", "n_mutated", "expected", "component", "qvalue"]].head(10)
        return first.assign(component=first["component"].astype("string").fillna("").astype(object))

    def __repr__(self) -> str:
        lines = [
            f"{self.subgroup_name(row.component)} ({row.n_patients:,} patients, stability {row.stability:.2f})"
            for row in self.subgroups.itertuples()
        ]
        return "\n".join([super().__repr__(), *(lines if len(lines) > 1 else [])])

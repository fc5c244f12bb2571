"""How often each gene is mutated as a passenger, and the human rates that are built in."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

BACKGROUND_FILE = Path(__file__).parent / "data" / "background.parquet"

# The columns of `Background.rates`. In-frame indels count as missense, and splice sites as nonsense.
CLASSES = ("silent", "missense", "nonsense", "frameshift")
SILENT, MISSENSE, NONSENSE, FRAMESHIFT = range(len(CLASSES))
# A gene whose log rate has a larger variance was hardly covered in the cohorts behind the fit.
WELL_MEASURED = 0.25


@dataclass(frozen=True, eq=False)
class Background:
    """Passenger rates before a cohort is seen.

    Attributes
    ----------
    rates
        Genes × `CLASSES`. Only the ratios within a column matter.
    variance
        The uncertainty of each gene's log rate.
    residues
        The approximate length of each protein.
    covariates
        Genes × properties whose effect on the rate differs between cohorts.
    dispersion
        The variance of log rates that a typical cohort leaves unexplained.
    """

    genes: np.ndarray
    rates: np.ndarray
    variance: np.ndarray
    residues: np.ndarray
    covariates: np.ndarray
    dispersion: float = 0.06

    @property
    def well_measured(self) -> np.ndarray:
        return self.variance < WELL_MEASURED

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        """From the table that scripts/fit_background.py makes, whose class columns hold log rates."""
        return cls(
            genes=table["gene"].to_numpy(),
            rates=np.exp(table.select(CLASSES).to_numpy().astype(float)),
            variance=table["variance"].to_numpy().astype(float),
            residues=table["residues"].to_numpy().astype(float),
            covariates=table.drop("gene", *CLASSES, "variance", "residues").to_numpy().astype(float),
        )


@functools.cache
def builtin_background() -> Background:
    """Every human protein-coding gene, sorted by symbol."""
    return Background.from_table(pl.read_parquet(BACKGROUND_FILE.read_bytes()))

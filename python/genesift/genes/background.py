"""The built-in passenger rates of human genes."""

import functools
from pathlib import Path

import polars as pl

BACKGROUND_FILE = Path(__file__).parent / "data" / "background.parquet"


@functools.cache
def builtin_background() -> pl.DataFrame:
    """One row per protein-coding gene: gene, rate, residues (scripts/fit_background.py)."""
    return pl.read_parquet(BACKGROUND_FILE)

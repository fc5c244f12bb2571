"""Small tables: clinical annotation, rates, rankings and lists."""

from typing import Any

import pandas as pd


def read_table(source: Any) -> pd.DataFrame:
    """A file or in-memory table as a pandas DataFrame. Columns of numbers become numbers."""
    if isinstance(source, pd.DataFrame):
        return source.copy()
    return pd.read_csv(source, sep="\t")


def read_names(source: Any) -> list[str]:
    """A list of names: a file with one a line, or any iterable."""
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        source = pd.read_csv(source, sep="\t", header=None, dtype=str, keep_default_na=False)[0]
    return [str(name) for name in source]

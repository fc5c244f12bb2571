"""Annotators list a mutation under every gene that it hits, also under a readthrough such as BORCS8-MEF2B."""

import numpy as np
import polars as pl

from .category_codes import Coded


def repeats_a_part(gene: Coded, sample: Coded, position: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Which rows of a gene A-B stand under A or B too, with the same sample and position. `among` marks the rows."""
    repeats, name = np.zeros(len(position), bool), pl.col("name")
    joined = gene.names.filter(gene.names.str.contains("-", literal=True)).to_frame("name").unique()
    parts = joined.with_columns(part=name.str.split("-")).explode("part")
    parts = parts.filter(parts["part"].is_in(gene.names.implode()))
    if not len(parts):
        return repeats
    at = np.flatnonzero(gene.each(gene.names.is_in([*parts["name"], *parts["part"]]).fill_null(False)) & among)
    cells = {"name": gene.names.gather(gene.codes[at]), "sample": sample.names.gather(sample.codes[at])}
    rows = pl.DataFrame({"row": at, "position": position[at], **cells}).filter(pl.col("position") > 0)
    of_parts = rows.select("sample", "position", part=name)
    repeats[rows.join(parts, on="name").join(of_parts, on=of_parts.columns, how="semi")["row"]] = True
    return repeats

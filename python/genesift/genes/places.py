"""Where human protein-coding genes lie, and which gene an old symbol means on a row that says where it is."""

import functools
from collections.abc import Iterable

import numpy as np
import polars as pl

from .names import annotation, current_symbols, is_human_gene, match, read_columns

BUILDS = (37, 38)
# Names of cDNA clones and reading frames, which a gene bore until it got one of its own. NCBI has dropped many.
_PROVISIONAL = r"^((KIAA|FLJ|MGC)\d+|DKFZ\w+|C(\d+|X|Y)(orf|ORF)\d+)$"
# On the right build nearly every mutation lies within its gene, and on another about one in ten.
_LEAST_FIT = 0.5


def genome_order(names: Iterable[str]) -> np.ndarray:
    """For each name, its chromosome as a number and its start, in two columns. Both are -1 if it has no place."""
    places = _places().select(pl.col("chromosome").rank("dense").cast(pl.Int64), "start38").to_numpy()
    return np.vstack([places, [-1, -1]])[match(names, _places()["symbol"])]


def is_old_name(names: pl.Series) -> np.ndarray:
    """Whether each is neither a symbol of today nor an id."""
    is_id = names.str.contains(r"^(ENS[A-Z]*G)?[\d.]+$")
    return ~(is_id | names.is_in(annotation()["symbol"].implode())).fill_null(False).to_numpy()


def settled_symbols(rows: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
    """Today's symbol for each row whose old name would be taken for another gene, or for none. Otherwise null.

    Both tables have name, chromosome and position, and `rows` has entrez and ensembl too. `others` are rows of the same
    cohort under today's symbols, which show its genome build.
    """
    name = pl.col("name")
    # LOC81691 is NCBI's name for gene 81691, for as long as that has no other.
    rows = rows.with_row_index().with_columns(entrez=pl.coalesce(name.str.extract(r"^LOC(\d+)$"), "entrez"))
    rows = rows.with_columns(
        usual=_known(rows["name"]), stated=_known(rows["entrez"]).fill_null(_known(rows["ensembl"]))
    )
    rivals = rows.join(_places().explode("shared_names"), left_on="name", right_on="shared_names")
    on_chromosome = rivals.filter(pl.col("chromosome") == pl.col("chromosome_right"))
    unknown = rows.filter(pl.col("usual").is_null())
    most_telling_first = [
        rivals.filter(pl.col("symbol") == pl.col("stated")),
        on_chromosome,
        # A gene without a place on GRCh37 is not ruled out.
        on_chromosome.filter(pl.any_horizontal(map(_is_within, BUILDS)).fill_null(True)),
        unknown.with_columns(symbol="stated").drop_nulls("symbol"),
    ]
    if len(provisional := unknown.filter(name.str.contains(_PROVISIONAL))) and (build := _build(others)):
        most_telling_first.append(provisional.join(_places(), on="chromosome").filter(_is_within(build)))
    found = pl.concat(each.filter(pl.col("index").is_unique()).select("index", "symbol") for each in most_telling_first)
    rows = rows.join(found.unique("index", keep="first"), on="index", how="left", maintain_order="left")
    return rows.select(pl.when(pl.col("symbol").ne_missing(pl.col("usual"))).then("symbol")).to_series()


@functools.cache
def _places() -> pl.DataFrame:
    ends = (f"{end}{build}" for build in BUILDS for end in ("start", "end"))
    return read_columns("symbol", "shared_names", "chromosome", *ends).drop_nulls("chromosome")


def _known(names: pl.Series) -> pl.Series:
    distinct = names.drop_nulls().unique()
    distinct = distinct.filter(is_human_gene(distinct))
    return names.replace_strict(distinct, current_symbols(distinct), default=None, return_dtype=pl.String)


def _is_within(build: int) -> pl.Expr:
    return pl.col("position").is_between(f"start{build}", f"end{build}")


def _build(rows: pl.DataFrame) -> int | None:
    """The build on which the rows lie within their genes. Without any, that of the provisional names' time."""
    rows = rows.filter(pl.col("position") > 0).join(_places(), left_on="name", right_on="symbol")
    fits = [rows.select(_is_within(build).sum()).item() for build in BUILDS]
    return BUILDS[np.argmax(fits)] if max(fits) >= _LEAST_FIT * len(rows) else None

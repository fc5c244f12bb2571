"""From the rows of an expression table to genes: the column of names, probe maps, and one row for each gene."""

import logging
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.h5ad import sliceable
from genesift.io.options import ExpressionOptions
from genesift.io.tables.axis_names import CLEAR_LEAD, PROBE, gene_share, usable_genes
from genesift.io.tables.frame_table import as_frame
from genesift.io.tables.headings import GENE_HEADINGS, find, is_heading
from genesift.io.tables.read import clean_columns, open_table
from genesift.io.tables.text import clean

_PROBE_HEADINGS = ("ID", "Probe Set ID", "Probe_ID", "Probe", "ID_REF")

logger = logging.getLogger("genesift")


def gene_names(side: pl.DataFrame, options: ExpressionOptions) -> pl.Series:
    """The gene of each row. `side` holds the rows' own names, then their annotation."""
    own = side.to_series(0)
    if options["probe_map"] is not None:
        return _single(_mapped(own, options["probe_map"], options["gene_column"]))
    if options["gene_column"] is not None:
        return _single(side.to_series(_position(side.columns, options["gene_column"], "The expression data")))
    if side.width > 1 and (own_share := gene_share(own)) < 0.5:
        position = find(side.columns[1:], *GENE_HEADINGS)
        if position is None or not _are_probes(own):
            shares = [gene_share(_single(column)) for column in side.get_columns()[1:]]
            position = int(np.argmax(shares)) if max(shares) > max(own_share + CLEAR_LEAD, 0.5) else None
        if position is not None:
            logger.info(
                "Taking gene names from the column %s; `gene_column` names another.", side.columns[position + 1]
            )
            return _single(side.to_series(position + 1))
    if _are_probes(own) and gene_share(own) < 0.25:
        logger.info("The rows seem to be probes (%s). `probe_map` turns them into genes.", examples(own, 2))
    return _single(own)


def one_row_each(values: Any, genes: pl.Series, own: pl.Series, account: Account, in_memory: bool) -> np.ndarray:
    """The columns of `values` to keep: for each gene the one with the highest mean, the best measured."""
    account.read("expression", "genes", len(genes))
    keep = usable_genes(genes, account, "expression", "genes", na_is_name=in_memory)
    rivals = np.flatnonzero(keep & genes.is_duplicated().to_numpy())
    if len(rivals):
        table = pl.DataFrame({"at": rivals, "gene": genes[rivals], "own": own[rivals], **_summaries(values, rivals)})
        table = table.sort("gene", "mean", "own", "tie", descending=[False, True, False, False], nulls_last=True)
        losers = table.filter(~pl.col("gene").is_first_distinct())
        keep[losers["at"].to_numpy()] = False
        reason = "another row of the gene has a higher mean"
        account.leave_out("expression", "genes", reason, len(losers), losers["gene"].unique(maintain_order=True))
    return np.flatnonzero(keep)


def _summaries(values: Any, columns: np.ndarray) -> dict[str, pl.Series]:
    """Means, and a number that parts equal means. Both are rounded, so that the samples' order cannot matter."""
    chosen = sliceable(values)[:, columns]
    chosen = chosen.compute() if hasattr(chosen, "compute") else chosen
    if sparse.issparse(chosen):
        chosen = sparse.csr_array(chosen, dtype=np.float64)
        summaries = {"mean": chosen.mean(axis=0), "tie": chosen.power(2).mean(axis=0)}
    else:
        frame = pd.DataFrame(chosen, dtype=np.float64)
        summaries = {"mean": frame.mean().to_numpy(), "tie": (frame**2).mean().to_numpy()}
    return {name: pl.Series(each).fill_nan(None).round_sig_figs(10) for name, each in summaries.items()}


def _are_probes(names: pl.Series) -> bool:
    return 2 * names.str.contains(PROBE).sum() > len(names)


def _single(names: pl.Series) -> pl.Series:
    """Shorten "A /// A" to A, and Affymetrix's "NM_1 // A // title /// NM_2 // A // title" too."""
    if not names.str.contains("//", literal=True).any():
        return names
    entry = pl.element().str.strip_chars()
    symbol = pl.coalesce(entry.str.split(" // ").list.get(1, null_on_oob=True), entry)
    return clean(names.str.split("///").list.eval(symbol).list.unique(maintain_order=True).list.join(" /// "))


def _position(header: list[str], name: str, owner: str) -> int:
    position = find(header, name)
    if position is None:
        raise InputError(
            f"{owner} has no annotation column {name}. Set `gene_column` to one of: {examples(header, 20)}."
        )
    return position


def _mapped(probes: pl.Series, source: Any, gene_column: str | None) -> pl.Series:
    wanted = [gene_column] if gene_column else GENE_HEADINGS
    table = open_table(as_frame(source, "probe", "gene"), lambda row: len(row) > 1 and find(row, *wanted) is not None)
    header = table.header
    gene = _position(header, gene_column, table.name) if gene_column else find(header, *GENE_HEADINGS)
    if gene is None:
        if len(header) < 2 or any(header[2:]):
            raise InputError(
                f"{table.name} has no column of gene symbols. Set `gene_column` to one of: {examples(header, 20)}."
            )
        gene = 1
        if not is_heading(header[0]):
            table.treat_header_as_row()
    keys = {str(at): at for at in (find(header, *_PROBE_HEADINGS), 0, 1) if at is not None and at != gene}
    found = pl.concat(clean_columns(table, {"gene": gene, **keys}, min_cells=1))
    probe = max(keys, key=lambda name: found[name].is_in(probes.implode()).sum())
    pairs = found.select("gene", probe=probe).drop_nulls().unique().sort("gene")
    pairs = pairs.group_by("probe").agg(pl.col("gene").str.join(" /// "))
    genes = probes.to_frame("probe").join(pairs, on="probe", how="left", maintain_order="left")["gene"]
    if not genes.count():
        raise InputError(
            f"`probe_map` gives no gene for any row. It has {examples(found[probe].drop_nulls()) or 'no rows'}; "
            f"the data has {examples(probes)}. Use the table of the platform that the data was measured on."
        )
    return genes

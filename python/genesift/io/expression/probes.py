"""From the rows of an expression table to genes: the column of names, probe maps, and one row for each gene."""

import logging
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.genes.names import match
from genesift.io.h5ad import sliceable
from genesift.io.options import ExpressionOptions
from genesift.io.tables.axis_names import CLEAR_LEAD, PROBE, gene_share, name_parts, usable_genes
from genesift.io.tables.frame_table import as_frame
from genesift.io.tables.headings import GENE_HEADINGS, find, is_heading
from genesift.io.tables.read import clean_columns, open_table
from genesift.io.tables.text import clean

# The type of a gene among antibodies, guides and peaks: Cell Ranger's, and its usual abbreviation.
_RNA = ["Gene Expression", "GEX"]
_PROBE_HEADINGS = ("ID", "Probe Set ID", "Probe_ID", "Probe", "ID_REF")

logger = logging.getLogger("genesift")


def gene_names(side: pl.DataFrame, options: ExpressionOptions, known: pl.Series) -> pl.Series:
    """The gene of each row. `side` holds the rows' own names, then their annotation."""
    own = side.to_series(0)
    if options["probe_map"] is not None:
        return _single(_mapped(own, options["probe_map"], options["gene_column"]))
    if options["gene_column"] is not None:
        return _single(side.to_series(_position(side.columns, options["gene_column"], "The expression data")))
    parts = name_parts(own)
    chosen = _likeliest(max(parts, key=_symbol_share, default=own), side.get_columns()[1:])
    # The known genes have the last word, as only they tell a mouse's symbols from its ids.
    if len(known) and (found := _n_found(known, chosen)) < len(known) / 2:
        # Counts and positions would pass for Entrez ids.
        words = [column for column in side if not column.str.contains(r"^\d+$").all() or column.name == own.name]
        best = max(*words, *parts, chosen, key=lambda column: _n_found(known, column))
        chosen = best if _n_found(known, best) > 2 * found else chosen
    if chosen.name != own.name:
        logger.info("Taking gene names from the column %s; `gene_column` names another.", chosen.name)
    elif _are_probes(own) and gene_share(own) < CLEAR_LEAD and not known.is_in(own.implode()).any():
        logger.info("The rows seem to be probes (%s). `probe_map` turns them into genes.", examples(own, 2))
    return _single(chosen)


def _likeliest(own: pl.Series, others: list[pl.Series]) -> pl.Series:
    """The rows' own names, unless they are no genes and a column of annotation has some."""
    if not others or (own_share := gene_share(own)) >= 0.5:
        return own
    named = find([column.name for column in others], *GENE_HEADINGS)
    if named is not None and _are_probes(own):
        return others[named]
    best = max(others, key=lambda column: gene_share(_single(column)))
    return best if gene_share(_single(best)) > max(own_share + CLEAR_LEAD, 0.5) else own


def _symbol_share(names: pl.Series) -> float:
    """Ensembl ids count half, as numbers do: symbols are what people read."""
    return gene_share(names) * (1 - int(names.str.starts_with("ENS").sum()) / len(names) / 2)


def _n_found(known: pl.Series, names: pl.Series) -> int:
    """In capitals, so that human genes find a mouse's."""
    known, names = known.str.to_uppercase(), _single(names).drop_nulls().str.to_uppercase()
    return int((match(known, names) >= 0).sum())


def one_row_each(values: Any, genes: pl.Series, side: pl.DataFrame, account: Account, in_memory: bool) -> np.ndarray:
    """The columns of `values` to keep: for each gene the one with the highest mean, the best measured."""
    account.read("expression", "genes", len(genes))
    keep, own = np.ones(len(genes), bool), side.to_series(0)
    for column in side.get_columns()[1:]:
        if (is_rna := column.is_in(_RNA).fill_null(False)).any():
            keep = is_rna.to_numpy(writable=True)
            account.leave_out("expression", "genes", "not gene expression", (~keep).sum(), genes.filter(~keep))
            break
    keep &= usable_genes(genes, account, "expression", "genes", keep.astype(int), na_is_name=in_memory)
    rivals = np.flatnonzero(keep & genes.is_duplicated().to_numpy())
    if len(rivals):
        table = pl.DataFrame({"at": rivals, "gene": genes[rivals], "own": own[rivals], **_summaries(values, rivals)})
        table = table.sort("gene", "mean", "own", "tie", descending=[False, True, False, False], nulls_last=True)
        losers = table.filter(~pl.col("gene").is_first_distinct())
        keep[losers["at"].to_numpy()] = False
        reason = "another row of the gene has a higher mean"
        account.leave_out("expression", "genes", reason, len(losers), losers["gene"])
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

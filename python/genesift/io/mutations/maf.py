"""Tables with a row per mutation, to an AnnData of samples × genes that keeps each distinct mutation."""

import warnings
from collections.abc import Iterable, Sequence
from concurrent.futures import Future

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.core.threads import begin
from genesift.genes.places import is_old_name, settled_symbols
from genesift.io.options import MutationOptions
from genesift.io.tables.axis_names import usable_genes
from genesift.io.tables.text import as_index

from . import sites
from .category_codes import Coded
from .consequences import CLASSES, NOT_CODING, UNDETERMINED, UNKNOWN, classify, read_terms, with_direction
from .filters import is_rejected
from .left_out import leave_out_rows
from .maf_columns import OWN
from .protein_changes import protein_changes
from .readthroughs import repeats_a_part

REJECTED = "failed a filter"
# So many rows show the genome build.
_BUILD_ROWS = 1000
_NOT_SOMATIC = ["germline", "none", "wildtype", "loh", "post-transcriptional modification"]


def from_columns(
    columns: dict[str, Coded],
    texts: pl.DataFrame,
    more_samples: Sequence[str],
    builds: Iterable[str],
    options: MutationOptions,
    account: Account,
) -> AnnData:
    """Of `MutationRows.columns`, whose rows the account has already. `more_samples` were sequenced too."""
    # This takes as long as all that precedes its use.
    proteins = begin(protein_changes, texts.drop_in_place("change"))
    samples = sorted({*columns["sample"].values(), *more_samples})
    obs = _sample_table(columns, samples)
    uns: dict[str, object] = {}
    position = sites.positions(texts.drop_in_place("position"), account)
    columns["chromosome"] = sites.chromosomes(columns["chromosome"])
    ids = {field: columns.pop(field, None) for field in ("entrez", "ensembl")}
    if genome := sites.foreign_genome(builds, columns["chromosome"]):
        uns["foreign_genome"] = genome
    else:
        columns["chromosome"] = sites.as_human(columns["chromosome"])
        columns["gene"] = _settled_genes(columns["gene"], columns["chromosome"], position, ids)
    if "type" in columns and (is_copy_number := _is_one_of(columns["type"], ["cnv"])).any():
        uns["copy_number"] = _copy_number(columns, np.flatnonzero(is_copy_number))
    terms, known = columns["class"], read_terms(options["classes"])
    classes = terms.each(np.array([classify(term, known) for term in terms.names], np.int8))
    rows = _usable_rows(columns, classes, position, options, account)
    uns["mutations"] = mutations = _mutations(rows, columns, classes, position, proteins, account)
    genes = mutations["gene"].cat.categories
    account.read("mutations", "samples", len(samples))
    account.read("mutations", "genes", len(genes))
    sample = obs.index.get_indexer(mutations["sample"].cat.categories)[mutations["sample"].cat.codes]
    gene, is_silent = mutations["gene"].cat.codes.to_numpy(), (mutations["variant_class"] == "Silent").to_numpy()
    changing, silent = (
        sparse.csr_matrix((np.ones(keep.sum()), (sample[keep], gene[keep])), shape=(len(samples), len(genes)))
        for keep in (~is_silent, is_silent)
    )
    changing.data[:] = 1
    return AnnData(changing, obs, pd.DataFrame(index=genes), layers={"silent": silent}, uns=uns)


def _sample_table(columns: dict[str, Coded], samples: list[str]) -> pd.DataFrame:
    """Move the columns that describe samples to a table of their own."""
    obs = pd.DataFrame(index=as_index(samples))
    for field in [field for field in columns if field == "patient" or field.startswith(OWN)]:
        sample, column, name = columns["sample"], columns.pop(field), field.removeprefix(OWN)
        codes = pl.DataFrame({"sample": sample.codes, "value": column.codes}).unique()
        pairs = pl.DataFrame({"sample": sample.names[codes["sample"]], "value": column.names[codes["value"]]})
        pairs = pairs.drop_nulls().unique()
        if mixed := pairs.filter(pairs["sample"].is_duplicated())["sample"].unique().sort().to_list():
            raise InputError(
                f"The column {name} has several values for one sample ({examples(mixed)}). Give each sample one "
                "value, and different samples different names."
            )
        obs[name] = pd.Series(pairs["value"].to_list(), pairs["sample"].to_list(), dtype="category")
    return obs


def _settled_genes(gene: Coded, chromosome: Coded, position: np.ndarray, ids: dict[str, Coded | None]) -> Coded:
    """An old name keeps its spelling, unless its row shows that it means another gene than it would be taken for."""
    is_old = gene.each(is_old_name(gene.names))
    if not is_old.any():
        return gene

    def described(rows: np.ndarray) -> pl.DataFrame:
        texts = {"name": gene, "chromosome": chromosome, **ids}
        cells = {field: each.names.gather(each.codes[rows]) if each else None for field, each in texts.items()}
        return pl.DataFrame(cells, dict.fromkeys(texts, pl.String)).with_columns(position=position[rows])

    old, others = np.flatnonzero(is_old), np.flatnonzero(~is_old)
    symbols = settled_symbols(described(old), described(others[:: len(others) // _BUILD_ROWS + 1]))
    renamed, codes = old[symbols.is_not_null()], np.zeros(len(gene.codes), np.int32)
    codes[renamed] = np.arange(len(renamed))
    return gene.where(np.isin(np.arange(len(codes)), renamed, kind="table"), Coded(codes, symbols.drop_nulls()))


def _copy_number(columns: dict[str, Coded], rows: np.ndarray) -> pd.DataFrame:
    """Not tested, but kept for figures."""
    fields = {"gene": "gene", "sample": "sample", "variant_class": "class"}
    table = pd.DataFrame({name: columns[field].take(rows).sorted().categorical() for name, field in fields.items()})
    return table.drop_duplicates().sort_values(list(fields), ignore_index=True)


def _is_one_of(column: Coded, names: list[str]) -> np.ndarray:
    return column.each(column.names.fill_null("").str.to_lowercase().is_in(names))


def _usable_rows(
    columns: dict[str, Coded], classes: np.ndarray, position: np.ndarray, options: MutationOptions, account: Account
) -> np.ndarray:
    """The somatic coding and silent mutations of a named sample and gene. A row is counted by its first fault."""
    keep = np.ones(len(classes), bool)
    sample, terms, gene = columns["sample"], columns.pop("class"), columns["gene"]

    def leave_out(reason: str, faulty: np.ndarray, named_by: Coded) -> np.ndarray:
        rows = np.flatnonzero(faulty & keep)
        leave_out_rows(account, reason, named_by.take(rows), gene.take(rows))
        keep[rows] = False
        return rows

    leave_out("no sample name", _is_one_of(sample, [""]), sample)
    if status := columns.pop("status", None):
        leave_out("not somatic", _is_one_of(status, _NOT_SOMATIC), status)
    if verdict := columns.pop("filter", None):
        leave_out(REJECTED, verdict.each(is_rejected(verdict.names, options)), verdict)
    if kind := columns.pop("type", None):
        leave_out("copy number", _is_one_of(kind, ["cnv"]), terms)
    leave_out("neither protein-changing nor silent", np.isin(classes, NOT_CODING), terms)
    keep &= gene.each(usable_genes(gene.names, account, "mutations", "rows", gene.counts(keep)))
    if len(unknown := leave_out("unknown class", classes == UNKNOWN, terms)):
        _report_unknown(terms.take(unknown), int(keep.sum()))
    leave_out("repeats a mutation under a readthrough gene", repeats_a_part(gene, sample, position, keep), gene)
    return np.flatnonzero(keep)


def _report_unknown(terms: Coded, n_known: int) -> None:
    n_unknown, tidy = len(terms.codes), terms.sorted()
    named = examples(name or "blank" for name in tidy.names.gather(np.argsort(-tidy.counts(), kind="stable")))
    cause = f"{n_unknown:,} of {n_unknown + n_known:,} mutations"
    remedy = "Give each term its MAF class with `classes`, as in ITD=In_Frame_Ins, or other if it is not coding."
    if n_unknown > n_known:
        raise InputError(f"{cause} have an unknown class: {named}. {remedy}")
    warnings.warn(
        f"{cause} are left out, because their class is unknown: {named}. {remedy}", GenesiftWarning, stacklevel=3
    )


def _mutations(
    rows: np.ndarray,
    columns: dict[str, Coded],
    classes: np.ndarray,
    position: np.ndarray,
    proteins: Future[dict[str, Coded | np.ndarray]],
    account: Account,
) -> pd.DataFrame:
    """uns["mutations"]: one row for each mutation among `rows`, in an order that the input's does not affect."""
    ref, alt, growth = sites.alleles(columns)
    sample, gene = columns["sample"].take(rows).sorted(), columns["gene"].take(rows).sorted()
    pair, settled = sample.codes.astype(np.int64) * len(gene.names) + gene.codes, with_direction(classes, growth)
    by_pair = np.argsort(pair)
    pair.sort()
    described = {
        "variant_class": Coded(settled, pl.Series(CLASSES)),
        **proteins.result(),
        "chromosome": columns["chromosome"],
        "ref": ref,
        "alt": alt,
        "position": position,
    }
    # The most severely hit transcript comes first, then the canonical one.
    is_minor = ~_is_one_of(columns["canonical"], ["yes"]) if "canonical" in columns else False
    rank = (settled + len(CLASSES) * (classes == UNDETERMINED)) * 2 + is_minor
    order, repeats = _distinct(rows.take(by_pair), pair, described | {"rank": rank})
    repeated, kept = gene.take(by_pair[repeats]), np.delete(by_pair, repeats)
    leave_out_rows(account, "repeats a mutation", repeated, repeated)
    table = {"sample": sample.take(kept).categorical(), "gene": gene.take(kept).categorical()}
    return pd.DataFrame(table | {name: _taken(column, order) for name, column in described.items()}, copy=False)


def _taken(column: Coded | np.ndarray, rows: np.ndarray) -> pd.Categorical | np.ndarray:
    return column.take(rows).sorted().categorical() if isinstance(column, Coded) else column.take(rows)


def _distinct(
    order: np.ndarray, pair: np.ndarray, columns: dict[str, Coded | np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The rows to keep, and where in `order` the repeats stood. `pair` rises with it: a number for sample and gene.

    Of a mutation's transcripts the lowest rank is kept, then the longest. A row that says neither where nor what the
    change is cannot be told from its sample's other mutations in the gene, and stays.
    """
    # Few genes are hit twice in a sample, and only those rows need the full comparison.
    follows = np.r_[False, pair[1:] == pair[:-1]]
    tied = np.flatnonzero(follows | np.roll(follows, -1))
    at = order[tied]
    codes = {
        name: each.take(at).sorted().codes if isinstance(each, Coded) else each[at] for name, each in columns.items()
    }
    rows = pl.DataFrame({"row": at, "pair": pair[tied], **codes})
    site, effect = ["pair", "position", "chromosome", "ref", "alt"], ["variant_class", "residue", "alt_aa"]
    rows = rows.sort(*site, "rank", -pl.col("residue"), "alt_aa", "ref_aa")
    same_site, same_effect = (pl.all_horizontal(pl.col(n) == pl.col(n).shift() for n in key) for key in (site, effect))
    repeats = same_site & ((pl.col("position") > 0) | (same_effect & (pl.col("residue") > 0)))
    order[tied] = rows["row"].to_numpy()
    repeated = tied[rows.select(repeats.fill_null(False)).to_series().to_numpy()]
    return np.delete(order, repeated), repeated

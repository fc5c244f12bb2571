"""Tables with a row per mutation, to an AnnData of samples × genes that keeps each distinct mutation."""

import logging
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.io.tables.axis_names import usable_genes
from genesift.io.tables.text import as_index, clean

from .category_codes import Coded
from .consequences import CLASSES, OTHER, SILENT, UNKNOWN, classify, protein_changes, with_direction
from .maf_columns import OPTIONAL, OWN, SPELLINGS

_NOT_SOMATIC = ["germline", "none", "wildtype", "loh", "post-transcriptional modification"]


def from_columns(columns: dict[str, Coded], more_samples: Sequence[str], account: Account) -> AnnData:
    """The account has the rows already. `more_samples` were sequenced too."""
    if missing := [field for field in OPTIONAL if field not in columns]:
        names = ", ".join(SPELLINGS[field][0] for field in missing)
        logging.getLogger("genesift").info("The mutations have no column %s; using the others.", names)
        columns |= dict.fromkeys(missing, Coded.constant(None, len(columns["gene"].codes)))
    samples = sorted({*columns["sample"].values(), *more_samples})
    obs = _sample_table(columns, samples)
    terms = columns["class"]
    classes = terms.each(np.array([classify(term) for term in terms.names], np.int8))
    rows = _usable_rows(columns, classes, account)
    mutations = _distinct(_described({field: column.take(rows) for field, column in columns.items()}, classes[rows]))
    account.leave_out("mutations", "rows", "repeats a mutation", len(rows) - len(mutations))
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
    return AnnData(changing, obs, pd.DataFrame(index=genes), layers={"silent": silent}, uns={"mutations": mutations})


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


def _usable_rows(columns: dict[str, Coded], classes: np.ndarray, account: Account) -> np.ndarray:
    """The somatic coding and silent mutations of a named sample and gene. A row is counted by its first fault."""
    keep = np.ones(len(classes), bool)

    def leave_out(reason: str, rows: np.ndarray, named_by: Coded) -> None:
        rows = rows & keep
        if rows.any():
            account.leave_out("mutations", "rows", reason, rows.sum(), named_by.values(rows))
            keep[rows] = False

    def is_one_of(column: Coded, names: list[str]) -> np.ndarray:
        return column.each(column.names.fill_null("").str.to_lowercase().is_in(names))

    sample, terms, gene = columns["sample"], columns["class"], columns["gene"]
    leave_out("no sample name", is_one_of(sample, [""]), sample)
    if status := columns.pop("status", None):
        leave_out("not somatic", is_one_of(status, _NOT_SOMATIC), status)
    if verdict := columns.pop("filter", None):
        leave_out("failed a filter", ~is_one_of(verdict, ["pass", ".", ""]), verdict)
    if kind := columns.pop("type", None):
        leave_out("copy number", is_one_of(kind, ["cnv"]), terms)
    if (unknown := keep & (classes == UNKNOWN)).any():
        warnings.warn(
            f"{unknown.sum():,} of {len(keep):,} mutations are left out, because their class is unknown: "
            f"{examples(terms.values(unknown)) or 'blank'}. Rename it to a MAF class if it changes the protein.",
            GenesiftWarning,
            stacklevel=2,
        )
    leave_out("unknown class", unknown, terms)
    leave_out("neither protein-changing nor silent", classes == OTHER, terms)
    keep &= gene.each(usable_genes(gene.names, account, "mutations", "rows", gene.counts(keep)))
    return np.flatnonzero(keep)


def _described(columns: dict[str, Coded], classes: np.ndarray) -> dict[str, Coded | np.ndarray]:
    """The columns of uns["mutations"], with the classes as numbers."""
    ref, alt = _allele(columns["ref"]), _allele(columns["alt"])
    if "other_alt" in columns:  # Either of a MAF's two tumour alleles may be the mutated one.
        other = _allele(columns["other_alt"])
        unchanged = ref.each(ref.names.hash()) == alt.each(alt.names.hash())
        alt = alt.where(unchanged & other.each(other.names.is_not_null()), other)
    n_ref, n_alt = (each.names.str.strip_chars("-").str.len_bytes().fill_null(0).cast(pl.Int32) for each in (ref, alt))
    growth = np.where(ref.each(ref.names.is_null()), 0, alt.each(n_alt) - ref.each(n_ref))
    change, chromosome = columns["change"], columns["chromosome"]
    parts = protein_changes(change.names)
    contigs = chromosome.names.str.to_uppercase().str.strip_prefix("CHR").str.strip_suffix(".0")
    return {
        "sample": columns["sample"].sorted(),
        "gene": columns["gene"].sorted(),
        "variant_class": with_direction(classes, growth),
        "residue": change.each(parts["residue"]),
        "ref_aa": change.named(parts["ref_aa"]).sorted(),
        "alt_aa": change.named(parts["alt_aa"]).sorted(),
        "chromosome": chromosome.named(contigs.replace({"23": "X", "24": "Y", "M": "MT", "NA": None})).sorted(),
        "ref": ref.sorted(),
        "alt": alt.sorted(),
        "position": columns["position"].each(_positions(columns["position"].names)),
    }


def _allele(column: Coded) -> Coded:
    # R and spreadsheets read a column of nothing but T as TRUE.
    return column.named(column.names.str.to_uppercase().replace({"TRUE": "T", "NA": None, ".": None}))


def _positions(cells: pl.Series) -> pl.Series:
    """Also as R writes them (1e+05), with thousands separators, and within VEP's Location."""
    positions = cells.cast(pl.Int64, strict=False)
    if len(odd := (positions.is_null() & cells.is_not_null()).arg_true()):
        text = clean(cells.gather(odd)).str.replace_all(r"^\w+:|-\d+$|[,\s]", "")
        text = text.str.replace_all(".", "", literal=True).zip_with(text.str.contains(r"^\d+(\.\d{3})+$"), text)
        positions = positions.scatter(odd, text.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False))
    return positions.fill_null(0).clip(0)


def _distinct(columns: dict[str, Coded | np.ndarray]) -> pd.DataFrame:
    """One row for each mutation, in an order that the input's does not affect.

    Of its transcripts the most severely hit is kept, then the longest. A row that says neither where nor what the
    change is cannot be told from its sample's other mutations in the gene, and stays.
    """
    codes = {name: column.codes if isinstance(column, Coded) else column for name, column in columns.items()}
    pair = codes["sample"].astype(np.int64) * (int(codes["gene"].max(initial=0)) + 1) + codes["gene"]
    order = np.argsort(pair)
    follows = np.diff(pair[order], prepend=-1) == 0
    # Few genes are hit twice in a sample, and only those rows need the full comparison.
    tied = np.flatnonzero(follows | np.roll(follows, -1))
    rows = pl.DataFrame({"row": order[tied], **{name: values[order[tied]] for name, values in codes.items()}})
    site, effect = ["sample", "gene", "position", "chromosome", "ref", "alt"], ["variant_class", "residue", "alt_aa"]
    rows = rows.sort(*site, "variant_class", -pl.col("residue"), "alt_aa", "ref_aa")
    same_site, same_effect = (pl.all_horizontal(pl.col(n) == pl.col(n).shift() for n in key) for key in (site, effect))
    repeats = same_site & ((pl.col("position") > 0) | (same_effect & (pl.col("residue") > 0)))
    order[tied] = rows["row"].to_numpy()
    order = np.delete(order, tied[rows.select(repeats.fill_null(False)).to_series().to_numpy()])
    columns["variant_class"] = Coded(codes["variant_class"], pl.Series(CLASSES[: SILENT + 1]))
    return pd.DataFrame(
        {
            name: column.take(order).categorical() if isinstance(column, Coded) else column[order]
            for name, column in columns.items()
        },
        copy=False,
    )

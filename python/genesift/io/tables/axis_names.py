"""What the names on the sides of a table are: genes, samples, or neither."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

import numpy as np
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.names import is_human_gene

NO_GENE = "no gene name"
DATE = "gene name turned into a date"
SUMMARY = "a total, not a gene"
SEVERAL = "names several genes"

# So many give a share to within 0.05.
_SAMPLED_NAMES = 400
# By so much one side's share of genes must exceed another's, as some names of samples are genes by chance.
CLEAR_LEAD = 0.25
_NO_NAME = ["", ".", "-", "--", "---", "?", "N/A", "NaN", "None", "NULL", "Unknown", "UNKNOWN", "unknown"]
_MONTH = r"(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sept?|o[ck]t|nov|de[cz])\.?"
_DATE = (
    rf"(?i)^(\d{{1,2}}([-/]|\.? ){_MONTH}([-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d\d"
    r"|\d{4}[-/]\d\d?[-/]\d\d?([ T][\d:.]+)?|\d\d?[/.]\d\d?[/.]\d{2,4})$"
)
# HTSeq and STAR put their own tallies among the genes.
_SUMMARY = r"^(?i:(grand )?totals?|sum)$|^__[a-z_]+$|^N_(unmapped|multimapping|noFeature|ambiguous)$"
_GENE_LIKE = r"^(ENS[A-Z]*G\d+|Y[A-P][LR]\d{3}[WC]|AT\dG\d{5}|FBgn\d+|WBGene\d+|(?i:g(ene)?[-_ ]?\d+$))"
_SAMPLE_LIKE = r"(?i)^(TCGA[-.]|GSM\d|SRR\d|GENIE-|(s|p|t|sample|patient|tumou?r|cell)[-_ .]?\d+$)"
_ARRAY_PROBE = r"(?i)_(at|st)$|^ILMN_\d+$|^A_\d+_P\d+$|^TC\d\w+\.hg\.\d$"
PROBE = rf"{_ARRAY_PROBE}|^\d+$"
# Ways to join an id and a symbol, beside a bar: ENSG01_TP53, TP53:ENSG01, TP53 (7157).
_JOINS = {
    r"^(ENS[A-Z]*G[\d.]*\d)[-_: ]+(.+)$": "$1|$2",
    r"^(.+?)[-_: ]+(ENS[A-Z]*G[\d.]+)$": "$1|$2",
    r"^(\S+) ?\((\S+)\)$": "$1|$2",
}


def _faults(genes: pl.Series, na_is_name: bool) -> pl.Series:
    """For each name, why it is not one gene's; null where it is."""
    name = pl.col("name").fill_null("")
    is_digits = name.str.contains(r"^\d+$")
    # A spreadsheet stores 1-Mar as the number of a day. Among Entrez ids such a number is a gene.
    is_day = name.str.contains(r"^(3[6-9]|4\d)\d{3}$") & (is_digits.mean() < 0.5)
    fault = (
        pl.when(name.is_in([*_NO_NAME, "__UNKNOWN__", "" if na_is_name else "NA"]))
        .then(pl.lit(NO_GENE))
        .when(name.str.contains(_DATE) | is_day)
        .then(pl.lit(DATE))
        .when(name.str.contains(_SUMMARY))
        .then(pl.lit(SUMMARY))
        .when(name.str.contains("///", literal=True))
        .then(pl.lit(SEVERAL))
    )
    return genes.to_frame("name").select(fault).to_series()


def usable_genes(
    genes: pl.Series,
    account: Account,
    source: str,
    unit: str,
    counts: np.ndarray | None = None,
    na_is_name: bool = False,
) -> np.ndarray:
    """Which names are one gene's. The others are left out of the account, each `counts` times.

    In a file NA is how R writes a missing name. Data in memory has its own mark for that, and NA is influenza's gene.
    """
    found = _faults(genes, na_is_name)
    counts = np.ones(len(genes), np.int64) if counts is None else counts
    for reason in found.drop_nulls().unique().sort():
        at = (found == reason).fill_null(False).to_numpy() & (counts > 0)
        found_names = pl.DataFrame({"name": genes.filter(at).fill_null(""), "count": counts[at]})
        names, n_each = found_names.group_by("name").sum().sort("name")
        account.leave_out(source, unit, reason, n_each.to_numpy(), names)
        if reason == DATE and at.any():
            warnings.warn(
                f"A spreadsheet has turned gene names in the {source} into dates ({examples(names)}). They are left "
                "out, because a date can stand for several genes. Restore them from the original file.",
                GenesiftWarning,
                stacklevel=2,
            )
    return found.is_null().to_numpy(writable=True)


def is_numbering(names: pl.Series) -> bool:
    """Whether the names only count from 0 or 1, in any order. Such numbers are not Entrez ids."""
    numbers = names.cast(pl.Int64, strict=False)
    if numbers.has_nulls() or not len(numbers):
        return False
    return numbers.min() in (0, 1) and np.ptp(numbers.to_numpy()) == numbers.n_unique() - 1


def gene_share(names: pl.Series) -> float:
    """The share of the names that are genes of any species, judged on an even sample."""
    names = names.drop_nulls()
    if not len(names) or is_numbering(names):
        return 0.0
    names = names.sort().gather_every(len(names) // _SAMPLED_NAMES + 1)
    as_written, in_capitals = np.split(is_human_gene(pl.concat([names, names.str.to_uppercase()])), 2)
    known = as_written | in_capitals | names.str.contains(_GENE_LIKE).to_numpy()
    # Any number may be an Entrez id by chance.
    weight = np.where(names.str.contains(r"^\d+$").to_numpy(), 0.5, 1.0)
    return float(np.mean(weight * (known & ~names.str.contains(_SAMPLE_LIKE).to_numpy())))


def name_parts(names: pl.Series) -> list[pl.Series]:
    """The fields of names such as TP53|7157, or none if most are simple. A simple name stands for all its fields."""
    for pattern, fields in _JOINS.items():
        names = names.str.replace(pattern, fields)
    if 2 * names.str.contains("|", literal=True).sum() <= len(names):
        return []
    split = names.str.split("|")
    parts = (split.list.get(at, null_on_oob=True).str.strip_chars() for at in range(int(split.list.len().median())))  # type: ignore[arg-type]
    return [part.replace("", None).fill_null(split.list.first()) for part in parts]


def genes_are_second(first: pl.Series, second: pl.Series) -> bool:
    """Whether the genes are plainly on the second of a table's sides, and not on the first, where they belong."""

    def evidence(names: pl.Series) -> float:
        of_probes, of_samples = (int(names.str.contains(each).sum()) for each in (_ARRAY_PROBE, _SAMPLE_LIKE))
        return max(map(gene_share, name_parts(names) or [names])) + (of_probes - of_samples) / max(len(names), 1)

    needed = evidence(first) + CLEAR_LEAD
    return needed < 1 and evidence(second) > needed


def real_samples(samples: pl.Series, name: str, account: Account, source: str) -> np.ndarray:
    """Enter a matrix's samples in the account, and say which are not a spreadsheet's totals."""
    if samples.has_nulls():
        raise InputError(f"{name} has values for a sample without a name. Name every sample.")
    if repeated := samples.filter(samples.is_duplicated()).unique().sort().to_list():
        raise InputError(f"{name} names a sample more than once: {examples(repeated)}. Rename or remove the repeats.")
    totals = samples.str.contains(_SUMMARY).to_numpy()
    account.read(source, "samples", len(samples))
    account.leave_out(source, "samples", "a total, not a sample", totals.sum(), samples.filter(totals))
    return ~totals


def warn_of_lookalikes(labels: Iterable[str], what: str) -> None:
    """They are not merged, since some are meant to differ, as the genotypes Aa and AA are."""
    spellings: dict[str, list[str]] = {}
    for label in sorted(set(labels)):
        spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), []).append(label)
    if alike := [" and ".join(found) for found in spellings.values() if len(found) > 1]:
        warnings.warn(
            f"Labels of {what} differ only in case, width or a full stop, and are kept apart: {examples(alike)}.",
            GenesiftWarning,
            stacklevel=2,
        )


def is_tally(name: str) -> bool:
    return re.match(_SUMMARY, name) is not None


def check_genes(genes: pl.Series, name: str) -> None:
    if len(genes) > 1 and is_numbering(genes):
        raise InputError(
            f"{name} has no gene names, only the numbers {examples(genes, 3)}, which are not Entrez ids. "
            "Name the genes."
        )

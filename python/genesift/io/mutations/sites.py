"""Where a mutation lies: its chromosome, position and alleles, and whether the genome is human."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, examples
from genesift.io.tables.numbers import MISSING
from genesift.io.tables.text import clean

from .category_codes import Coded

_HUMAN_BUILD = re.compile(
    r"grch|hg\d|hs\d|chm13|t2t|human|sapiens|^(b|ncbi|build|grc)?[ _-]?\d|unknown|^n/?a$|^n[uo]", re.I
)
# Some programs number X, Y, their shared part and the mitochondrion up to 26. A cat's chromosomes are A1 to F2.
_FOREIGN_CHROMOSOME = r"^(2[7-9]|[3-9]\d|[A-F][1-4])$"
# A spreadsheet keeps three digits of a position. One in 100,000 true ones of eight or nine digits is as round.
_LEAST_ROUNDED, _ROUND, _LEAST_ROUND_SHARE, _FEWEST_ROUND = 10**7, 10**5, 1e-3, 3


def chromosomes(column: Coded) -> Coded:
    names = column.names.str.normalize("NFKC").str.to_uppercase().str.strip_prefix("CHR")
    numbers = names.cast(pl.Float64, strict=False).cast(pl.Int32, strict=False).cast(pl.String)
    return column.named(numbers.fill_null(names.replace([*map(str.upper, MISSING)], None)))


def as_human(chromosome: Coded) -> Coded:
    return chromosome.named(chromosome.names.replace({"23": "X", "24": "Y", "M": "MT"}))


def foreign_genome(builds: Iterable[str], chromosome: Coded) -> str | None:
    """What shows that the mutations are another species', if anything does."""
    if foreign := sorted(name for name in builds if re.search("[A-Za-z]", name) and not _HUMAN_BUILD.search(name)):
        return examples(foreign)
    numbers = chromosome.names.filter(chromosome.names.str.contains(_FOREIGN_CHROMOSOME)).unique().sort()
    return f"chromosomes {examples(numbers)}" if len(numbers) > 1 else None


def alleles(columns: dict[str, Coded]) -> tuple[Coded, Coded, np.ndarray]:
    """The reference allele, the mutated one, and the number of bases gained."""
    ref, alt = _allele(columns["ref"]), _allele(columns["alt"])
    if "other_alt" in columns:  # Either of a MAF's two tumour alleles may be the mutated one.
        other = _allele(columns["other_alt"])
        unchanged = (ref.each(ref.names.hash()) == alt.each(alt.names.hash())) | alt.each(alt.names.is_null())
        alt = alt.where(unchanged & other.each(other.names.is_not_null()), other)
    n_ref, n_alt = (each.names.str.strip_chars("-").str.len_bytes().fill_null(0).cast(pl.Int32) for each in (ref, alt))
    return ref, alt, np.where(ref.each(ref.names.is_null()), 0, alt.each(n_alt) - ref.each(n_ref))


def positions(column: pl.Series, account: Account) -> np.ndarray:
    """0 where unknown. Rounded positions are unknown, since they would make different changes one."""
    values, rounded = _numbers(column)
    # A program that has read 1.79E+08 writes 179000000.
    is_round = (values >= _LEAST_ROUNDED) & (values // _ROUND * _ROUND == values)
    if is_round.sum() >= max(_FEWEST_ROUND, _LEAST_ROUND_SHARE * len(values), len(set(values[is_round])) + 1):
        rounded |= is_round
    if rounded.any():
        cells, counts = np.unique(column.filter(rounded).to_numpy(), return_counts=True)
        account.read("mutations", "positions", np.count_nonzero(values))
        account.leave_out("mutations", "positions", "rounded by a spreadsheet", counts, cells)
        warnings.warn(
            f"A spreadsheet has rounded {rounded.sum():,} positions ({examples(cells)}). These mutations are told "
            "apart by their protein change alone. Restore the positions from the original file.",
            GenesiftWarning,
            stacklevel=2,
        )
        values = np.where(rounded, 0, values)
    return values


def _allele(column: Coded) -> Coded:
    # R and spreadsheets read a column of nothing but T as TRUE.
    return column.named(column.names.str.to_uppercase().replace({"TRUE": "T", "NA": None, ".": None}))


def _numbers(cells: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """Also with an exponent, with thousands separators, and within VEP's Location. And which have lost digits."""
    numbers, is_cut = cells.cast(pl.Int64, strict=False), np.zeros(len(cells), bool)
    if len(odd := (numbers.is_null() & cells.is_not_null()).arg_true()):
        text = pl.col("text").str.normalize("NFKC").str.replace_all(r"^[\w.]+:|-\d+$|[\s'’]", "")
        is_grouped = text.str.contains(r"^\d+([.,]\d{3})+$|^\d+(,\d+)+,\d{3}(\.0+)?$|^\d+(\.\d{3})+,0+$")
        plain = (
            pl.when(is_grouped)
            .then(text.str.replace_all(r"[.,]0{1,2}$|[.,]", ""))
            .otherwise(text.str.replace(",", "."))
        )
        number = plain.cast(pl.Float64, strict=False).round().cast(pl.Int64, strict=False)
        n_digits, n_written = (
            number.cast(pl.String).str.len_bytes(),
            text.str.extract("^(.*)[eE]").str.count_matches(r"\d"),
        )
        # Zeros may be trimmed, so the longest shows the precision. R writes an exact 1e+05, where that is shorter.
        cut = (n_written.max() < n_digits) & (text.str.contains("E") | (text.str.len_bytes() >= n_digits))
        found = clean(cells.gather(odd)).to_frame("text").select(number=number, cut=cut.fill_null(False))
        numbers, is_cut[odd] = numbers.scatter(odd, found["number"]), found["cut"]
    return numbers.fill_null(0).clip(0).to_numpy(), is_cut

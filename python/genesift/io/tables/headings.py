"""The names of columns: how they are compared, and which of them mean "gene" or "sample"."""

import functools
import re
from collections.abc import Iterable, Sequence

# The likeliest first: symbols, then names of any kind, then ids.
GENE_HEADINGS = (
    *("Hugo_Symbol", "Gene_Symbol", "hugoGeneSymbol", "Symbol", "hgnc_symbol", "gene_symbols", "preferred_name"),
    *("gene_assignment", "Gene_Name", "external_gene_name", "feature_name", "ILMN_Gene", "gene_affected", "Gene"),
    *("Genes", "ORF", "Entrez_Gene_Id", "Gene_ID", "Entrez_ID", "Entrez", "Ensembl_Gene_ID"),
)
SAMPLE_HEADINGS = (
    *("Tumor_Sample_Barcode", "Tumour_Sample_Barcode", "icgc_sample_id", "Sample_ID", "Sample_Identifier"),
    *("Sample_Barcode", "Sample_Name", "Sample", "Tumor_ID", "Barcode"),
)
# What R and pandas call a column of row numbers, also after reading their own file back.
ROW_NUMBERS = re.compile(r"|X(\.\d)?|\.\.\.\d|Unnamed: 0(\.\d)?|index|level_0")

# The words of which a list without a fixed header makes one: "known genes", "Node ID", "x".
_HEADING = re.compile(
    r"(?:gene|symbol|protein|node|source|target|from|to|src|dst|interactor|sample|patient|tumou?r|barcode|cell|case"
    r"|donor|specimen|subject|probe|set|hugo|hgnc|entrez|ensembl|official|preferred|string|orf|name|id|index|ref"
    r"|member|list|known|driver|feature){1,5}s?|x|v1|0"
)
_GENES_LIKE_HEADINGS = ("SRC", "DST", "SET", "IDS")


def key(name: object) -> str:
    """A column's name, whatever its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).lower()))


def find(header: Sequence[str], *names: str) -> int | None:
    """The position of the first of `names` that the header has. An exact spelling wins."""
    keys = _keys(tuple(header))
    for name in names:
        if key(name) in keys:
            return header.index(name) if name in header else keys.index(key(name))
    return None


def find_gene(header: Sequence[str], *others: str) -> int | None:
    """In a user's own table, "gene" is what their other files call a gene, even if symbols stand beside it."""
    return find(header, "gene", *GENE_HEADINGS, *others)


def is_heading(cell: str) -> bool:
    """Whether a first line's cell names its column."""
    return _HEADING.fullmatch(key(cell)) is not None and (cell.islower() or cell.upper() not in _GENES_LIKE_HEADINGS)


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that has occurred before."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name} ({number})"
        taken[candidate] = None
    return list(taken)


@functools.lru_cache  # A header of 20,000 genes is searched many times.
def _keys(header: tuple[str, ...]) -> list[str]:
    return [key(name) for name in header]

"""The columns of MAF, ICGC, ANNOVAR and VEP tables, brought to one set of names."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from ..errors import InputError, examples
from ..options.reading import MutationOptions
from .cells import clean, find, key
from .coded import Coded
from .tables import Table

# ANNOVAR names its columns after the gene model that it was given.
_MODELS = ("refGene", "refGeneWithVer", "ncbiRefSeq", "ensGene", "knownGene")
_NAMES = {
    "sample": "Tumor_Sample_Barcode Tumour_Sample_Barcode icgc_sample_id Sample_ID Sample_Barcode Sample_Name Sample "
    "Tumor_ID Patient_ID Patient",
    "gene": "Hugo_Symbol Gene_Symbol hugoGeneSymbol SYMBOL Gene_Name Gene.* gene_affected Gene Entrez_Gene_Id",
    "class": "Variant_Classification ExonicFunc.* consequence_type Consequence Effect Mutation_Type Variant_Class",
    "change": "HGVSp_Short Protein_Change AAChange AAChange.* amino_acid_change aa_mutation HGVSp",
    "chromosome": "Chromosome Chr Chrom",
    "position": "Start_Position chromosome_start Start Position Pos Location",
    "ref": "Reference_Allele reference_genome_allele Ref",
    "alt": "Tumor_Seq_Allele2 mutated_to_allele Variant_Allele Alt Allele",
    "other_alt": "Tumor_Seq_Allele1",
    "region": "Func.*",
    "type": "Variant_Type",
    "status": "Mutation_Status",
    "patient": "Patient_ID icgc_donor_id case_id Patient",
    "filter": "FILTER",
}
SPELLINGS = {
    field: [each for name in names.split() for each in dict.fromkeys(name.replace("*", model) for model in _MODELS)]
    for field, names in _NAMES.items()
}
REQUIRED = ("sample", "gene", "class")
OPTIONAL = ("change", "chromosome", "position", "ref", "alt")
# The user's own columns are kept under this prefix.
OWN = "own:"


def is_maf_header(header: Sequence[str]) -> bool:
    """Whether a table has a row per mutation. A matrix has at most a column of genes or samples, and their ids."""
    if find(header, "Variant_Classification", "Reference_Allele", "Tumor_Seq_Allele2") is not None:
        return True
    return sum(find(header, *SPELLINGS[field]) is not None for field in REQUIRED) > 1


def locate(header: Sequence[str], options: MutationOptions, sample_columns: Sequence[str] = ()) -> dict[str, int]:
    """The position of each column that is read."""
    found = {field: find(header, *names) for field, names in SPELLINGS.items()}
    found |= {OWN + name: find(header, name) for name in sample_columns}
    if not options.pass_only:
        del found["filter"]
    if found["patient"] == found["sample"]:
        del found["patient"]
    return {field: position for field, position in found.items() if position is not None}


def wanted_columns(header: Sequence[str], options: MutationOptions, sample_columns: Sequence[str] = ()) -> list[str]:
    """The columns that would be read from a table with this header, for a door that must copy them."""
    if not is_maf_header(header):
        return list(header)
    return [header[position] for position in sorted(set(locate(header, options, sample_columns).values()))]


def read_columns(
    table: Table, file_sample: str | None, options: MutationOptions, sample_columns: Sequence[str]
) -> dict[str, Coded]:
    """The columns that a table has, with clean cells. `file_sample` is the name that its file gives a sample."""
    positions = locate(table.header, options, sample_columns)
    is_annovar = "region" in positions
    by_file = file_sample is not None and (options.sample_from_file or (is_annovar and "sample" not in positions))
    if by_file:
        positions.pop("sample", None)
    _check_header(table, positions, REQUIRED[by_file:], options)
    table.least_width = max(positions[field] for field in REQUIRED if field in positions) + 1
    raw = pl.concat(table.columns(positions, coded=positions.keys() - {"position", "change"}))
    if "change" in positions:  # With so many categories, the parser's threads would only wait for each other.
        raw = raw.with_columns(pl.col("change").cast(pl.Categorical(pl.Categories.random())))
    columns = {column.name: Coded.of(column) for column in raw}
    columns |= {field: column.named(clean(column.names)) for field, column in columns.items() if field != "position"}
    _check_rows(table, positions, columns)
    if by_file:
        columns["sample"] = Coded.constant(file_sample, raw.height)
    if is_annovar:
        _resolve_annovar(columns)
    if "chromosome" not in columns and "position" in columns:  # VEP's Location is 17:7577120-7577121.
        columns["chromosome"] = columns["position"].named(columns["position"].names.str.extract(r"(\w+):"))
    return columns


def _check_header(table: Table, positions: dict[str, int], required: Sequence[str], options: MutationOptions) -> None:
    missing = [field for field in (*required, *["filter"] * options.pass_only) if field not in positions]
    if missing:
        remedies = {
            "sample": " If each file is one sample, set `sample_from_file`.",
            "filter": " `pass_only` needs it.",
        }
        raise InputError(
            f"{table.name} has no column {' and no '.join(SPELLINGS[field][0] for field in missing)}. Its columns are "
            f"{examples(filter(None, table.header), 12)}. Add the column, or rename the one that holds it."
            + "".join(remedies.get(field, "") for field in missing)
        )


def _check_rows(table: Table, positions: dict[str, int], columns: dict[str, Coded]) -> None:
    headings = {key(name) for name in (*table.header, *SPELLINGS["class"]) if re.search(r"[A-Za-z]_[A-Za-z]", name)}
    if strays := [term for term in columns["class"].values() if key(term) in headings]:
        raise InputError(
            f"{table.name} has a second, different header (with {strays[0]}) among its rows, so the columns below it "
            "may be shifted. Give the original files one by one, or in a folder: they are joined by column name."
        )
    # A file that is cut within its last cell still has all its cells.
    if table.ends_within_line and table.n_rows > 1 and positions.get("sample") == len(table.header) - 1:
        last, others = columns["sample"].take(np.array([-1])).values(), columns["sample"].values(slice(-1))
        if others and all(
            len(name) < min(map(len, others)) and any(o.startswith(name) for o in others) for name in last
        ):
            raise InputError(
                f"{table.name} stops within the name of its last sample: the file is cut off. Download or save it "
                "again. If it is whole, end its last line."
            )


def _resolve_annovar(columns: dict[str, Coded]) -> None:
    """Outside exons the class is in Func. Of overlapping genes, AAChange names the one whose protein changes."""
    terms, gene = columns["class"], columns["gene"]
    is_blank = terms.names.fill_null(".").is_in([".", "NA"])
    columns["class"] = terms.where(terms.each(is_blank), columns.pop("region"))
    columns["gene"] = gene.named(gene.names.str.extract(r"^([^;,(]*)"))
    if "change" in columns:
        changed = columns["change"].named(columns["change"].names.str.extract(r"^([^:]+):"))
        several = gene.each(gene.names.str.contains("[;,]").fill_null(False))
        columns["gene"] = columns["gene"].where(several & changed.each(changed.names.is_not_null()), changed)

"""The columns of MAF, ICGC, ANNOVAR, VEP, dNdScv and MutSig tables, brought to one set of names."""

import logging
import re
from collections.abc import Collection, Iterable, Sequence

import polars as pl

from genesift.core.errors import InputError, examples
from genesift.io.options import MutationOptions
from genesift.io.tables.headings import GENE_HEADINGS, SAMPLE_HEADINGS, find, key
from genesift.io.tables.read import Table, clean_columns
from genesift.io.tables.text import clean

from .annotators import from_annovar, from_vep, with_amino_acids
from .category_codes import Coded

# ANNOVAR names its columns after the gene model that it was given.
_MODELS = ("refGene", "refGeneWithVer", "ncbiRefSeq", "ensGene", "knownGene")
_NAMES = {
    "sample": " ".join([*SAMPLE_HEADINGS, "Patient_ID", "Patient", "IND", "icgc_donor_id", "Donor_ID", "Donor"]),
    "gene": " ".join(["Hugo_Symbol", "Gene.*", *GENE_HEADINGS]),
    "class": "Variant_Classification ExonicFunc.* consequence_type Consequence Effect Mutation_Type Variant_Class "
    "Impact Type",
    "change": "HGVSp_Short Protein_Change AAChange AAChange.* amino_acid_change aa_mutation HGVSp",
    "chromosome": "Chromosome Chr Chrom",
    "position": "Start_Position chromosome_start Start Position Pos Location",
    "ref": "Reference_Allele reference_genome_allele Ref_Allele Ref",
    "alt": "Tumor_Seq_Allele2 mutated_to_allele Variant_Allele Alt_Allele Alt Mut newbase Allele",
    "other_alt": "Tumor_Seq_Allele1",
    "type": "Variant_Type",
    "status": "Mutation_Status",
    "patient": "Patient_ID icgc_donor_id case_id Patient",
    "filter": "FILTER judgement i_judgement",
    "entrez": "Entrez_Gene_Id",
    "ensembl": "Gene Ensembl_Gene_ID",
    "build": "NCBI_Build assembly_version Genome_Build Build Assembly",
    "residue": "Protein_position",
    "amino_acids": "Amino_acids",
    "region": "Func.*",
    "vcf_chromosome": "Otherinfo4",
    "vcf_filter": "Otherinfo10",
    "variation": "Uploaded_variation",
    "extra": "Extra",
    "codons": "Codons",
    "canonical": "CANONICAL",
    "zygosity": "ZYG",
}
SPELLINGS = {
    field: [each for name in names.split() for each in dict.fromkeys(name.replace("*", model) for model in _MODELS)]
    for field, names in _NAMES.items()
}
# Other tables have columns of these names too, which are not read.
_OF_ANNOVAR, _OF_VEP = ("vcf_chromosome", "vcf_filter"), ("variation", "extra", "codons", "canonical", "zygosity")
# A matrix may annotate its samples or genes under these.
_VAGUE = ("IND", "Donor_ID", "Donor", "Impact", "Type")
REQUIRED = ("sample", "gene", "class")
OPTIONAL = ("change", "chromosome", "position", "ref", "alt")
# These stay text. They have so many values that the parser's threads would queue to enter them as categories.
_VARIED = ("change", "position")
# The user's own columns are kept under this prefix.
OWN = "own:"
ANNOTATE = (
    "It needs the columns Tumor_Sample_Barcode, Hugo_Symbol and Variant_Classification: annotate it first, with "
    "vcf2maf, Funcotator, VEP, ANNOVAR or dNdScv, or rename the columns that hold them."
)


def is_maf_header(header: Sequence[str]) -> bool:
    """Whether a table has a row per mutation. A matrix has at most a column of genes or samples, and their ids."""
    if find(header, "Variant_Classification", "Reference_Allele", "Tumor_Seq_Allele2") is not None:
        return True
    has = {field for field in (*REQUIRED, *OPTIONAL) if find(header, *{*SPELLINGS[field]} - {*_VAGUE}) is not None}
    return len(has & {*REQUIRED}) > 1 or has >= {"position", "ref", "alt"}


def locate(header: Sequence[str], options: MutationOptions, sample_columns: Sequence[str] = ()) -> dict[str, int]:
    """The position of each column that is read."""
    found = {field: find(header, *names) for field, names in SPELLINGS.items()}
    found |= {OWN + name: find(header, name) for name in sample_columns}
    unread = [field for field in ("patient", "entrez", "ensembl") if found[field] in (found["sample"], found["gene"])]
    if found["region"] is None:
        unread += _OF_ANNOVAR
    if not _is_vep(header):
        unread += _OF_VEP
        unread += ["residue"] * (found["change"] is not None)
    if found["residue"] is None or "residue" in unread:
        unread += ["amino_acids"]
    # The GDC has chosen each row of its open files, whatever the caller said. Only protected files have vcf_region.
    if not options["pass_only"] and find(header, "GDC_FILTER") is not None and find(header, "vcf_region") is None:
        unread += ["filter"]
    return {field: position for field, position in found.items() if position is not None and field not in unread}


def wanted_columns(header: Sequence[str], options: MutationOptions, sample_columns: Sequence[str] = ()) -> list[str]:
    """The columns that would be read from a table with this header, for a door that must copy them."""
    if not is_maf_header(header):
        return list(header)
    return [header[position] for position in sorted(set(locate(header, options, sample_columns).values()))]


class MutationRows:
    """The rows of one or more tables, joined by the meaning of their columns."""

    def __init__(self, options: MutationOptions, sample_columns: Sequence[str]) -> None:
        self._options, self._sample_columns = options, sample_columns
        fields = [*SPELLINGS, *(OWN + name for name in sample_columns)]
        self._kinds = {field: pl.Categorical(pl.Categories.random()) for field in fields if field not in _VARIED}
        self._tables: list[pl.DataFrame] = []
        self._headings = set(SPELLINGS["class"])
        self.builds: set[str] = set()

    def add(self, table: Table, file_sample: str | None = None) -> None:
        """`file_sample` is the name that the table's file gives a sample."""
        options = self._options
        positions = locate(table.header, options, self._sample_columns)
        is_bare_annovar = "region" in positions and "sample" not in positions
        by_file = file_sample is not None and (options["sample_from_file"] or is_bare_annovar)
        if by_file:
            positions.pop("sample", None)
        _check_header(table, positions, REQUIRED[by_file or "extra" in positions :])
        min_cells = max(positions[field] for field in REQUIRED if field in positions) + 1
        if (build := positions.pop("build", None)) is not None:
            self.builds.update(row[build] for row in table.first_rows())
        applies = {
            from_annovar: "region" in positions,
            from_vep: _is_vep(table.header),
            with_amino_acids: "residue" in positions,
        }
        if steps := list(filter(applies.get, applies)):
            rows = pl.concat(clean_columns(table, positions, min_cells))
            for step in steps:
                rows = step(rows)
            blocks: Iterable[pl.DataFrame] = [rows]
        else:
            blocks = table.columns(positions, self._kinds, min_cells)
        rows = pl.concat(pl.DataFrame([self._coded(column) for column in block]) for block in blocks)
        _check_header(table, rows.columns, (*REQUIRED[by_file:], *["filter"] * options["pass_only"]))
        if table.ends_within_line and positions.get("sample") == len(table.header) - 1:
            _check_last_sample(table.name, rows["sample"].cast(pl.String))
        self._tables.append(rows.with_columns(sample=pl.lit(file_sample, self._kinds["sample"])) if by_file else rows)
        self._headings.update(table.header)

    def _coded(self, column: pl.Series) -> pl.Series:
        kind = self._kinds.get(column.name, pl.String())
        return column if column.dtype == kind else column.cast(kind)

    def sizes(self) -> list[int]:
        return [len(rows) for rows in self._tables]

    def columns(self) -> tuple[dict[str, Coded], pl.DataFrame]:
        """The columns with clean cells, and apart from them the raw changes and positions. The tables are let go."""
        rows, self._tables = pl.concat(self._tables, how="diagonal"), []
        if "chromosome" not in rows and "position" in rows:  # VEP's Location is 17:7577120-7577121.
            rows = rows.with_columns(chromosome=pl.col("position").str.extract(r"([\w.]+):"))
        if missing := [field for field in OPTIONAL if field not in rows]:
            names = ", ".join(SPELLINGS[field][0] for field in missing)
            logging.getLogger("genesift").info("The mutations have no column %s; using the others.", names)
            rows = rows.with_columns(**dict.fromkeys(missing, pl.lit(None, pl.String)))
        columns = {}
        for field in [field for field in rows.columns if field not in _VARIED]:
            column = Coded.of(rows.drop_in_place(field))
            columns[field] = column.named(clean(column.names))
        headings = {key(name) for name in self._headings if re.search(r"[A-Za-z]_[A-Za-z]", name)}
        if strays := [term for term in columns["class"].names.drop_nulls() if key(term) in headings]:
            raise InputError(
                f"The mutations have a second, different header (with {strays[0]}) among their rows, so columns may be "
                "shifted. Give the original files one by one, or in a folder: they are joined by column name."
            )
        return columns, rows


def _is_vep(header: Sequence[str]) -> bool:
    """vcf2maf copies VEP's columns too, but has a position of its own."""
    location = find(header, "Location")
    return location is not None and location == find(header, *SPELLINGS["position"])


def _check_header(table: Table, found: Collection[str], required: Sequence[str]) -> None:
    missing = [field for field in required if field not in found]
    if {"gene", "class"} <= {*missing}:
        raise InputError(
            f"{table.name} has no genes and no classes, only {examples(filter(None, table.header), 12)}. {ANNOTATE}"
        )
    if missing:
        remedies = {
            "sample": " If each file is one sample, set `sample_from_file`.",
            "class": " If no column does, annotate it first, with vcf2maf, Funcotator, VEP or ANNOVAR.",
            "filter": " `pass_only` needs it.",
        }
        raise InputError(
            f"{table.name} has no column {' and no '.join(SPELLINGS[field][0] for field in missing)}. Its columns are "
            f"{examples(filter(None, table.header), 12)}. Add the column, or rename the one that holds it."
            + "".join(remedies.get(field, "") for field in missing)
        )


def _check_last_sample(name: str, samples: pl.Series) -> None:
    """A file that is cut within its last cell has all its cells, but ends in the start of a name."""
    last, others = samples.tail(1).fill_null("").to_list(), samples.head(-1).drop_nulls().unique().to_list()
    if others and len(last[0]) < min(map(len, others)) and any(other.startswith(last[0]) for other in others):
        raise InputError(
            f"{name} stops within the name of its last sample: the file is cut off. Download or save it again. "
            "If it is whole, end its last line."
        )

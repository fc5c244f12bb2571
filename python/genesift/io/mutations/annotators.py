"""The tables of ANNOVAR and VEP, which spread a MAF's gene, class, change and alleles over columns of their own."""

import polars as pl

from .protein_changes import longest_transcript

# VEP's default format has these in its column Extra, as NAME=value;...
_EXTRA = {
    "sample": "IND",
    "gene": "SYMBOL",
    "change": "HGVSp",
    "ref": "REF_ALLELE",
    "canonical": "CANONICAL",
    "zygosity": "ZYG",
}
_OTHER_STRAND = dict(zip("ACGT", "TGCA", strict=True))


def from_annovar(rows: pl.DataFrame) -> pl.DataFrame:
    """A row may name several genes, one for each region in Func. It goes to the one whose protein it changes."""
    rows = _with_blanks(rows, "change", "vcf_chromosome", "vcf_filter", "chromosome")
    rows = rows.with_columns(change=longest_transcript(rows["change"]))
    term, region = pl.col("class").replace([".", "NA"], None), pl.col("region").str.replace_all(r"\\x3b", ";")
    genes = pl.col("gene").str.replace_all(r"\([^)]*\)?", "").str.replace_all(r"\\x3b|,", ";").str.split(";")
    changed = pl.when(genes.list.len() > 1).then(pl.col("change").str.extract(r"^([^:]+):[^:]+:"))
    exonic = pl.coalesce(changed, genes.list.first())
    spliced = pl.when(region.str.starts_with("splicing")).then(genes.list.first()).otherwise(genes.list.last())
    # Within one gene, "exonic;splicing" is a change of a codon at the end of its exon.
    is_spared = term.is_null() | (term.str.contains("^(synonymous|unknown)") & (spliced != exonic))
    is_splice = region.str.contains(r"(^|;)splicing") & is_spared
    # The columns of a VCF that was annotated follow as Otherinfo4 to Otherinfo11.
    is_of_vcf = pl.col("vcf_chromosome") == pl.col("chromosome")
    if "filter" not in rows and rows.select(is_of_vcf.fill_null(False).all()).item():
        rows = rows.with_columns(filter="vcf_filter")
    return rows.with_columns(
        pl.when(is_splice).then(pl.lit("splicing")).otherwise(pl.coalesce(term, region)).alias("class"),
        gene=pl.when(is_splice).then(spliced).otherwise(exonic),
        change=pl.when(is_splice).then(None).otherwise("change"),
    ).drop("region", "vcf_chromosome", "vcf_filter")


def from_vep(rows: pl.DataFrame) -> pl.DataFrame:
    """The tab or default format. The column of samples is there only if the table names any."""
    has_samples, own = "sample" in rows, ("extra", "codons", "variation", "zygosity")
    rows = _with_blanks(rows, *_EXTRA, *own, "alt", "ensembl", "position")
    # A dash is VEP's blank, but as an allele it is no base.
    rows = rows.with_columns(pl.exclude("ref", "alt").replace("-", None))
    extra = {field: pl.col("extra").str.extract(f"(?:^|;){name}=([^;]+)") for field, name in _EXTRA.items()}
    rows = rows.with_columns(pl.coalesce(value, field).alias(field) for field, value in extra.items())
    rows = rows.with_columns(gene=pl.coalesce("gene", "ensembl"), ref=pl.coalesce("ref", *_reference_alleles()))
    if rows["zygosity"].count():
        rows = rows.with_columns(status=pl.when(pl.col("zygosity") == "HOMREF").then(pl.lit("Wildtype")))
    return rows.drop(*own, *["sample"] * (not has_samples and len(rows) > 0 and not rows["sample"].count()))


def with_amino_acids(rows: pl.DataFrame) -> pl.DataFrame:
    """The change from Protein_position (600/766) and Amino_acids (V/E, or V if silent), where no other is given."""
    rows, acids = _with_blanks(rows, "change", "amino_acids"), pl.col("amino_acids")
    before = acids.str.extract(r"^([A-Z*])").fill_null("")
    # X stands for the rest of a shifted frame.
    after = pl.when(acids == before).then(before).otherwise(acids.str.extract(r"^[A-Z*]/([A-WY*])$"))
    change = "p." + before + pl.col("residue").str.extract(r"^\D*(\d+)") + after.fill_null("")
    return rows.with_columns(change=pl.coalesce("change", change)).drop("residue", "amino_acids")


def _reference_alleles() -> list[pl.Expr]:
    """What tells the reference allele, which VEP leaves out unless asked. The most telling comes first."""
    alt, length = pl.col("alt"), pl.col("alt").str.len_bytes()
    # A variant without an id is named 7_140753336_A/T.
    named = pl.col("variation").str.extract_groups(r"\d[_:](?<ref>[ACGT]+|-)/(?<alt>[ACGT]+|-)$").struct
    # The changed bases of gTg/gAg are in capitals, on the gene's strand.
    changed = pl.col("codons").str.replace_all("[^ACGT/]", "").str.extract_groups(r"(?<ref>.*)/(?<alt>.*)").struct
    before = changed["ref"].replace("", "-")
    turned = before.str.reverse().str.replace_many(_OTHER_STRAND)
    # An insertion lies between two bases.
    ends = pl.col("position").str.extract_groups(r":(?<start>\d+)-(?<end>\d+)$").struct
    is_between = ends["end"].cast(pl.Int64, strict=False) - ends["start"].cast(pl.Int64, strict=False) == 1
    return [
        pl.when(named["alt"] == alt).then(named["ref"]),
        pl.when(changed["alt"] == alt).then(before).otherwise(turned),
        pl.when(is_between & (alt != "-") & (length != 2)).then(pl.lit("-")),
    ]


def _with_blanks(rows: pl.DataFrame, *fields: str) -> pl.DataFrame:
    return rows.with_columns(pl.lit(None, pl.String).alias(field) for field in set(fields) - set(rows.columns))

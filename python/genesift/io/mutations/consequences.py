"""What a mutation does to its protein: MAF classes, other annotators' terms for them, and protein changes."""

import re

import numpy as np
import polars as pl

from genesift.io.tables.headings import key

# Each MAF class with its names in the Sequence Ontology (VEP, SnpEff, ICGC) and ANNOVAR, the most severe first.
_CODING = {
    "Splice_Site": "splice_acceptor_variant splice_donor_variant transcript_ablation exon_loss_variant splicing",
    "Nonsense_Mutation": "stop_gained stopgain stopgain_SNV nonsense",
    "Frame_Shift_Del": "frameshift_deletion",
    "Frame_Shift_Ins": "frameshift_insertion",
    "frameshift": "frameshift_variant frameshift_substitution frameshift_block_substitution",
    "Nonstop_Mutation": "stop_lost stoploss stoploss_SNV nonstop",
    "Translation_Start_Site": "start_lost startloss initiator_codon_variant Start_Codon_SNP",
    "In_Frame_Del": "inframe_deletion disruptive_inframe_deletion conservative_inframe_deletion nonframeshift_deletion",
    "In_Frame_Ins": "inframe_insertion disruptive_inframe_insertion conservative_inframe_insertion "
    "nonframeshift_insertion",
    "Missense_Mutation": "missense_variant conservative_missense_variant rare_amino_acid_variant nonsynonymous_SNV "
    "non_conservative_missense_variant missense nonsynonymous",
    "altered": "protein_altering_variant coding_sequence_variant nonframeshift_substitution "
    "nonframeshift_block_substitution",
    "Silent": "synonymous_variant stop_retained_variant start_retained_variant incomplete_terminal_codon_variant "
    "synonymous_SNV synonymous",
}
_OTHER = """
    Intron IGR RNA lincRNA 3'UTR 5'UTR 3'Flank 5'Flank Splice_Region Targeted_Region De_novo_Start_InFrame
    De_novo_Start_OutOfFrame De_novo_Start_Out_Frame Start_Codon_Del Start_Codon_Ins Stop_Codon_Del Stop_Codon_Ins
    Five_Prime_UTR Three_Prime_UTR Five_Prime_Flank Three_Prime_Flank
    intron_variant intergenic_variant intergenic_region intragenic_variant exon_variant upstream_gene_variant
    downstream_gene_variant 3_prime_UTR_variant 5_prime_UTR_variant 5_prime_UTR_premature_start_codon_gain_variant
    splice_region_variant splice_donor_region_variant splice_donor_5th_base_variant splice_polypyrimidine_tract_variant
    non_coding_transcript_variant non_coding_transcript_exon_variant non_coding_exon_variant nc_transcript_variant
    coding_transcript_variant NMD_transcript_variant mature_miRNA_variant regulatory_region_variant
    TF_binding_site_variant
    intronic intergenic upstream downstream UTR3 UTR5 ncRNA ncRNA_exonic ncRNA_intronic ncRNA_splicing ncRNA_UTR3
    ncRNA_UTR5
"""

# A class is its position here.
CLASSES = (*_CODING, "other", "unknown")
SILENT, OTHER, UNKNOWN = (CLASSES.index(name) for name in ("Silent", "other", "unknown"))
PROTEIN_CHANGING = tuple(name for name in CLASSES[:SILENT] if name[0].isupper())

_TERMS = {
    key(term): CLASSES.index(name)
    for name, terms in {**_CODING, "other": _OTHER}.items()
    for term in (name, *terms.split())
}
_AMINO_ACIDS = dict(
    zip(
        "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Ter %3D".split(),  # noqa: SIM905
        "ARNDCQEGHILKMFPSTWYVU*=",
        strict=True,
    )
)


def classify(terms: str | None) -> int:
    """The class of a cell's most severe term."""
    return min(_TERMS.get(key(term), UNKNOWN) for term in re.split(r"[,;&|+]", terms or ""))


def with_direction(classes: np.ndarray, growth: np.ndarray) -> np.ndarray:
    """Settle the terms that leave it to the alleles. `growth` is the number of bases gained."""
    frameshift, altered = classes == CLASSES.index("frameshift"), classes == CLASSES.index("altered")
    frameshift |= altered & (growth % 3 != 0)
    cases = {
        "Frame_Shift_Ins": frameshift & (growth > 0),
        "Frame_Shift_Del": frameshift,
        "In_Frame_Ins": altered & (growth > 0),
        "In_Frame_Del": altered & (growth < 0),
        "Missense_Mutation": altered,
    }
    return np.select(list(cases.values()), [CLASSES.index(name) for name in cases], classes)


def protein_changes(changes: pl.Series) -> pl.DataFrame:
    """residue, ref_aa and alt_aa of p.V600E, V600E, p.Val600Glu, or ANNOVAR's first transcript.

    Only a change of one amino acid has an alt_aa.
    """
    change = pl.col("change")
    # Nearly all are of the first form, which is several times faster to take apart without captures.
    table = changes.to_frame("change").with_row_index()
    is_plain = changes.str.contains(r"^p\.[A-Z]\d+[A-Z*=]$").fill_null(False)
    plain = table.filter(is_plain).select(
        "index",
        residue=change.str.slice(3).str.head(-1),
        ref_aa=change.str.slice(2, 1),
        alt_aa=change.str.tail(1),
    )
    short = pl.coalesce(change.str.extract(r"(?:^|:)p\.\(?([^,;|)]*)"), change.str.extract(r"^([^:.]*)$"))
    parts = short.str.replace_many(_AMINO_ACIDS).str.extract_groups(
        r"^(?<ref_aa>[A-Z*])?[A-Z*-]*(?<residue>\d+)(?:(?<alt_aa>[A-Z*=])$)?"
    )
    rest = table.filter(~is_plain).select("index", parts.struct.unnest()).select(plain.columns)
    alt = pl.col("alt_aa")
    return (
        pl.concat([plain, rest])
        .sort("index")
        .select(
            pl.col("residue").cast(pl.Int32, strict=False).fill_null(0),
            pl.col("ref_aa").replace("X", None),
            alt_aa=pl.when(alt == "=").then("ref_aa").otherwise(alt.replace("X", "*")),
        )
    )

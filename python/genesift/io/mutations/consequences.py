"""What a mutation does to its protein: MAF classes, and other annotators' terms for them."""

import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from genesift.core.errors import InputError, examples
from genesift.io.tables.files import is_path
from genesift.io.tables.frame_table import as_frame, is_frame
from genesift.io.tables.headings import key
from genesift.io.tables.read import open_table, whole
from genesift.io.tables.text import as_names

# Each class with its names in the Sequence Ontology (VEP, SnpEff, ICGC), early Ensembl and SnpEff, ANNOVAR, COSMIC,
# dNdScv and MutSigCV, in Ensembl's order of severity. Those in lower case are no MAF classes.
_NAMES = {
    "Splice_Site": """splice_acceptor_variant splice_donor_variant transcript_ablation exon_loss_variant splicing
        essential_splice essential_splice_site ess_splice splice_site_acceptor splice_site_donor splice_acceptor
        splice_donor Splice_Site_SNP Splice_Site_Del Splice_Site_Ins""",
    "Nonsense_Mutation": "stop_gained stopgain stopgain_SNV nonsense substitution_nonsense null",
    "Frame_Shift_Del": "frameshift_deletion frameshift_truncation deletion_frameshift",
    "Frame_Shift_Ins": "frameshift_insertion frameshift_elongation insertion_frameshift",
    "frameshift": """frameshift_variant frameshift_substitution frameshift_block_substitution frameshift_coding
        Frame_Shift_Indel complex_frameshift""",
    "Nonstop_Mutation": "stop_lost stoploss stoploss_SNV nonstop nonstop_extension read_through",
    "Translation_Start_Site": "start_lost startloss initiator_codon_variant initiator_codon_change Start_Codon_SNP",
    "In_Frame_Ins": """inframe_insertion disruptive_inframe_insertion conservative_inframe_insertion
        nonframeshift_insertion inframe_codon_gain codon_insertion codon_change_plus_codon_insertion
        insertion_in_frame""",
    "In_Frame_Del": """inframe_deletion disruptive_inframe_deletion conservative_inframe_deletion
        nonframeshift_deletion inframe_codon_loss codon_deletion codon_change_plus_codon_deletion deletion_in_frame""",
    "Missense_Mutation": """missense_variant conservative_missense_variant rare_amino_acid_variant nonsynonymous_SNV
        non_conservative_missense_variant missense nonsynonymous non_synonymous_codon non_synonymous_coding
        substitution_missense""",
    "altered": """protein_altering_variant nonframeshift_substitution nonframeshift_block_substitution In_Frame_Indel
        inframe inframe_variant codon_change no-SNV nonsilent""",
    "Silent": """synonymous_variant stop_retained_variant start_retained_variant incomplete_terminal_codon_variant
        synonymous_SNV synonymous synonymous_codon synonymous_coding synonymous_stop substitution_coding_silent""",
    # Ensembl puts these above Silent, but a silent change beside a splice site is as good a passenger as any.
    "near splice site": """Splice_Region splice_region_variant splice_donor_region_variant splice_site_region
        splice_donor_5th_base_variant splice_polypyrimidine_tract_variant""",
    "undetermined": "coding_sequence_variant",
    "other": """Intron IGR RNA lincRNA 3'UTR 5'UTR 3'Flank 5'Flank Targeted_Region Fusion De_novo_Start_InFrame
        De_novo_Start_OutOfFrame De_novo_Start_Out_Frame Start_Codon_Del Start_Codon_Ins Stop_Codon_Del Stop_Codon_Ins
        Five_Prime_UTR Three_Prime_UTR Five_Prime_Flank Three_Prime_Flank noncoding
        transcript_amplification feature_elongation feature_truncation mature_miRNA_variant 5_prime_UTR_variant
        3_prime_UTR_variant non_coding_transcript_exon_variant intron_variant NMD_transcript_variant
        non_coding_transcript_variant coding_transcript_variant upstream_gene_variant downstream_gene_variant
        TFBS_ablation TFBS_amplification TF_binding_site_variant regulatory_region_ablation
        regulatory_region_amplification regulatory_region_variant intergenic_variant sequence_variant
        intergenic_region intragenic_variant exon_variant 5_prime_UTR_premature_start_codon_gain_variant
        non_coding_exon_variant nc_transcript_variant sequence_feature structural_interaction_variant
        protein_protein_contact UTR_3_prime UTR_5_prime 3prime_UTR 5prime_UTR intragenic within_non_coding_gene
        intronic intergenic upstream downstream UTR3 UTR5 ncRNA ncRNA_exonic ncRNA_intronic ncRNA_splicing ncRNA_UTR3
        ncRNA_UTR5""",
}

# A class is its position here.
CLASSES = (*_NAMES, "unknown")
SILENT, UNDETERMINED, UNKNOWN = (CLASSES.index(name) for name in ("Silent", "undetermined", "unknown"))
NOT_CODING = [CLASSES.index(name) for name in ("near splice site", "other")]
PROTEIN_CHANGING = tuple(name for name in CLASSES[:SILENT] if name[0].isupper())

_TERMS = {key(term): CLASSES.index(name) for name, terms in _NAMES.items() for term in (name, *terms.split())}


def read_terms(source: Any) -> Mapping[str, int]:
    """The class of each known term, with the user's `classes`: a mapping, two columns, or text such as "a=b,c=d"."""
    if source is None:
        return _TERMS
    if is_frame(table := as_frame(source, "term", "class")) or (is_path(source) and _is_file(source)):
        opened = open_table(table, separators=";,")
        if key(opened.header[-1]) in _TERMS:
            opened.treat_header_as_row()
        pairs = list(zip(*(column.fill_null("") for column in whole(opened)[-2:]), strict=True))
    else:
        texts = as_names([source] if isinstance(source, str) else source).drop_nulls()
        pairs = [tuple(pair.split("=")) for text in texts for pair in text.split(",")]
    if wrong := ["=".join(pair) for pair in pairs if len(pair) != 2 or key(pair[1]) not in _TERMS]:
        raise InputError(
            f"`classes` must give each term its class, as in ITD=In_Frame_Ins, and has {examples(wrong)}. The classes "
            f"are {', '.join(PROTEIN_CHANGING)}, Silent, and other for what is neither."
        )
    return _TERMS | {key(term): _TERMS[key(name)] for term, name in pairs}


def classify(cell: str | None, terms: Mapping[str, int]) -> int:
    """The class of a cell, or else of its most severe term."""
    parts = [part for part in map(key, re.split(r"[,;&|+]", cell or "")) if part]
    return terms.get("".join(parts), min((terms.get(part, UNKNOWN) for part in parts), default=UNKNOWN))


def with_direction(classes: np.ndarray, growth: np.ndarray) -> np.ndarray:
    """Settle the terms that leave it to the alleles. `growth` is the number of bases gained."""
    frameshift = classes == CLASSES.index("frameshift")
    altered = (classes == CLASSES.index("altered")) | (classes == UNDETERMINED)
    frameshift |= altered & (growth % 3 != 0)
    cases = {
        "Frame_Shift_Ins": frameshift & (growth > 0),
        "Frame_Shift_Del": frameshift,
        "In_Frame_Ins": altered & (growth > 0),
        "In_Frame_Del": altered & (growth < 0),
        "Missense_Mutation": altered,
    }
    return np.select(list(cases.values()), [CLASSES.index(name) for name in cases], classes)


def _is_file(source: str | os.PathLike[str]) -> bool:
    return not isinstance(source, str) or "=" not in source or os.path.exists(source)

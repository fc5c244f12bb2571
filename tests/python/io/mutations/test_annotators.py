"""The tables of ANNOVAR, VEP, dNdScv and MutSigCV, and terms that the reader does not know."""

import pandas as pd
import pytest

from genesift import InputError, read_maf
from genesift.core.options import complete
from genesift.io.mutations.maf_columns import wanted_columns
from genesift.io.options import MutationOptions
from reading_files import cohort, entries, outcomes, write

MISSENSE = "Missense_Mutation"
pytestmark = pytest.mark.filterwarnings("error")


def found(source, *columns, **options):
    return read_maf(source, **options).uns["mutations"][list(columns)].to_numpy().tolist()


ANNOVAR = ["Chr", "Start", *(f"{name}.refGene" for name in ("Func", "Gene", "ExonicFunc", "AAChange"))]
BRAF = ["BRAF:NM_1:exon15:c.T1799A:p.V600E", "BRAF:NM_2:exon2:c.T83A:p.V28E", "BRAF:NM_3:wholegene"]
OVERLAP = ["A-BRAF:NM_4:exon20:c.T2999A:p.V1000E", "ZNF1:NM_5:exon9:c.T2699A:p.V900E", BRAF[0]]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("gene", "changes"), [("BRAF", BRAF), ("A-BRAF;BRAF;ZNF1", OVERLAP)])
def test_annovars_transcripts_in_any_order(gene, changes, order, tmp_path):
    row = [7, 1, "exonic", gene, "nonsynonymous SNV", ",".join(changes[::order])]
    assert found(write(tmp_path / "a.hg19_multianno.txt", [ANNOVAR, row]), "gene", "residue") == [["BRAF", 600]]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["ncRNA_exonic;splicing", "SNHG31;BARD1", ".", "."], ["BARD1", "Splice_Site", 0]),
        (["ncRNA_exonic\\x3bsplicing", "SNHG31\\x3bBARD1", ".", "."], ["BARD1", "Splice_Site", 0]),
        (["splicing", "PTEN(NM_1:exon4:c.253+1G>A,NM_2:exon5:c.772+1G>A)", "", ""], ["PTEN", "Splice_Site", 0]),
        (["exonic;splicing", "MUTYH;TOE1", "synonymous SNV", "MUTYH:NM_1:exon1:p.L1L"], ["TOE1", "Splice_Site", 0]),
        (["exonic;splicing", "BRAF;BRAF", "nonsynonymous SNV", BRAF[0]], ["BRAF", MISSENSE, 600]),
    ],
)
def test_annovars_splice_site_goes_to_its_own_gene(row, expected, tmp_path):
    path = write(tmp_path / "a.hg38_multianno.txt", [ANNOVAR, [2, 1, *row]])
    assert found(path, "gene", "variant_class", "residue") == [expected]


def test_annovar_keeps_a_vcfs_filter(tmp_path):
    header = [*ANNOVAR, *(f"Otherinfo{n}" for n in range(1, 12))]
    rows = [
        [7, at, "exonic", "BRAF", "stopgain", ".", 0.5, ".", 30, 7, at, ".", "A", "T", ".", verdict, "DP=30"]
        for at, verdict in [(1, "PASS"), (50, "germline")]
    ]
    assert found(write(tmp_path / "a.hg38_multianno.txt", [header, *rows]), "position") == [[1]]


VEP = ["#Uploaded_variation", "Location", "Allele", "Gene", "Consequence", "Protein_position", "Amino_acids", "Codons"]
NOTES = ["IND", "SYMBOL", "CANONICAL", "ZYG"]
VEP_ROWS = [
    ["rs1", "7:140753336", "T", "ENSG1", "missense_variant", "640/806", "V/E", "gTg/gAg", "S1", "BRAF", "-", "HET"],
    ["rs1", "7:140753336", "T", "ENSG1", "missense_variant", "600/766", "V/E", "gTg/gAg", "S1", "BRAF", "YES", "HET"],
    ["rs1", "7:140753336", "T", "ENSG1", "missense_variant", "600", "V/E", "gTg/gAg", "S3", "BRAF", "YES", "HOMREF"],
    ["rs2", "17:7675087-7675088", "A", "ENSG2", "frameshift_variant", "175", "R/X", "-", "S2", "TP53", "-", "HET"],
    ["7_9_-/GGA", "7:8-9", "GGA", "ENSG3", "protein_altering_variant", "74-75", "K/RG", "-", "S2", "-", "-", "HET"],
    ["rs3", "9:10-11", "-", "ENSG4", "frameshift_variant", "4", "GA/X", "gGCt/gt", "S2", "ABL1", "-", "HET"],
    ["rs4", "12:25", "T", "ENSG5", "synonymous_variant", "60", "G", "ggC/ggT", "S3", "KRAS", "-", "HET"],
    ["rs4", "12:25", "T", "ENSG5", "coding_sequence_variant", "99", "-", "ggC/ggT", "S3", "KRAS", "-", "HET"],
    ["rs5", "12:99", "T", "-", "TFBS_ablation,sequence_variant", "-", "-", "-", "S3", "-", "-", "HET"],
]


@pytest.mark.parametrize("form", ["tab", "default", "from R"])
def test_vep(form, tmp_path):
    header, rows = [*VEP, *NOTES], VEP_ROWS
    if form != "tab":
        extras = [";".join(f"{k}={v}" for k, v in zip(NOTES, row[8:], strict=True) if v != "-") for row in rows]
        header, rows = [*VEP, "Extra"], [[*row[:8], extra] for row, extra in zip(rows, extras, strict=True)]
    source = write(tmp_path / "vep.txt", [["## ENSEMBL VARIANT EFFECT PREDICTOR"], header, *rows])
    if form == "from R":
        source = pd.DataFrame(rows, columns=header)[wanted_columns(header, complete(MutationOptions))]
    assert cohort(read_maf(source))[-1] == [
        ["S1", "BRAF", MISSENSE, 600, "V", "E", "7", "A", "T", 140753336],
        ["S2", "ABL1", "Frame_Shift_Del", 4, "G", "", "9", "GC", "-", 10],
        ["S2", "ENSG3", "In_Frame_Ins", 74, "K", "", "7", "-", "GGA", 8],
        ["S2", "TP53", "Frame_Shift_Ins", 175, "R", "", "17", "-", "A", 7675087],
        ["S3", "KRAS", "Silent", 60, "G", "G", "12", "C", "T", 25],
    ]


def test_veps_default_format_without_samples(tmp_path):
    path = write(tmp_path / "p1.txt", [[*VEP, "Extra"], [*VEP_ROWS[1][:8], "SYMBOL=BRAF"]])
    with pytest.raises(InputError, match="`sample_from_file`"):
        read_maf(path)
    write(tmp_path / "p2.txt", [[VEP[0][1:], *VEP[1:], "Extra"]])
    adata = read_maf(tmp_path, sample_from_file=True)
    assert (list(adata.obs_names), entries(adata)) == (["p1", "p2"], {("p1", "BRAF"): 1})


@pytest.mark.parametrize("name", ["dndscv_annotated.tsv", "most_classes_unknown.tsv", "no_break_space.maf"])
def test_other_forms_of_a_cohort(name, shared):
    clean, other = (cohort(read_maf(shared / "cases" / each)) for each in ("cohort.maf", name))
    assert len(other[0]) == 24
    assert [row[1:] for row in other[-1]] == [row[1:] for row in clean[-1]]


def test_mutsigcv():
    effects = {"gene": ["TP53", "KRAS", "PTEN", "APC"], "effect": ["nonsilent", "silent", "null", "noncoding"]}
    frame = pd.DataFrame(effects).assign(patient="a", categ=3)
    assert found(frame, "variant_class") == [["Silent"], ["Nonsense_Mutation"], [MISSENSE]]


@pytest.mark.parametrize(
    "header", ["donor chr pos ref mut", "Sample CHROM POS REF ALT", "who where at from to", "sample gene x y z"]
)
def test_an_unannotated_table_is_refused(header, tmp_path):
    rows = [[f"D{n}", 1 + n, 100 + n, "ACGT"[n % 4], "-"] for n in range(8)]
    for source in (write(tmp_path / "a.tsv", [header.split(), *rows]), pd.DataFrame(rows, columns=header.split())):
        with pytest.raises(InputError, match="annotate it first"):
            read_maf(source)


def test_a_list_or_a_column_of_positions_is_no_matrix():
    with pytest.raises(InputError, match="a row for each mutation"):
        read_maf(pd.DataFrame({"hit": ["TP53", "KRAS"] * 5, "vaf": 0.3, "depth": 40}))
    with pytest.raises(InputError, match=r"in sample where.*positions"):
        read_maf(pd.DataFrame({"a": [1, 0], "where": [7577120, 25398284]}, ["TP53", "KRAS"]))


OWN_TERMS = pd.DataFrame({"gene": ["A", "B", "C", "D"], "sample": "a", "effect": ["mis", "mis", "far", "silent"]})


def test_mostly_unknown_classes_are_refused():
    with pytest.raises(InputError, match=r"3 of 4 .* mis, far\. .*`classes`"):
        read_maf(OWN_TERMS)
    with pytest.raises(InputError, match=r"has mis=wrong\. The classes are"):
        read_maf(OWN_TERMS, classes={"mis": "wrong"})


@pytest.mark.parametrize("form", ["mapping", "text", "texts", "table", "file", "file with a header"])
def test_classes_maps_terms(form, tmp_path):
    pairs = [["MIS", MISSENSE], ["far", "other"]]
    classes = {
        "mapping": dict(pairs),
        "text": "mis=missense, far=Intron",
        "texts": ["mis=missense", "far=other"],
        "table": pd.DataFrame(pairs),
        "file": write(tmp_path / "a.tsv", pairs),
        "file with a header": str(write(tmp_path / "b.tsv", [["term", "class"], *pairs])),
    }
    adata = read_maf(OWN_TERMS, classes=classes[form])
    assert entries(adata) == {("a", "A"): 1, ("a", "B"): 1}
    assert outcomes(adata, "rows") == {"used": 3, "neither protein-changing nor silent": 1}

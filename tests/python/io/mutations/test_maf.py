"""Tables with a row per mutation, as tools write them and people save them."""

import bz2
import logging

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest

from genesift import GenesiftWarning, InputError, read_maf
from genesift.core.options import complete
from genesift.genes.names import match
from genesift.io.mutations.maf_columns import wanted_columns
from genesift.io.mutations.read import read_mutations
from genesift.io.options import MutationOptions
from reading_files import MAF, MAF_HEADER, MAF_ROWS, cohort, entries, outcomes, text, write

SHORT = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
MISSENSE = "Missense_Mutation"
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return read_maf(write(tmp_path_factory.mktemp("clean") / "clean.maf", MAF))


def noted(*notes):
    return [MAF_HEADER, *([row[0], note, *row[2:]] for row, note in zip(MAF_ROWS, [*notes, *[""] * 7], strict=False))]


def test_a_clean_file(clean):
    assert list(clean.obs_names) == ["007", "NA", "case 3", "intronic", "quiet"]
    assert entries(clean) == {("007", "TP53"): 1, ("NA", "KRAS"): 1, ("case 3", "PTEN"): 1}
    assert entries(clean, "silent") == {("NA", "EGFR"): 1, ("quiet", "BRAF"): 1}
    assert cohort(clean)[-1][1:4] == [
        ["007", "TP53", MISSENSE, 175, "R", "H", "17", "C", "T", 7578406],
        ["NA", "EGFR", "Silent", 787, "Q", "Q", "7", "G", "A", 55249063],
        ["NA", "KRAS", MISSENSE, 12, "G", "D", "12", "C", "T", 25398284],
    ]
    assert outcomes(clean, "rows") == {"used": 6, "neither protein-changing nor silent": 1}


SAVED = {
    "comments": "#version 2.4\n#a\tb\n" + text(MAF),
    "title": text([["Our cohort"] + [""] * 9, [""] * 10, ["Exported by", "me"], *MAF]),
    "bom": "\ufeff" + text(MAF),
    "crlf": text(MAF).replace("\n", "\r\n"),
    "cr": text(MAF).replace("\n", "\r"),
    "no last line end": text(MAF)[:-1],
    "bzip2": bz2.compress(text(MAF).encode()),
    "commas": text(MAF, ","),
    "semicolons": "sep=;\n" + text(MAF, ";"),
    "quotes": text(MAF, quote=True),
    "commas and quotes": text(MAF, ",", quote=True),
    "R's row names": text([MAF_HEADER, *([n, *row] for n, row in enumerate(MAF_ROWS, 1))], quote=True),
    "pandas' index": text([["", *MAF_HEADER], *([n, *row] for n, row in enumerate(MAF_ROWS))], ","),
    "stray quote": text(noted('5" end')),
    "stray quotes that pair up": text(noted('"open', "", 'close"')),
    "stray quotes before a blank line": text(noted('"open', 'close"')).replace("\nKRAS", "\n\nKRAS"),
    "line break in a cell": text(noted('"two\nlines"', '"th\nr\nee"')),
    "line break in the last cell": text(MAF).replace("ok", '"o\nk"'),
    "not UTF-8": text(noted("Müller")).encode("cp1252"),
    "trailing tabs": text([MAF_HEADER, *([*row, *[""] * n] for n, row in enumerate(MAF_ROWS))]),
    "a trailing tab in each row": text([MAF_HEADER, *([*row, ""] for row in MAF_ROWS)]),
    "trimmed rows": "".join(line.rstrip("\t") + "\n" for line in text(MAF).splitlines()),
    "merged": text([*MAF[:3], ["#version 2.4"] + [""] * 9, MAF_HEADER, *MAF[3:]]),
    "blank lines": "\n" + text(MAF).replace("\n", "\n\n") + "\t" * 9 + "\n  \n",
    "lower case": text([[name.lower().replace("_", " ") for name in MAF_HEADER], *MAF_ROWS]),
    "header after #": "#" + text(MAF),
    "padded": text([[f" {cell}\xa0" for cell in row] for row in MAF]),
    "chr and floats": text([MAF_HEADER, *([*row[:2], f"chr{row[2]}", f"{row[3]}.0", *row[4:]] for row in MAF_ROWS)]),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_copy_gives_the_clean_result(how, clean, tmp_path):
    adata = read_maf(write(tmp_path / "copy.maf", SAVED[how]))
    assert cohort(adata) == cohort(clean)
    assert outcomes(adata, "rows")["used"] == 6


def test_gzip_is_known_by_its_content(clean, tmp_path):
    packed = write(tmp_path / "a.maf.gz", MAF).rename(tmp_path / "packed.maf")
    plain = write(tmp_path / "b.maf", MAF).rename(tmp_path / "plain.maf.gz")
    assert cohort(read_maf(packed)) == cohort(read_maf(plain)) == cohort(clean)


def test_a_workbook(clean, tmp_path):
    pl.DataFrame(MAF_ROWS, MAF_HEADER, orient="row").write_excel(tmp_path / "a.xlsx", position="C3")
    assert cohort(read_maf(tmp_path / "a.xlsx")) == cohort(clean)


def test_lines_that_are_no_rows_are_counted(tmp_path):
    found = outcomes(read_maf(write(tmp_path / "a.maf", "Title\n" + SAVED["merged"])), "rows")
    assert (found["above the header"], found["comment"], found["repeated header"], sum(found.values())) == (1, 1, 1, 10)


def test_names_that_differ_only_in_a_foreign_byte_stay_apart(tmp_path):
    rows = text([SHORT, ["TP53", MISSENSE, "Aé"], ["TP53", MISSENSE, "Aè"]])
    assert read_maf(write(tmp_path / "a.maf", rows.encode("cp1252"))).n_obs == 2


def test_a_merged_file_with_another_header_is_refused(tmp_path):
    with pytest.raises(InputError, match="second, different header"):
        read_maf(write(tmp_path / "a.maf", MAF + [row[::-1] for row in MAF]))


def test_only_gene_sample_and_class(clean, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "genesift"):
        adata = read_maf(write(tmp_path / "a.maf", [[row[0], row[6], row[7]] for row in MAF]))
    assert cohort(adata)[:4] == cohort(clean)[:4]
    assert len(adata.uns["mutations"]) == 6
    assert "HGVSp_Short, Chromosome, Start_Position" in caplog.text


@pytest.mark.parametrize("column", SHORT)
def test_a_missing_column_is_named(column, tmp_path):
    at = MAF_HEADER.index(column)
    with pytest.raises(InputError, match=f"no column {column}"):
        read_maf(write(tmp_path / "a.maf", [row[:at] + row[at + 1 :] for row in MAF]))


def test_a_mutation_listed_under_a_gene_and_its_readthrough_counts_for_the_gene(tmp_path):
    rows = [
        ["MEF2B", MISSENSE, "both", 19260064],
        ["BORCS8-MEF2B", MISSENSE, "both", 19260064],
        ["BORCS8-MEF2B", MISSENSE, "another patient", 19260064],
        ["MEF2B", MISSENSE, "another place", 19260064],
        ["BORCS8-MEF2B", MISSENSE, "another place", 19256648],
        ["MEF2B", "Intron", "not coding", 19256648],
        ["BORCS8-MEF2B", MISSENSE, "not coding", 19256648],
    ]
    for order in (rows, rows[::-1]):
        adata = read_maf(write(tmp_path / "a.maf", [[*SHORT, "Start_Position"], *order]))
        assert set(entries(adata)) == {(row[2], row[0]) for row in rows} - {
            ("both", "BORCS8-MEF2B"),
            ("not coding", "MEF2B"),
        }
        assert outcomes(adata, "rows")["repeats a mutation under a readthrough gene"] == 1


def test_a_repeated_mutation_counts_once(clean, tmp_path):
    adata = read_maf(write(tmp_path / "a.maf", MAF + MAF_ROWS))
    assert cohort(adata) == cohort(clean)
    assert outcomes(adata, "rows")["repeats a mutation"] == 6


@pytest.mark.parametrize("kind", ["object", "category", "string", "polars", "indexed", "numbers"])
def test_a_dataframe_gives_the_files_result(kind, clean):
    frame = pd.DataFrame(MAF_ROWS, columns=MAF_HEADER).replace("", None)
    if kind == "polars":
        frame = pl.DataFrame(MAF_ROWS, MAF_HEADER, orient="row").cast({"Hugo_Symbol": pl.Categorical})
    elif kind == "indexed":
        frame = frame.set_index(["Hugo_Symbol", "Tumor_Sample_Barcode"])
    else:
        frame = frame.astype({"Start_Position": float, "Chromosome": int} if kind == "numbers" else kind)
    before = frame.clone() if kind == "polars" else frame.copy()
    assert cohort(read_maf(frame)) == cohort(clean)
    assert frame.equals(before)


def test_a_table_from_maftools():
    rows = [
        ["TP53", MISSENSE, "a", None, "SNP"],
        ["MYC", "Amp", "b", None, "CNV"],
        ["KRAS", MISSENSE, None, None, "SNP"],
    ]
    frame = pd.DataFrame(rows, columns=[*SHORT, "Tumor_Sample_barcode", "Variant_Type"]).iloc[:, ::-1]
    frame.attrs = {"samples": ["a", "b", "c"], "clinical": pd.DataFrame({"id": ["c"], "age": [50]})}
    adata = read_maf(frame)
    assert adata.obs["age"].fillna(0).to_dict() == {"a": 0, "b": 0, "c": 50}
    assert outcomes(adata, "rows") == {"used": 1, "no sample name": 1, "copy number": 1}
    assert set(wanted_columns(list(frame), complete(MutationOptions))) == {*SHORT, "Variant_Type"}


@pytest.mark.parametrize(
    ("term", "ref", "alt", "expected"),
    [
        ("missense_variant&splice_region_variant", "C", "T", MISSENSE),
        ("splice_region_variant,synonymous_variant", "C", "T", "Silent"),
        ("splice_donor_variant", "C", "T", "Splice_Site"),
        ("frameshift_variant", "-", "AT", "Frame_Shift_Ins"),
        ("frameshift_variant", "CAT", "C", "Frame_Shift_Del"),
        ("protein_altering_variant", "C", "TAAA", "In_Frame_Ins"),
        ("nonframeshift substitution", "CA", "TG", MISSENSE),
        ("nonframeshift deletion", "CAT", "-", "In_Frame_Del"),
        ("stopgain", "C", "T", "Nonsense_Mutation"),
        ("stop_lost", "C", "T", "Nonstop_Mutation"),
        ("START_CODON_SNP", "C", "T", "Translation_Start_Site"),
        ("MISSENSE", "C", "T", MISSENSE),
    ],
)
def test_other_annotators_terms(term, ref, alt, expected):
    frame = pd.DataFrame({"SYMBOL": ["TP53"], "Consequence": term, "Sample": "a", "Ref": ref, "Alt": alt})
    assert list(read_maf(frame).uns["mutations"]["variant_class"]) == [expected]


@pytest.mark.parametrize("n_names", [126, 127, 128, 129, 256, 32_766, 32_767, 32_768, 32_769])
def test_any_number_of_names_keeps_each_row_whole(n_names):
    """Around these numbers the codes of a column need another byte."""
    rng = np.random.default_rng(n_names)
    sample, gene, allele, other, residue = (rng.permutation(n_names) + 1 for _ in range(5))
    as_bases = str.maketrans("01", "AG")
    alt, other_alt = ([f"{n:b}".translate(as_bases) for n in each] for each in (allele, other))
    is_other = rng.random(n_names) < 0.5
    rows = pd.DataFrame(
        {
            "Tumor_Sample_Barcode": [f"s{n}" for n in sample],
            "Hugo_Symbol": [f"g{n}" for n in gene],
            "Variant_Classification": MISSENSE,
            "HGVSp_Short": [f"p.V{n}E" for n in residue],
            "Reference_Allele": "C",
            "Tumor_Seq_Allele1": other_alt,
            "Tumor_Seq_Allele2": np.where(is_other, "C", alt),
        }
    )
    found = read_maf(pd.concat([rows, rows[::3]])).uns["mutations"][["sample", "gene", "residue", "alt"]]
    expected = zip(rows.iloc[:, 0], rows.iloc[:, 1], residue, np.where(is_other, other_alt, alt), strict=True)
    assert list(found.itertuples(index=False, name=None)) == sorted(expected)


def test_protein_changes():
    changes = {
        "p.V600E": [600, "V", "E"],
        "V600K": [600, "V", "K"],
        "ENSP00000288602.6:p.Val600Glu": [600, "V", "E"],
        "p.(Arg213Ter)": [213, "R", "*"],
        "p.Ser406%3D": [406, "S", "S"],
        "p.E746_A750del": [746, "E", ""],
        "p.X168_splice": [168, "", ""],
        "p.*394Wext*9": [394, "*", ""],
        "TP53:NM_000546:exon6:c.C637T:p.R213X,TP53:NM_1:exon2:c.C241T:p.R81X": [213, "R", "*"],
        "c.1799T>A": [0, "", ""],
        ".": [0, "", ""],
    }
    rows = [["BRAF", MISSENSE, f"s{n:02}", change] for n, change in enumerate(changes)]
    found = read_maf(pd.DataFrame(rows, columns=[*SHORT, "Protein_Change"])).uns["mutations"]
    assert found[["residue", "ref_aa", "alt_aa"]].to_numpy().tolist() == list(changes.values())


def test_unknown_terms_are_counted_and_named(tmp_path):
    with pytest.warns(GenesiftWarning, match="1 of 2 .* ITD"):
        adata = read_maf(write(tmp_path / "a.maf", [SHORT, ["FLT3", "ITD", "a"], ["TP53", MISSENSE, "b"]]))
    assert outcomes(adata, "rows") == {"used": 1, "unknown class": 1}


def test_icgc_has_a_row_for_each_transcript(tmp_path):
    header = ["icgc_donor_id", "icgc_sample_id", "chromosome", "chromosome_start", "mutation_type"]
    effects = [
        ("synonymous_variant", "L5L"),
        ("missense_variant", "R20H"),
        ("missense_variant", "R175H"),
        ("exon_variant", ""),
    ]
    rows = [["DO1", "SA1", 17, 500, "single base substitution", *effect, "ENSG00000141510"] for effect in effects]
    adata = read_maf(write(tmp_path / "a.tsv", [[*header, "consequence_type", "aa_mutation", "gene_affected"], *rows]))
    assert cohort(adata)[2:] == (
        {("SA1", "ENSG00000141510"): 1},
        {},
        [["SA1", "ENSG00000141510", MISSENSE, 175, "R", "H", "17", "", "", 500]],
    )
    assert list(adata.obs["patient"]) == ["DO1"]


def test_annovar_tables_name_their_sample_by_file(tmp_path):
    header = ["Chr", "Start", *(f"{name}.refGene" for name in ("Func", "Gene", "ExonicFunc", "AAChange")), "Otherinfo"]
    rows = [
        [17, 1, "exonic", "WRAP53;TP53", "nonsynonymous SNV", "TP53:NM_1:exon5:c.G524A:p.R175H", "het", 30],
        [10, 2, "splicing", "PTEN", ".", ".", "het", 31],
        [10, 3, "ncRNA_splicing", "XIST", ".", ".", "het", 32],
    ]
    adata = read_maf(write(tmp_path / "p1.hg19_multianno.txt", [header, *rows]))
    assert entries(adata) == {("p1", "TP53"): 1, ("p1", "PTEN"): 1}


def test_vep_and_vcf(tmp_path):
    header = ["#Uploaded_variation", "Location", "Allele", "Gene", "Consequence"]
    rows = [["## VEP"], header, *[["v1", "17:7578406", "T", "ENSG00000141510", "missense_variant"]] * 2]
    found = read_maf(write(tmp_path / "p1.txt", rows), sample_from_file=True).uns["mutations"]
    assert found[["sample", "chromosome", "position"]].to_numpy().tolist() == [["p1", "17", 7578406]]
    with pytest.raises(InputError, match="vcf2maf"):
        read_maf(write(tmp_path / "a.vcf", "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\n17\t1\t.\tC\tT\n"))


def test_the_mutated_allele_may_be_the_first():
    alleles = {"Reference_Allele": ["C", "C"], "Tumor_Seq_Allele1": ["A", "C"], "Tumor_Seq_Allele2": ["C", "TRUE"]}
    frame = pd.DataFrame([["TP53", MISSENSE, "a"], ["TP53", MISSENSE, "b"]], columns=SHORT).assign(**alleles)
    assert list(read_maf(frame).uns["mutations"]["alt"]) == ["A", "T"]


def test_only_somatic_rows_count_and_filter_is_an_option(tmp_path):
    statuses = ["Somatic", "", "Unknown", "Germline", "None", "Wildtype", "LOH"]
    rows = [["TP53", MISSENSE, f"s{n}", status, "PASS" if n else "wga"] for n, status in enumerate(statuses)]
    path = write(tmp_path / "a.maf", [[*SHORT, "Mutation_Status", "FILTER"], *rows])
    assert read_maf(path).X.toarray().ravel().tolist() == [1, 1, 1, 0, 0, 0, 0]
    assert outcomes(read_maf(path, pass_only=True), "rows") == {"used": 2, "not somatic": 4, "failed a filter": 1}
    with pytest.raises(InputError, match="no column FILTER"):
        read_maf(write(tmp_path / "b.maf", MAF), pass_only=True)


def test_gene_names(tmp_path):
    kept = ["7157", "DEC1", "ENSG00000133703.7", "KMT2D", "MARCH1", "MLL2", "SEPT9"]
    names = [*kept, "Unknown", "", "1-Mar", "Sep-02", "2020-09-02 00:00:00", "43891"]
    with pytest.warns(GenesiftWarning, match="dates .*1-Mar"):
        adata = read_maf(write(tmp_path / "a.maf", [SHORT, *([name, MISSENSE, "a"] for name in names)]))
    assert list(adata.var_names) == kept
    assert outcomes(adata, "rows") == {"used": 7, "no gene name": 2, "gene name turned into a date": 4}
    assert match(adata.var_names, ["TP53", "KRAS", "KMT2D"]).tolist() == [0, -1, 1, 2, -1, 2, -1]


def test_a_column_of_cohorts_goes_to_obs():
    frame = pd.DataFrame([["TP53", MISSENSE, "a", "01"], ["KRAS", "Intron", "b", "02"]], columns=[*SHORT, "Project"])
    assert read_mutations(frame, complete(MutationOptions), ["project"]).obs["project"].to_dict() == {
        "a": "01",
        "b": "02",
    }
    with pytest.raises(InputError, match="several values for one sample"):
        read_mutations(frame.assign(Tumor_Sample_Barcode="a"), complete(MutationOptions), ["Project"])
    with pytest.raises(InputError, match="has a column study"):
        read_mutations(frame, complete(MutationOptions), ["study"])


def test_a_removed_gene_keeps_its_mutations_for_the_background(clean):
    part = read_maf(clean[:, ["KRAS", "PTEN"]], panels=["KRAS", "TP53"])
    assert entries(part) == {("NA", "KRAS"): 1}
    assert list(part.uns["mutations"]["gene"]) == ["TP53", "TP53", "KRAS"]


def test_the_result_survives_h5ad_and_subsetting(clean, tmp_path):
    with anndata.settings.override(allow_write_nullable_strings=True):
        clean.copy().write_h5ad(tmp_path / "a.h5ad")
    again = read_maf(tmp_path / "a.h5ad")
    assert cohort(again) == cohort(clean)
    assert outcomes(again, "rows") == outcomes(clean, "rows")
    part = read_maf(clean[np.array([1, 0])])
    assert (list(part.obs_names), len(part.uns["mutations"]), len(clean.uns["mutations"])) == (["007", "NA"], 4, 6)
    assert outcomes(part, "samples") == {"used": 2, "removed after reading": 3}
    assert outcomes(part, "rows")["used"] == 4


def test_a_clinical_column_is_found_as_the_user_spells_it():
    frame, clinical = pd.DataFrame([["TP53", MISSENSE, "a"]], columns=SHORT), pd.DataFrame({"ER/PR": ["+"]}, ["a"])
    adata = read_mutations(frame, complete(MutationOptions, clinical=clinical), ["ER/PR"])
    assert adata.obs.to_dict() == {"ER/PR": {"a": "+"}}

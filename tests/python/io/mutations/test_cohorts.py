"""Folders, lists of samples, clinical tables, gene panels, and mutation matrices."""

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from genesift import GenesiftWarning, InputError, read_maf
from reading_files import GENES, MAF, cohort, entries, outcomes, text, write

SHORT = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
MISSENSE = "Missense_Mutation"
SAMPLES = ["007", "NA", "case 3", "intronic", "quiet"]
pytestmark = pytest.mark.filterwarnings("error")


def test_a_gdc_folder_is_joined_by_column_name(tmp_path):
    write(tmp_path / "1/a.maf.gz", [[*SHORT, "HGVSp_Short"], ["TP53", MISSENSE, "p1", "p.R175H"]])
    write(tmp_path / "2/b.maf.gz", [SHORT[::-1], ["p2", MISSENSE, "KRAS"]])
    write(tmp_path / "3/c.maf.gz", [SHORT, ["EGFR", "Intron", "p3"]])
    write(tmp_path / "4/no-calls.maf.gz", [["#version gdc-1.0.0"], SHORT])
    write(tmp_path / "1/._a.maf.gz", b"\0\0\0\0")
    write(tmp_path / "MANIFEST.txt", [["id", "filename"]])
    adata = read_maf([tmp_path, tmp_path / "1/a.maf.gz"])
    assert list(adata.obs_names) == ["no-calls", "p1", "p2", "p3"]
    assert entries(adata) == {("p1", "TP53"): 1, ("p2", "KRAS"): 1}
    assert list(adata.uns["mutations"]["residue"]) == [175, 0]
    assert outcomes(adata, "files") == {"used": 4, "not a mutation file": 1, "given twice": 1}


@pytest.mark.parametrize("placeholder", ["__UNKNOWN__", "TUMOR", "", "my_tumour"])
@pytest.mark.parametrize("layout", ["{}.maf", "{}/funcotated.maf"])
def test_a_placeholder_never_merges_samples(placeholder, layout, tmp_path):
    for name, gene in (("p1", "TP53"), ("p2", "KRAS")):
        write(tmp_path / layout.format(name), [["## Funcotator 4.2"], SHORT, [gene, MISSENSE, placeholder]])
    with pytest.raises(InputError, match="`sample_from_file`"):
        read_maf(tmp_path)
    assert entries(read_maf(tmp_path, sample_from_file=True)) == {("p1", "TP53"): 1, ("p2", "KRAS"): 1}


def test_a_placeholder_among_named_samples():
    with pytest.raises(InputError, match="__UNKNOWN__, a placeholder"):
        read_maf(pd.DataFrame([["TP53", MISSENSE, "a"], ["KRAS", MISSENSE, "__UNKNOWN__"]], columns=SHORT))


def test_a_samples_calls_may_lie_in_several_files(tmp_path):
    files = [write(tmp_path / "snv.maf", MAF[:2] + MAF[4:]), write(tmp_path / "more.maf", MAF[:1] + MAF[2:4])]
    assert cohort(read_maf(files)) == cohort(read_maf(write(tmp_path / "all.txt", MAF)))


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="holds no mutation file"):
        read_maf(tmp_path)


@pytest.mark.parametrize("form", ["list", "lines", "header", "table", "R"])
def test_samples_without_a_mutation_stay_in_the_cohort(form, tmp_path):
    names = ["Sample1", *SAMPLES]
    files = {
        "lines": [[name] for name in names],
        "header": [["Sample ID"], *([name] for name in names)],
        "table": [["age", "Tumor_Sample_Barcode"], *([50, name] for name in names)],
        "R": text([["", "x"], *enumerate(names, 1)], ",", quote=True),
    }
    listed = names if form == "list" else write(tmp_path / "samples.txt", files[form])
    adata = read_maf(write(tmp_path / "a.maf", MAF), samples=listed)
    assert list(adata.obs_names) == sorted(names)
    assert entries(adata) == {("007", "TP53"): 1, ("NA", "KRAS"): 1, ("case 3", "PTEN"): 1}
    assert outcomes(adata, "samples") == {"used": 6}


def test_samples_that_are_not_listed(tmp_path):
    path = write(tmp_path / "a.maf", MAF)
    with pytest.warns(GenesiftWarning, match="4 samples"):
        adata = read_maf(path, samples=["007"])
    assert (entries(adata), entries(adata, "silent")) == ({("007", "TP53"): 1}, {})
    assert outcomes(adata, "rows") == {"used": 2, "sample is not listed": 4, "neither protein-changing nor silent": 1}
    with pytest.raises(InputError, match=r"It has 7; the mutations have 007"):
        read_maf(path, samples=[7])


def test_clinical_annotation(tmp_path):
    rows = [
        ["age", "barcode", "ER/PR", "code"],
        ["61,5", "007", "+", "01"],
        ["NA", "NA", "", "02"],
        [3, "other", "-", "03"],
    ]
    adata = read_maf(write(tmp_path / "a.maf", MAF), clinical=write(tmp_path / "c.csv", text(rows, ";")))
    assert adata.obs.loc["007"].to_dict() == {"age": 61.5, "ER_PR": "+", "code": "01"}
    assert adata.obs.notna().sum().tolist() == [1, 1, 2]
    assert outcomes(adata, "rows", "clinical") == {"used": 2, "not a sample of the data": 1}


def test_clinical_rows_of_tcga_patients():
    samples = ["TCGA-AB-2802-01A-11D", "TCGA-AB-2802-06A-11D", "TCGA-AB-2803-01A-11D"]
    frame = pd.DataFrame([["TP53", MISSENSE, sample] for sample in samples], columns=SHORT)
    clinical = pd.DataFrame({"stage": ["I", "II"]}, ["TCGA-AB-2803", "TCGA-AB-2802"])
    assert list(read_maf(frame, clinical=clinical).obs["stage"]) == ["II", "II", "I"]
    with pytest.raises(InputError, match="different rows for TCGA-AB-2803"):
        read_maf(frame, clinical=clinical.set_axis(["TCGA-AB-2803"] * 2))
    with pytest.raises(InputError, match="names none of the samples"):
        read_maf(frame, clinical=clinical.set_axis(["a", "b"]))


@pytest.fixture
def study(tmp_path):
    calls = [["TP53", "small"], ["KRAS", "small"], ["MLL2", "large"], ["KRAS", "exome"]]
    write(tmp_path / "data_mutations.txt", [SHORT, *([gene, MISSENSE, sample] for gene, sample in calls)])
    write(tmp_path / "data_mutations_uncalled.txt", [SHORT, ["EGFR", MISSENSE, "small"]])
    panels = [["small", "P1"], ["large", "P2"], ["no calls", "P1"], ["exome", "NA"], ["unsequenced", "NA"]]
    write(
        tmp_path / "data_gene_panel_matrix.txt", [["SAMPLE_ID", "mutations", "cna"], *([*row, "P9"] for row in panels)]
    )
    write(tmp_path / "data_gene_panel_p1.txt", "stable_id: P1\ndescription: small\ngene_list:\tTP53\n")
    write(tmp_path / "data_gene_panel_p2.txt", "stable_id: P2\ngene_list: TP53\tKMT2D\n")
    top = [
        ["#Patient Identifier", "Sample Identifier"],
        ["#STRING", "STRING"],
        ["#1", "1"],
        ["PATIENT_ID", "SAMPLE_ID"],
    ]
    write(tmp_path / "data_clinical_sample.txt", [*top, ["Ann", "small"], ["Ann", "large"]])
    return tmp_path


@pytest.mark.parametrize("name", ["", "data_mutations.txt"])
def test_a_cbioportal_study_declares_its_panels(name, study):
    adata = read_maf(study / name)
    assert adata.obs["panel"].to_dict() == {"exome": "", "large": "P2", "no calls": "P1", "small": "P1"}
    assert adata.uns["panels"].to_numpy().tolist() == [["P1", "TP53"], ["P2", "KMT2D"], ["P2", "TP53"]]
    assert entries(adata) == {("small", "TP53"): 1, ("large", "MLL2"): 1, ("exome", "KRAS"): 1}
    assert outcomes(adata, "rows") == {"used": 3, "outside the sample's panel": 1}
    assert adata.obs["patient"].dropna().to_dict() == {"large": "Ann", "small": "Ann"}
    assert read_maf(adata).obs.equals(adata.obs)


def test_a_studys_case_list(study):
    write(study / "case_lists/cases_sequenced.txt", "stable_id: s\ncase_list_ids: small\tlarge\texome\tunsequenced\n")
    assert list(read_maf(study).obs_names) == ["exome", "large", "small", "unsequenced"]


def test_a_panel_without_its_genes_is_refused(study):
    (study / "data_gene_panel_p2.txt").unlink()
    with pytest.raises(InputError, match=r"genes are not given: P2.*`panels`"):
        read_maf(study)


def test_panels_in_memory():
    frame = pd.DataFrame([["TP53", MISSENSE, "a"], ["KRAS", MISSENSE, "b"]], columns=SHORT)
    assert list(read_maf(frame, panels={"P": GENES}).obs["panel"]) == ["P", "P"]
    panels = {"P": GENES, "Q": ["KRAS"]}
    assert list(read_maf(frame, panels=panels, sample_panels={"a": "WXS", "b": "Q"}).obs["panel"]) == ["", "Q"]
    with pytest.raises(InputError, match="`sample_panels`"):
        read_maf(frame, panels=panels)


MATRIX = pd.DataFrame(
    [[1, 0, 0], [0, 0.5, 0], [0, 0, 0], [2, 0, 1]], ["TP53", "KRAS", "EGFR", "IDS"], ["10", "9", "007"]
)
MATRIX_ENTRIES = {("10", "TP53"): 1, ("9", "KRAS"): 0.5, ("10", "IDS"): 2, ("007", "IDS"): 1}
MATRIX_FORMS = {
    "as it is": lambda frame: frame,
    "names in a column": lambda frame: frame.reset_index(),
    "nullable": lambda frame: frame.astype("Float64"),
    "text": lambda frame: frame.astype(str),
    "sparse": lambda frame: frame.astype(pd.SparseDtype(float, 0)),
    "polars": lambda frame: pl.DataFrame({"name": list(frame.index), **frame.to_dict("list")}),
    "AnnData": lambda frame: anndata.AnnData(frame.astype(float)),
    "csv": lambda frame: frame.to_csv(),
    "the authors'": lambda frame: frame.to_csv(sep="\t", index_label="sample", float_format="%g")[:-1],
    "R": lambda frame: frame.to_csv(sep=" ", index_label=False),
    "German": lambda frame: frame.to_csv(sep=";", decimal=","),
    "totals": lambda frame: frame.assign(Total=9).T.assign(Total=9).T.to_csv(),
}


@pytest.mark.parametrize("form", MATRIX_FORMS)
@pytest.mark.parametrize("turned", [False, True])
def test_a_matrix_either_way_round(form, turned, tmp_path):
    source = MATRIX_FORMS[form](MATRIX.T if turned else MATRIX)
    adata = read_maf(write(tmp_path / "matrix.txt", source) if isinstance(source, str) else source)
    assert (list(adata.obs_names), list(adata.var_names)) == (["007", "10", "9"], ["EGFR", "IDS", "KRAS", "TP53"])
    assert entries(adata) == MATRIX_ENTRIES


def test_a_matrix_of_truth_values(tmp_path):
    path = write(tmp_path / "a.csv", (MATRIX > 0).to_csv().upper())
    assert entries(read_maf(path)) == entries(read_maf(MATRIX > 0)) == dict.fromkeys(MATRIX_ENTRIES, 1)


def test_a_matrix_of_unknown_genes_has_them_in_rows_unless_told():
    frame = pd.DataFrame([[1, 0]], ["x"], ["y", "z"])
    assert entries(read_maf(frame)) == {("y", "x"): 1}
    assert entries(read_maf(frame, genes_in="columns")) == {("x", "y"): 1}


def test_a_gene_that_a_matrix_repeats():
    adata = read_maf(MATRIX.rename({"IDS": "TP53"}))
    assert entries(adata) == {("10", "TP53"): 2, ("007", "TP53"): 1, ("9", "KRAS"): 0.5}
    assert outcomes(adata, "genes") == {"used": 3, "repeated; the larger value is used": 1}


@pytest.mark.parametrize(("value", "fault"), [(np.nan, "missing"), (-1, "negative"), (np.inf, "infinite")])
def test_files_and_objects_get_the_same_checks(value, fault, tmp_path):
    frame = MATRIX.replace(0.5, value)
    stored = anndata.AnnData(frame.T)
    stored.X = sparse.csr_matrix(stored.X)
    for source in (frame, write(tmp_path / "a.csv", frame.to_csv()), stored):
        with pytest.raises(InputError, match=f"{fault} values .* KRAS in sample 9"):
            read_maf(source)


def test_a_matrix_with_a_sample_twice():
    with pytest.raises(InputError, match="more than once: 10"):
        read_maf(MATRIX.rename(columns={"9": "10"}))

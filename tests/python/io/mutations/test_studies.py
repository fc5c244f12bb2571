"""A cBioPortal study is read by its meta files."""

import os

import pytest

from genesift import InputError, read_maf
from reading_files import entries, text, write

HEADER = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
MISSENSE = "Missense_Mutation"
pytestmark = pytest.mark.filterwarnings("error")


def meta(path, **properties):
    return write(path, "".join(f"{name}: {value}\n" for name, value in properties.items()))


def study(folder, samples=("a", "b"), listed=("a", "b", "c"), file="calls.txt", **more):
    write(folder / file, [HEADER, ["TP53", MISSENSE, samples[0]], ["KRAS", MISSENSE, samples[1]]])
    name = file.removesuffix(".gz")
    meta(folder / "calls_meta.txt", genetic_alteration_type="MUTATION_EXTENDED", data_filename=name, **more)
    write(folder / "data_mutations.txt", [HEADER, ["EGFR", MISSENSE, "uncalled"]])
    meta(folder / "meta_uncalled.txt", genetic_alteration_type="MUTATION_UNCALLED", data_filename="data_mutations.txt")
    meta(folder / "case_lists/all.txt", stable_id="x_all", case_list_ids="z")
    if listed:
        meta(folder / "case_lists/list.txt", stable_id="x_sequenced", case_list_ids="\t".join(listed))
    meta(folder / "panels/big.txt", stable_id="BIG", gene_list="TP53\tKRAS")
    meta(folder / "panels/small.txt", stable_id="SMALL", gene_list="TP53")
    return folder


def matrix(folder, rows):
    meta(folder / "meta_panels.txt", datatype="GENE_PANEL_MATRIX", data_filename="assays.txt")
    return write(folder / "assays.txt", rows)


@pytest.mark.parametrize("file", ["calls.txt", "calls.maf.gz", "data/calls.txt"])
def test_the_meta_files_name_the_others(file, tmp_path):
    study(tmp_path, file=file, gene_panel="BIG")
    meta(tmp_path / "meta_s.txt", datatype="SAMPLE_ATTRIBUTES", data_filename="s.txt")
    write(tmp_path / "s.txt", [["#Patient", "Sample"], ["PATIENT_ID", "SAMPLE_ID"], ["Ann", "a"]])
    for source in (tmp_path, tmp_path / file):
        adata = read_maf(source)
        assert entries(adata) == {("a", "TP53"): 1, ("b", "KRAS"): 1}
        assert adata.obs["panel"].to_dict() == dict.fromkeys("abc", "BIG")
        assert adata.obs["patient"]["a"] == "Ann"
    (tmp_path / file).unlink()
    with pytest.raises(InputError, match=r"meta file names .*calls"):
        read_maf(tmp_path)


def test_only_the_mutations_own_column_of_panels_counts(tmp_path):
    other = matrix(study(tmp_path, gene_panel="BIG"), [["SAMPLE_ID", "gistic"], ["a", "SMALL"], ["b", "SMALL"]])
    assert set(read_maf(tmp_path).obs["panel"]) == {"BIG"}
    assert "panel" not in read_maf(study(tmp_path)).obs
    with pytest.raises(InputError, match="one named mutations"):
        read_maf(tmp_path, sample_panels=other)
    study(tmp_path, stable_id="calls", gene_panel="BIG")
    matrix(tmp_path, [["SAMPLE_ID", "gistic", "calls"], ["a", "BIG", "SMALL"], ["b", "SMALL", "NA"]])
    assert read_maf(tmp_path).obs["panel"].to_dict() == {"a": "SMALL", "b": "BIG", "c": "BIG"}


@pytest.mark.parametrize("length", [12, 15, 28])
def test_barcodes_of_any_length_match_the_studys(length, tmp_path):
    short = [f"TCGA-A1-000{n}-01" for n in range(3)]
    own = [f"{name}A-11D-A142-09"[:length] for name in short[:2]]
    matrix(study(tmp_path, own, short), [["SAMPLE_ID", "mutations"], *([name, "BIG"] for name in short)])
    assert read_maf(tmp_path).obs["panel"].to_dict() == dict.fromkeys([*own, short[2]], "BIG")


def test_each_study_keeps_its_own_panel_and_samples(tmp_path):
    study(tmp_path / "one", gene_panel="BIG")
    study(tmp_path / "two", ("d", "e"), None, gene_panel="SMALL")
    assert "".join(read_maf(tmp_path).obs["panel"].str[0]) == "BBBSS"


def test_an_exome_without_calls_is_in_the_cohort(tmp_path):
    rows = [["SAMPLE_ID", "mutations"], ["a", "BIG"], ["b", "NA"], ["c", "WXS"], ["d", "NA"]]
    write(tmp_path / "meta_data.txt", "of another program".encode("utf-16"))
    matrix(study(tmp_path, listed=None), rows)
    assert read_maf(tmp_path).obs["panel"].to_dict() == {"a": "BIG", "b": "", "c": ""}


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs named file descriptors")
@pytest.mark.parametrize("panel", ["TP53\nKRAS\n", "stable_id: P\ngene_list: TP53\tKRAS\n"])
def test_samples_and_panels_through_pipes(panel):
    ends = []
    for content in (text([HEADER, ["TP53", MISSENSE, "a"], ["EGFR", MISSENSE, "a"]]), "a\nb\n", panel):
        out, into = os.pipe()
        os.write(into, content.encode())
        os.close(into)
        ends.append(out)
    calls, samples, panels = (f"/dev/fd/{end}" for end in ends)
    adata = read_maf(calls, samples=samples, panels=panels)
    list(map(os.close, ends))
    assert (list(adata.obs_names), entries(adata)) == (["a", "b"], {("a", "TP53"): 1})

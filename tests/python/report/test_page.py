import base64
import dataclasses
import json
import multiprocessing
import re
import zlib
from html import unescape

import matplotlib
import numpy as np
import pandas as pd
import pytest

import genesift as gs
from genesift.report import _page, begin_report, drawing_aside
from genesift.report._images import draw
from genesift.report._input import data_name, without_folders
from genesift.report._methods import methods
from genesift.report._table import Table
from made_results import drivers_result, members_result

pytestmark = pytest.mark.filterwarnings("error")


def render(result):
    return begin_report(result)()


def section(page, name):
    html = re.search(f'<section id="{name}".*?</section>', page, re.DOTALL)[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def unpacked(text):
    return json.loads(zlib.decompress(base64.b64decode(text)))


def tables(page):
    return {name: unpacked(text) for name, text in re.findall('data-table="(.*?)">(.*?)<', page)}


def test_a_large_cohorts_report_is_whole_and_small():
    page = render(drivers_result(n_samples=10_000, n_genes=300, n_drivers=80))
    assert "<h1>cohort</h1>" in page
    assert section(page, "findings").startswith("80 genes are called drivers in these 10,000 samples")
    assert "GENE79" in section(page, "findings")
    assert "mutations samples listed twice 2" in section(page, "input")
    assert all(about["length"] == about["total"] for about, _ in tables(page).values())
    assert len(page.encode()) < 5_000_000


def test_a_page_that_would_be_too_large_keeps_the_first_genes_of_every_set(monkeypatch):
    result = members_result(n_samples=10, n_sets=300)
    result.genes["score"] = np.random.default_rng(0).random(len(result.genes))
    monkeypatch.setattr(_page, "MOST_BYTES", len(render(result).encode()) - 50_000)
    page = render(result)
    genes, sets = (tables(page)[name][0] for name in ("genes", "sets"))
    assert len(page.encode()) <= _page.MOST_BYTES
    assert (genes["length"], genes["total"], sets["length"]) == (300 * genes["last"], 300 * 80, 300)
    assert 0 < genes["last"] < 80


@pytest.mark.parametrize(
    ("make", "case", "caution"),
    [
        (drivers_result, {"n_drivers": 0, "n_samples": 10}, "No gene is called"),
        (members_result, {"coordinated": False}, "Do not trust the ranking"),
        (members_result, {"preset": "paper", "conditions": ["a", "b"]}, "No gene's change between the conditions"),
    ],
)
def test_weak_findings_come_with_a_caution(make, case, caution):
    page = render(make(**case))
    assert caution in section(page, "findings")
    assert page.count("<img") >= 3


@pytest.mark.filterwarnings("ignore::genesift.GenesiftWarning")
def test_the_paper_preset_brings_its_caution_and_speaks_of_subgroups(shared_data):
    result = gs.mcgfinder(shared_data / "tcga" / "UVM.maf.gz", preset="paper", smoothing=0.25)
    page = render(result)
    assert "GNAQ" in section(page, "findings")
    assert result.run["notes"][0].replace("`", "") in section(page, "findings")
    assert "λ = 0.25" in section(page, "methods")
    words = [section(page, name) for name in ("findings", "genes", "subgroups", "methods")]
    words += [each["heading"] + each["meaning"] for about, _ in tables(page).values() for each in about["columns"]]
    assert not re.search(r"\bcomponent", " ".join(words), re.IGNORECASE)


def test_the_page_names_files_but_no_folder_and_no_person(small_maf, tmp_path):
    folder = tmp_path / "secret study"
    folder.mkdir()
    small_maf.to_csv(folder / "lung.maf.gz", sep="\t", index=False)
    (folder / "links.tsv").write_text("TP53\tKRAS\n")
    samples = small_maf["Tumor_Sample_Barcode"].unique()
    columns = {"sample": samples, "arm": np.resize(["a", "b"], 60), "name": [f"Secret {n}" for n in range(60)]}
    pd.DataFrame(columns).assign(record=np.arange(60) + 7_345_001).to_csv(folder / "clinical.csv", index=False)
    options = {"clinical": folder / "clinical.csv", "network": folder / "links.tsv", "groups": "arm"}
    page = render(gs.mcgfinder([folder / "lung.maf.gz"], **options))
    assert "secret" not in (re.sub('base64,[^"]*|plain"[^<]*', "", page) + json.dumps(tables(page))).lower()
    assert "clinical arm" in json.dumps(tables(page))
    assert "clinical record" not in json.dumps(tables(page))
    assert "<h1>lung</h1>" in page
    assert all(each in section(page, "methods") for each in ("lung.maf.gz", "clinical.csv", "links.tsv"))
    assert without_folders(f"There is no file {folder / 'x.maf'}.") == "There is no file x.maf."


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (r"C:\data\BRCA.maf.gz", "BRCA"),
        ("/dev/fd/63", ""),
        ("<DataFrame>", ""),
        ("studies/lung/", "lung"),
        (["a.maf", "b.maf"], "a and b"),
        ([f"p{n}.maf" for n in range(9)], "p0 and 8 more files"),
    ],
)
def test_the_data_is_named_after_its_file(given, name):
    result = drivers_result()
    assert data_name(dataclasses.replace(result, run=result.run | {"inputs": {"mutations": given}})) == name


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_page_is_the_same_whatever_matplotlibs_settings_and_whoever_draws(tmp_path):
    result, others = members_result(), set(multiprocessing.active_children())
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}), drawing_aside():
        (set(multiprocessing.active_children()) - others).pop().kill()
        path = gs.write_report(result, tmp_path / "report.html")
    assert path.read_text(encoding="utf-8") == render(result)


@pytest.mark.parametrize(
    ("make", "case"),
    [
        (drivers_result, {}),
        (drivers_result, {"preset": "paper"}),
        (members_result, {"n_sets": 3, "conditions": ["a", "b"]}),
    ],
)
def test_the_figures_lack_nothing_that_was_kept_from_the_process_that_draws(make, case, monkeypatch):
    result = make(**case)
    page = render(result)
    monkeypatch.setattr(_page, "begin_drawing", lambda _, panels: lambda: draw(result, panels))
    assert render(result) == page


def test_the_command_draws_in_another_process(command, small_maf, tmp_path, monkeypatch):
    small_maf.to_csv(tmp_path / "cohort.maf", sep="\t", index=False)
    (tmp_path / "sitecustomize.py").write_text("import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    done = command("mcgfinder", "cohort.maf", "-o", "out", cwd=tmp_path)
    assert " pandas " in done.stdout
    assert " matplotlib " not in done.stdout
    assert (tmp_path / "out/report.html").read_text("utf-8").count("<img") >= 4


def test_a_table_keeps_counts_whole_and_rounds_the_rest():
    rows = pd.DataFrame(
        {
            "p": [0.123456, 1.23456e-30, None],
            "count": pd.array([1234567, None, 0], "Int64"),
            "name": pd.Categorical(["b", "", None]),
            "flag": [True, False, True],
            "empty": float("nan"),
        }
    )
    about, numbers = unpacked(Table(rows, {}).packed()[0])
    assert [column.get("levels") for column in about["columns"]] == [None, None, ["b", ""], ["yes", "no"]]
    assert list(numbers.values()) == [
        [0.1235, pytest.approx(1.235e-30, rel=1e-9, abs=0), None],
        [1234567, None, 0],
        [0, None, None],
        [0, 1, 0],
    ]


def test_the_methods_paragraph_follows_the_run():
    result = drivers_result(preset="paper", n_drivers=1)
    result.run["parameters"]["q_threshold"] = 0.1
    result.run["references"] = ["A network's paper."]
    paragraph, references = methods(result)
    assert paragraph == (
        f"Driver genes were sought in 60 samples with genesift {gs.__version__} (paper preset), which implements "
        "mCGfinder (Xi et al. 2017). It counted. Of 400 genes tested, 1 was significant at q < 0.1."
    )
    assert references[0].endswith("doi:10.1038/s41598-017-03141-w")
    assert references[1:] == ["A network's paper."]

    paragraph, references = methods(members_result(n_sets=3))
    assert "24 samples, 5,000 genes were ranked for each of 3 gene sets" in paragraph
    assert "(default preset), which extends" in paragraph
    assert paragraph.endswith("It ranked. The random seed was 7.")
    assert references[0].endswith("doi:10.1186/1471-2105-11-162")

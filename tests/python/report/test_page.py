import json
import re
from html import unescape

import matplotlib
import pandas as pd
import pytest

import genesift as gs
from genesift.report import render
from genesift.report._methods import methods
from genesift.report._table import table
from made_results import drivers_result, members_result

pytestmark = pytest.mark.filterwarnings("error")


def section(page, name):
    html = re.search(f'<section id="{name}".*?</section>', page, re.DOTALL)[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def test_a_large_cohorts_report_is_whole_and_small():
    result = drivers_result(n_samples=10_000, n_genes=300, n_drivers=80)
    page = render(result)
    assert re.findall('<section id="(.*?)"', page) == ["findings", "genes", "figures", "input", "methods"]
    assert section(page, "findings").startswith(result.headline())
    assert "GENE59 and 20 more" in section(page, "findings")
    assert "mutations: samples 10,002 10,000 used 2 listed twice" in section(page, "input")
    assert page.count("<img") == 4
    assert len(page.encode()) < 2_000_000


def test_thousands_of_sets_stay_small_and_each_keeps_its_first_genes():
    page = render(members_result(n_samples=10, n_sets=2000))
    sets, genes = (json.loads(data) for data in re.findall('application/json">(.*?)</script>', page))
    assert len(sets["columns"][0]["codes"]) == 2000
    assert len(genes["columns"][0]["codes"]) == 2000 * 12
    assert "The first 12 genes of each set" in section(page, "genes")
    assert len(page.encode()) < 5_000_000


@pytest.mark.parametrize(
    ("make", "case", "caution"),
    [
        (drivers_result, {"n_drivers": 0, "n_samples": 10}, "No gene reaches q < 0.05"),
        (members_result, {"coordinated": False}, "Do not trust the ranking"),
        (members_result, {"preset": "paper", "conditions": ["a", "b"]}, "Candidates that change most from a to b"),
    ],
)
def test_weak_findings_come_with_a_caution(make, case, caution):
    page = render(make(**case))
    assert caution in section(page, "findings")
    assert page.count("<img") >= 3


@pytest.mark.filterwarnings("ignore::genesift.GenesiftWarning")
def test_a_real_run_brings_its_notes_and_methods(shared_data):
    result = gs.mcgfinder(shared_data / "tcga" / "UVM.maf.gz", preset="paper", smoothing=0.25)
    page = render(result)
    assert "GNAQ" in section(page, "findings")
    assert result.run["notes"][0].replace("`", "") in section(page, "findings")
    assert "λ = 0.25" in section(page, "methods")


def test_the_report_does_not_depend_on_matplotlibs_settings(tmp_path):
    result = members_result()
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        path = gs.write_report(result, tmp_path / "report.html")
    assert path.read_text(encoding="utf-8") == render(result)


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


def test_a_tables_codes_sort_as_its_values():
    rows = pd.DataFrame(
        {
            "p": [0.5, 1e-300, None, 2e-10],
            "count": [1000, 9, 20, 9],
            "name": pd.Categorical(["b", "", "C", "a"], categories=["C", "b", "a", ""]),
            "empty": float("nan"),
        }
    )
    made = table("genes", "Genes", rows, {})
    assert [column["codes"] for column in made.columns] == [[2, 0, -1, 1], [2, 0, 1, 0], [1, -1, 2, 0]]
    assert [[text for text, _ in row] for row in made.first_page[:2]] == [["0.5", "1,000", "b"], ["1.0e-300", "9", ""]]

"""The report as a user meets it: opened from a file, in a browser."""

import csv
import dataclasses
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import genesift as gs
from made_results import AWKWARD, drivers_result, members_result

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,1000",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"session": {"restore_on_startup": 4, "startup_urls": ["about:blank"]}})
    # So that Back loads the page anew, as it does after a while.
    options.add_argument("--disable-features=BackForwardCache")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with pytest.MonkeyPatch.context() as patch:
        # Given the driver's path Selenium does not run its manager, which downloads and sends statistics.
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Chrome(options=options, service=webdriver.ChromeService(driver)) as session:
            yield session


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's report. Afterwards, the page must have logged nothing and asked for nothing."""
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})

    def open_report(result):
        path = result if isinstance(result, Path) else gs.write_report(result, tmp_path / "report.html")
        browser.get(path.as_uri())
        assert browser.execute_script("return document.querySelector('.view') !== null"), "not ready when loaded"
        return browser

    yield open_report
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert all(url.startswith("data:") or url.partition("#")[0].endswith("/report.html") for url in urls)


@pytest.fixture(scope="module")
def glioma(shared_data, tmp_path_factory):
    """A real cohort with subgroups, hotspots, pairs and groups, and its report."""
    cohort = gs.read_maf(shared_data / "tcga/LGG.maf.gz")
    subtypes = pd.read_csv(shared_data / "truth/tcga_subtypes.tsv", sep="\t").query("cohort == 'LGG'")
    cohort.obs["subtype"] = cohort.obs_names.str[:12].map(subtypes.set_index("patient")["subtype"])
    result = gs.mcgfinder(cohort, groups="subtype")
    return result, gs.write_report(result, tmp_path_factory.mktemp("glioma") / "report.html", name="Glioma")


@pytest.fixture(scope="module")
def pathways(tmp_path_factory):
    cells = gs.datasets.myoblasts()
    cells.X[:, 0] = 1
    result = gs.coca(cells, gs.datasets.myoblast_sets(), top=50)
    return result, gs.write_report(result, tmp_path_factory.mktemp("pathways") / "report.html"), cells.var_names


def until(page, condition):
    return WebDriverWait(page, 30, poll_frequency=0.02).until(lambda _: condition())


def find(page, selector):
    return until(page, lambda: page.find_element(By.CSS_SELECTOR, selector))


def view(page, name):
    """One of the page's tables, or by its title one in the open card."""
    if name.islower():
        return find(page, f"[data-view={name}]")
    return page.find_element(By.XPATH, f"//dialog//*[h3='{name}']")


def rows(table, place=".scroll"):
    script = "return [...arguments[0].querySelectorAll(arguments[1])].map(r => [...r.cells].map(c => c.textContent))"
    header, *cells = table.parent.execute_script(script, table, f"{place} tr")
    return pd.DataFrame(cells, columns=[name.rstrip("\xa0▲▼") for name in header])


def press(within, text):
    within.find_element(By.XPATH, f".//*[self::a or self::button or self::label][starts-with(., '{text}')]").click()


def search(table, text):
    """What the page remarks."""
    box = table.find_element(By.CSS_SELECTOR, "[type=search]")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(Keys.BACKSPACE, text)
    return table.find_element(By.CLASS_NAME, "remarks").text


def card(page, title):
    until(page, lambda: find(page, "#card-title").text == title)
    return find(page, "#card")


def saved(page, path):
    until(page, lambda: path.exists() and path.stat().st_size)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return pd.DataFrame(csv.DictReader(file))


def test_sorting_and_paging(visit):
    result = drivers_result()
    genes, table = result.genes, view(visit(result), "genes")
    assert list(rows(table))[:4] == ["Gene", "Rank", "Call", "q-value"]
    press(table, "Next")
    assert rows(table)["Gene"].tolist() == list(genes["gene"][15:30])
    assert "16–30 of 400" in table.text
    for ascending in (True, False):
        press(table, "Mutated samples")
        expected = genes.sort_values(["n_mutated", "rank"], ascending=[ascending, True])
        assert rows(table)["Gene"].tolist() == list(expected["gene"][:15])
    press(table, "All columns")
    for _ in range(2):
        press(table, "Hotspots, p")
        assert "" not in rows(table)["Hotspots, p"].tolist()


def test_search_finds_genes_by_any_name_and_says_why_one_is_absent(visit, glioma):
    result, path = glioma
    table = view(visit(path), "genes")
    search(table, "tp53")
    assert rows(table)["Gene"].tolist() == ["TP53"]
    assert "HER2 is another name of ERBB2" in search(table, "IDH1, HER2 MLL3")
    assert set(rows(table)["Gene"]) == {"IDH1", "ERBB2", "KMT2C"}
    dropped = result.left_out.query("input == 'mutations' and unit == 'genes'").iloc[-1]
    assert search(table, dropped["name"]) == f"{dropped['name']} was left out: {dropped['reason']}."
    assert "NOSUCH is unknown" in search(table, "NOSUCH")
    assert rows(table).empty

    table, samples = view(table.parent, "samples"), result.samples["sample"][[3, 40]].tolist()
    search(table, " ".join(samples))
    assert rows(table)["Sample"].tolist() == samples
    search(table, " ".join(samples[0].split("-")))
    assert rows(table)["Sample"].tolist() == samples[:1]


def test_a_gene_a_subgroup_and_a_patient_open_and_back_returns(visit, glioma):
    result, path = glioma
    page, genes = visit(path), result.genes.set_index("gene")
    assert find(page, "h1").text == "Glioma"
    press(find(page, "#findings"), "IDH1")
    text = card(page, "IDH1").text
    assert all(each in text for each in ("own evidence is enough", "oncogene", "Hotspots, p", "By group"))
    assert rows(view(page, "Hotspots"))["Hotspot"][0] == "R132"
    assert "R132" in find(page, "dialog svg").text

    press(view(page, "By subgroup"), "2")
    card(page, "Subgroup 2")
    members = result.samples.query("component == 2")["sample"]
    assert set(rows(view(page, "Drivers"))["Gene"]) == set(result.profiles.query("component == 2 and marks")["gene"])
    assert "IDH mutant" in rows(view(page, "Clinical make-up"))["Value"].tolist()
    assert f"of {len(members)}" in view(page, "Samples").text

    press(view(page, "Samples"), members.iloc[0])
    card(page, members.iloc[0])
    mutated = result.mutations["gene"][result.mutations["sample"] == members.iloc[0]]
    assert rows(view(page, "Mutations in the leading genes"))["Gene"].tolist() == mutated.tolist()
    page.back()
    card(page, "Subgroup 2")

    helped = genes.query("significant and q_alone >= 0.05").index[0]
    for gene, verdict in {helped: "rests on earlier knowledge", "TTN": "Not called"}.items():
        page.get(f"{path.as_uri()}#gene={gene}")
        assert verdict in card(page, gene).text
    press(find(page, "dialog"), "Close")
    assert rows(view(page, "pairs"))["Gene"][0] == result.pairs["gene"][0]
    assert rows(view(page, "groups"))["Gene"][0] == result.groups["gene"][0]


def test_any_set_opens_to_its_candidates_and_a_picture(visit, pathways):
    result, path, _ = pathways
    page, name = visit(path), result.genes.query("candidate")["gene_set"].iloc[-1]
    press(view(page, "sets"), name)
    assert "recovered with an AUC" in card(page, name).text
    own = result.genes[result.genes["gene_set"] == name]
    assert rows(view(page, "Genes"))["Gene"].tolist() == own["gene"][own["candidate"]].head(15).tolist()
    assert len(page.find_elements(By.CSS_SELECTOR, "dialog circle")) == len(own)


def test_search_tells_a_low_rank_from_a_gene_left_out_or_not_measured(visit, pathways):
    result, path, measured = pathways
    table, low = view(visit(path), "genes"), measured[1:].difference(result.genes["gene"])[0]
    assert search(table, low) == f"{low} is beyond the first 50 genes."
    assert f"{measured[0]} was left out: " in search(table, measured[0])
    assert search(table, "OR4F5") == "OR4F5 is not in the expression data."


def test_after_back_the_filters_and_the_rows_agree(visit, pathways):
    result, path, _ = pathways
    page, name = visit(path), result.ranked_sets["gene_set"].iloc[-1]
    Select(find(page, "#genes select")).select_by_visible_text(name)
    press(view(page, "genes"), "Next")
    before = rows(view(page, "genes"))
    page.get("about:blank")
    page.back()
    assert Select(find(page, "#genes select")).first_selected_option.text == name
    assert set(before["Gene set"]) == {name}
    pd.testing.assert_frame_equal(rows(view(page, "genes")), before)


def test_a_table_is_saved_whole_or_as_filtered_with_formulas_defused(visit, tmp_path):
    result = drivers_result(names=["=1+1", "@x", '-a,"b"', "肿瘤"])
    page = visit(dataclasses.replace(result, genes=result.genes.assign(expected=-1.5)))
    press(view(page, "genes"), "Save all")
    whole = saved(page, tmp_path / "cohort genes.csv")
    assert whole["Gene"].tolist() == ["'=1+1", "'@x", '\'-a,"b"', *result.genes["gene"][3:]]
    assert set(whole["Expected"]) == {"-1.5"}
    np.testing.assert_allclose(whole["p-value"].astype(float), result.genes["pvalue"], rtol=5e-4)
    press(view(page, "genes"), "Called only")
    press(view(page, "genes"), "Save these")
    assert len(saved(page, tmp_path / "cohort genes filtered.csv")) == len(result.drivers)


def test_print_has_every_driver_and_column_uncut(visit, glioma):
    result, path = glioma
    page = visit(path)
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", device(700, mobile=False))
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    find(page, ".printed table")
    blocks = [rows(each, "") for each in view(page, "genes").find_elements(By.CSS_SELECTOR, ".printed table")]
    assert all(block["Gene"].tolist() == result.drivers["gene"].tolist() for block in blocks)
    assert sum(block.shape[1] - 1 for block in blocks) == result.genes.dropna(axis=1, how="all").shape[1]
    cut = "return [...document.querySelectorAll('html, .printed td')].filter(e => e.scrollWidth > e.clientWidth).length"
    assert page.execute_script(cut) == 0


def device(width, mobile):
    return {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": mobile}


def test_on_a_phone_names_stay_in_view_and_figures_enlarge(visit, pathways):
    page = visit(pathways[1])
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", device(380, mobile=True))
    assert page.execute_script("return document.documentElement.scrollWidth") == 380
    page.execute_script("document.querySelector('#genes .scroll').scrollLeft = 1000")
    name = find(page, "#genes td")
    assert name.text == rows(view(page, "genes"))["Gene"][0]
    assert 0 <= name.rect["x"] < name.rect["x"] + name.rect["width"] < 200
    page.execute_script("document.querySelector('#genes figcaption a').click()")
    assert find(page, "dialog img").rect["width"] >= 1000


def test_the_overview_of_cohorts_leads_to_each(visit, small_maf, tmp_path):
    fewer = small_maf[small_maf["Hugo_Symbol"] != (private := gs.mcgfinder(small_maf).drivers["gene"][0])]
    results = gs.mcgfinder_cohorts({"肺 #1": small_maf, "a/b": fewer}, n_jobs=1)
    gs.write(results, tmp_path, n_jobs=1)
    page = visit(tmp_path / "report.html")
    assert f"Called only here: {private}" in find(page, "#findings").text
    press(find(page, "#findings"), results.genes["gene"][0])
    card(page, results.genes["gene"][0])
    assert rows(view(page, "In each cohort"))["Called"].tolist() == ["yes", "yes"]
    for name in results:
        visit(tmp_path / "report.html")
        press(view(page, "cohorts"), name)
        until(page, lambda name=name: page.title.startswith(name))


@pytest.mark.parametrize(("method", "table"), [("mcgfinder", "genes"), ("mcgfinder", "subgroups"), ("coca", "sets")])
def test_the_rows_of_a_result_of_version_1_open(visit, method, table):
    page = visit(gs.read_result(Path(__file__).parents[1] / "stored/version-1" / method))
    view(page, table).find_element(By.CSS_SELECTOR, "td a").click()
    assert len(rows(find(page, "dialog[open] .view"))) > 0
    assert not {"undefined", "null", "NaN"} & set(find(page, "dialog").text.split())


@pytest.mark.parametrize("make", [drivers_result, members_result])
def test_users_text_stays_text_and_every_figure_shows(visit, make):
    page = visit(make(names=[*AWKWARD, "<!--<script>", "肿瘤", "bell\x07"]))
    assert rows(view(page, "genes"))["Gene"][: len(AWKWARD)].tolist() == AWKWARD
    assert "<i>S1</i>" in find(page, "#input").text
    widths = page.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 3
    assert min(widths) > 0
    assert find(page, "figure [download]").get_attribute("href").startswith("data:image/svg+xml")
    for name in ("<b>x</b>", "a & b"):
        press(find(page, "#findings"), name)
        card(page, name)
        press(find(page, "dialog"), "Close")

"""The report as a user meets it: opened from a file, in a browser."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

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
    path = tmp_path / "report.html"
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)

    def open_report(result):
        gs.write_report(result, path)
        browser.get(path.as_uri())
        return browser

    yield open_report
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith("data:")} == {path.as_uri()}


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def column(page, name, table="genes"):
    script = "return [...document.querySelectorAll(arguments[0])].map(r => [...r.cells].map(c => c.textContent))"
    header, *rows = page.execute_script(script, f"#{table} tr")
    return [row[header.index(name)] for row in rows]


def sort_by(page, name):
    page.find_element(By.XPATH, f"//*[@id='genes']//th/button[.='{name}']").click()


def search(page, text, table="genes"):
    box = find(page, f"#{table} input")
    box.send_keys(Keys.BACKSPACE * len(box.get_property("value")), text)


def test_search_sort_and_paging(visit):
    result = drivers_result(names=["METTL3", "MET"])
    genes, page = result.genes, visit(result)
    assert column(page, "gene") == list(genes["gene"][:15])
    find(page, "#genes .next").click()
    assert column(page, "gene") == list(genes["gene"][15:30])
    assert find(page, "#genes output").text == "16–30 of 400"

    search(page, "met")
    assert column(page, "gene") == ["MET", "METTL3"]
    search(page, "gene399")
    assert column(page, "rank") == ["400"]
    search(page, "absent")
    assert find(page, "#genes output").text == "No row matches"
    search(page, "")

    for ascending in (True, False):
        sort_by(page, "n_mutated")
        expected = genes.sort_values(["n_mutated", "rank"], ascending=[ascending, True])
        assert column(page, "gene") == list(expected["gene"][:15])
    sort_by(page, "p_hotspot")
    assert column(page, "gene") == list(genes.sort_values("p_hotspot")["gene"][:15])
    sort_by(page, "p_hotspot")
    assert "" not in column(page, "p_hotspot")


def test_sets_are_searched_and_chosen(visit):
    result = members_result(n_sets=40)
    page, name = visit(result), result.sets["gene_set"][37]
    search(page, "37 process", table="sets")
    assert column(page, "gene_set", table="sets") == [name]
    Select(find(page, "#genes select")).select_by_visible_text(name)
    assert set(column(page, "gene_set")) == {name}
    assert find(page, "#genes output").text == "1–15 of 80"


@pytest.mark.parametrize("make", [drivers_result, members_result])
def test_users_text_stays_text_and_every_figure_shows(visit, make):
    page = visit(make(names=[*AWKWARD, "<!--<script>", "肿瘤", "bell\x07"]))
    assert column(page, "gene")[: len(AWKWARD)] == AWKWARD
    assert "<b>x</b>" in find(page, "#findings").text
    assert "<i>S1</i>" in find(page, "#input").text
    widths = page.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 3
    assert min(widths) > 0
    assert find(page, "figure a").get_attribute("href").startswith("data:image/svg+xml")

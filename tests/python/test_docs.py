"""The manual's code runs, and its links lead somewhere."""

import re
import runpy
import warnings
from pathlib import Path

import pytest

import genesift as gs

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if python_blocks(page)], ids=lambda page: page.name)
def test_python_blocks_run_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    with warnings.catch_warnings():
        warnings.simplefilter("error", gs.GenesiftWarning)
        for block in python_blocks(page):
            exec(compile(block, page.name, "exec"), names)
    assert names["gs"] is gs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    built = runpy.run_path(str(ROOT / "scripts/build_reference.py"))["reference"]()
    assert (ROOT / "docs/reference.md").read_text("utf-8") == built, "run scripts/build_reference.py"

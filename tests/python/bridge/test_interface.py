"""What R's package holds of the engine's declarations."""

import re
import runpy
from pathlib import Path

from genesift.bridge.services import options

ROOT = Path(__file__).resolve().parents[3]
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "build_r_interface.py"))
REMEDY = "Run: python scripts/build_r_interface.py"


def test_the_arguments_of_r_are_those_declared():
    assert (ROOT / "R" / "interface.R").read_text("utf-8") == SCRIPT["interface"](), REMEDY


def test_the_help_of_r_has_each_option_as_declared():
    def words(text):
        return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"\\(code|verb)|None|NULL", "", text)))

    for name in ("mcgfinder", "coca"):
        page = words((ROOT / "man" / f"{name}.Rd").read_text("utf-8"))
        assert [row.option for row in options(name).itertuples() if words(row.help) not in page] == [], REMEDY


def test_the_r_package_carries_the_data_notice():
    notice = ROOT / "python" / "genesift" / "genes" / "data" / "NOTICE.md"
    assert notice.read_text("utf-8") in (ROOT / "LICENSE").read_text("utf-8"), REMEDY

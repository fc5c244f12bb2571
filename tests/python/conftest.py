import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import genesift as gs

ROOT = Path(__file__).resolve().parents[2]
LIBRARY_PATH = os.environ.get("LD_LIBRARY_PATH", "")

# A shell starts background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def library_path_without_r(monkeypatch):
    """Once rpy2 has started R, a new process of a pyenv Python would load the system's libpython."""
    monkeypatch.setenv("LD_LIBRARY_PATH", LIBRARY_PATH)


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data and scorecards that lies beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the third-party data in ../shared")
    return folder


@pytest.fixture(scope="session")
def shared_data(shared):
    return shared / "data"


@pytest.fixture(scope="session")
def command():
    """Run `genesift` in a process of its own."""

    def run(*arguments, **options):
        words = [sys.executable, "-m", "genesift", *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def scorecard(shared):
    """Run a scorecard as it is, on this environment's `genesift`, and return the expression's table as a dict."""

    def run(name, expression):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        words = [
            sys.executable,
            "-B",
            "-c",
            f"from {name} import *; print(({expression}).to_json(double_precision=15))",
        ]
        done = subprocess.run(
            words, cwd=shared / "scorecards", env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def small_maf():
    """A simulated cohort of 60 tumours. Copy it before changing it."""
    return gs.evaluate.simulate_cohort(60, burden=40, frequency=(0.2, 0.4)).mutations


def pytest_itemcollected(item):
    if "shared" in item.fixturenames:
        item.add_marker("third_party_data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every tool and data set is present, so a skip hides a fault."""
    report = yield
    if report.skipped and os.environ.get("GENESIFT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped where skips are not allowed: {report.longrepr}"
    return report

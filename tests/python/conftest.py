import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[2]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every tool and data set is present, so a skip hides a fault."""
    report = yield
    if report.skipped and os.environ.get("GENESIFT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped where skips are not allowed: {report.longrepr}"
    return report

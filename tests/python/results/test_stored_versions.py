"""The folders under tests/python/stored stand for what users have saved: never write them again."""

import io
import json
from pathlib import Path

import anndata
import pandas as pd
import pytest

import genesift as gs
from genesift.results import FORMAT_VERSION
from genesift.results.swap import as_bytes
from genesift.results.tsv import tsv_writer

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("method", ["mcgfinder", "coca"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_result_of_every_version_opens_whole(version, method, tmp_path):
    folder = STORED / f"version-{version}" / method
    result = gs.read_result(folder / "result.h5ad")
    record = json.loads((folder / "run.json").read_text())
    assert result.run | {"files": record["files"]} == record
    assert record["format_version"] == version
    for table in folder.glob("*.tsv"):
        found = pd.read_csv(io.BytesIO(as_bytes(tsv_writer(result.tables()[table.stem]))), sep="\t")
        pd.testing.assert_frame_equal(found, pd.read_csv(table, sep="\t"))

    gs.write(result, tmp_path)
    assert "<figure" in (tmp_path / "report.html").read_text("utf-8")
    rewritten = gs.read_result(tmp_path).tables()
    stored = anndata.read_h5ad(folder / "result.h5ad").uns[method]
    for name, table in stored.items():
        if isinstance(table, pd.DataFrame):
            assert rewritten[name].shape == table.shape
            pd.testing.assert_frame_equal(rewritten[name], result.tables()[name])

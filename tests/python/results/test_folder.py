import dataclasses
import errno
import io
import json
import os
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest

import genesift as gs
from genesift.results.tsv import to_tsv

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def result(small_maf):
    return gs.mcgfinder(small_maf, preset="paper")


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_same(found, expected):
    assert type(found) is type(expected)
    assert found.run == expected.run
    for name, table in expected.tables().items():
        pd.testing.assert_frame_equal(found.tables()[name], table, check_dtype=False, check_categorical=False)


def test_a_folder_reads_back_whole(result, tmp_path):
    gs.write(result, tmp_path, report=False)
    assert_same(gs.read_result(tmp_path), result)
    genes = pd.read_csv(tmp_path / "genes.tsv", sep="\t", float_precision="round_trip")
    pd.testing.assert_frame_equal(genes, result.genes, check_exact=True)
    assert sorted(json.loads((tmp_path / "run.json").read_text())["files"]) == sorted(snapshot(tmp_path))
    assert gs.get.drivers(anndata.read_h5ad(tmp_path / "result.h5ad")).gene.tolist() == result.drivers.gene.tolist()


def test_any_clinical_column_survives(result, tmp_path):
    columns = {
        "G1/S": ["é", None, "NA"],
        "_index": [1.5, np.nan, 2],
        "empty": [None] * 3,
        "count": pd.array([1, None, 3], "Int64"),
        "stage": pd.Categorical(["II", "I", None], ["II", "I"], ordered=True),
    }
    clinical = result.clinical.join(pd.DataFrame(columns).iloc[np.arange(60) % 3].reset_index(drop=True))
    gs.write(dataclasses.replace(result, clinical=clinical), tmp_path, report=False)
    found = gs.read_result(tmp_path).clinical
    assert to_tsv(found) == to_tsv(clinical)
    assert found["stage"].cat.categories.tolist() == ["II", "I"]


def test_tl_stores_what_the_function_returns(small_maf, result, tmp_path):
    adata = gs.read_maf(small_maf)
    annotated = gs.tl.mcgfinder(adata, preset="paper", key_added="published", copy=True)
    assert "published" not in adata.uns
    annotated.write_h5ad(tmp_path / "cohort.h5ad")
    annotated = anndata.read_h5ad(tmp_path / "cohort.h5ad")
    pd.testing.assert_frame_equal(gs.get.drivers(annotated, significant_only=False), result.genes)
    assert set(annotated.var_names[annotated.var.published_significant]) == set(result.drivers.gene)
    assert annotated.obs.published_component.tolist() == result.samples.component.tolist()
    with pytest.raises(gs.InputError, match=r"gs\.tl\.coca"):
        gs.get.ranking(annotated)


def test_a_set_name_with_a_slash_survives_h5ad(tmp_path):
    adata = gs.datasets.myoblasts()
    gs.tl.coca(adata, {"G1/S": gs.datasets.muscle_genes()}, top=20)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    stored = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert len(gs.get.ranking(stored, "G1/S")) == 20
    assert_same(gs.get.result(stored), gs.get.result(adata))
    weights = gs.get.result(stored).samples.set_index("sample").weight
    np.testing.assert_array_equal(stored.obsm["coca"][:, 0], weights[stored.obs_names])


@pytest.mark.parametrize("method", ["mcgfinder", "coca"])
def test_a_result_of_version_1_opens_whole(method, tmp_path):
    """The stored folders stand for what users have saved: never write them again."""
    folder = STORED / "version-1" / method
    result = gs.read_result(folder / "result.h5ad")
    record = json.loads((folder / "run.json").read_text())
    assert result.run | {"files": record["files"]} == record
    for table in folder.glob("*.tsv"):
        found = pd.read_csv(io.BytesIO(to_tsv(result.tables()[table.stem])), sep="\t")
        pd.testing.assert_frame_equal(found, pd.read_csv(table, sep="\t"))
    stored = anndata.read_h5ad(folder / "result.h5ad").uns[method]
    assert all(len(table) == len(stored.get(name, ())) for name, table in result.tables().items())
    assert "<figure" in gs.write_report(result, tmp_path / "report.html").read_text("utf-8")


def test_a_newer_format_is_refused_by_name(small_maf):
    adata = gs.tl.mcgfinder(gs.read_maf(small_maf), preset="paper", copy=True)
    adata.uns["mcgfinder"]["format_version"] = 99
    with pytest.raises(gs.InputError, match="Upgrade genesift"):
        gs.get.drivers(adata)


def test_formulas_stay_text():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-2+3", " +1", "a\t=b", "HLA-A", "NA"], "score": -1.5})
    cells = [line.rsplit("\t", 1)[0] for line in to_tsv(table).decode().splitlines()]
    assert cells == ["'=name", "'=1+1", "'@x", "'-2+3", "' +1", '"a\t=b"', "HLA-A", "NA"]


def test_a_rerun_replaces_the_result_and_nothing_else(result, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    gs.write(result, tmp_path)
    gs.write(dataclasses.replace(result, genes=result.genes.head(3)), tmp_path, report=False)
    assert len(gs.read_result(tmp_path).genes) == 3
    assert not (tmp_path / "report.html").exists()
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["samples.tsv", "run.json", "report.html"])
def test_a_strangers_file_is_never_overwritten(result, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(gs.OutputError, match="not part of an earlier result"):
        gs.write(result, tmp_path, report=False)
    assert snapshot(tmp_path) == {name: b"mine"}


def test_an_input_is_never_overwritten(small_maf, result, tmp_path):
    gs.write(result, tmp_path, report=False)
    again = gs.mcgfinder(small_maf, preset="paper", clinical=tmp_path / "samples.tsv")
    with pytest.raises(gs.OutputError, match="is an input"):
        gs.write(again, tmp_path, report=False)


def test_the_other_methods_result_is_never_overwritten(result, tmp_path):
    gs.write(result, tmp_path, report=False)
    with pytest.raises(gs.OutputError, match="holds a mcgfinder result"):
        gs.write(gs.coca(gs.datasets.myoblasts(), gs.datasets.muscle_genes()), tmp_path, report=False)


def fail_once(function, at_call, error):
    calls = iter(range(10**6))

    def failing(*arguments):
        if next(calls) == at_call:
            raise error
        return function(*arguments)

    return failing


@pytest.mark.parametrize("at_call", [0, 3, 6, 11])
def test_an_interrupt_leaves_the_earlier_result(result, tmp_path, monkeypatch, at_call):
    gs.write(result, tmp_path, report=False)
    before = snapshot(tmp_path)
    monkeypatch.setattr(Path, "replace", fail_once(Path.replace, at_call, KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        gs.write(dataclasses.replace(result, genes=result.genes.head(3)), tmp_path, report=False)
    assert snapshot(tmp_path) == before


def test_a_full_disk_leaves_nothing(result, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", fail_once(os.fsync, 2, OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(gs.OutputError, match="No space left"):
        gs.write(result, tmp_path / "new" / "out", report=False)
    assert snapshot(tmp_path) == {}

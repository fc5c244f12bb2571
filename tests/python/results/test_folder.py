import dataclasses
import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor

import anndata
import numpy as np
import pandas as pd
import pytest

import genesift as gs
from genesift.results.swap import as_bytes
from genesift.results.tsv import tsv_writer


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
    assert as_bytes(tsv_writer(found)) == as_bytes(tsv_writer(clinical))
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


def test_a_newer_format_is_refused_by_name(small_maf):
    adata = gs.tl.mcgfinder(gs.read_maf(small_maf), preset="paper", copy=True)
    adata.uns["mcgfinder"]["format_version"] = 99
    with pytest.raises(gs.InputError, match="Upgrade genesift"):
        gs.get.drivers(adata)


def test_formulas_stay_text():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-2+3", " +1", "a\t=b", "HLA-A", "NA"], "score": -1.5})
    cells = [line.rsplit("\t", 1)[0] for line in as_bytes(tsv_writer(table)).decode().splitlines()]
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


def test_a_full_disk_leaves_nothing(result, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", fail_once(os.fsync, 2, OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(gs.OutputError, match="No space left"):
        gs.write(result, tmp_path / "new" / "out", report=False)
    assert snapshot(tmp_path) == {}


def test_a_second_run_is_refused_while_the_first_works(command, result, small_maf, tmp_path):
    """The first run waits for its input, which comes through a named pipe."""
    os.mkfifo(tmp_path / "slow.maf")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(command, "mcgfinder", "slow.maf", "-o", "out", "--no-report", cwd=tmp_path, timeout=120)
        with (tmp_path / "slow.maf").open("w") as pipe:
            with pytest.raises(gs.OutputError, match="Another run is writing"):
                gs.write(result, tmp_path / "out", report=False)
            small_maf.to_csv(pipe, sep="\t", index=False)
    assert first.result().returncode == 0, first.result().stderr
    assert gs.read_result(tmp_path / "out").run["preset"] == "default"
    gs.write(result, tmp_path / "out", report=False)


def test_cohorts_get_valid_folders_of_their_own(result, tmp_path):
    names = ["../up", "G1/S", "乳腺癌", "癌" * 200, "癌" * 201, "luad", "LUAD", "Con", "x ", "", "run.json", "a\0"]
    gs.write(dict.fromkeys(names, result), tmp_path / "out", report=False, n_jobs=1)
    folders = [path.name for path in (tmp_path / "out").iterdir() if path.is_dir()]
    assert len({name.casefold() for name in folders}) == len(names)
    assert {"%2E%2E%2Fup", "G1%2FS", "乳腺癌"} < set(folders)
    assert not {"Con", "x "} & set(folders)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert list(gs.read_result(tmp_path / "out")) == names


def test_a_cohort_that_cannot_be_written_does_not_cost_the_others(result, tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(gs.OutputError, match=r"Only b could be written.\na: .* is a file"):
        gs.write({"a": result, "b": result}, tmp_path, report=False, n_jobs=1)
    found = gs.read_result(tmp_path)
    assert (list(found), list(found.failed)) == (["b"], ["a"])

import os
import pickle
import tempfile

import pandas as pd
import pytest

import genesift as gs


@pytest.fixture(scope="module")
def cohorts():
    tables = {name: gs.evaluate.simulate_cohort(40, burden=30, rng=seed).mutations for seed, name in enumerate("ab")}
    return {
        name: table.assign(Tumor_Sample_Barcode=name + table.Tumor_Sample_Barcode.astype(str), study=name)
        for name, table in tables.items()
    }


@pytest.fixture(scope="module")
def alone(cohorts):
    return {name: gs.mcgfinder(table) for name, table in cohorts.items()}


def assert_as_alone(results, alone):
    assert list(results) == list(alone)
    for name, result in results.items():
        for table in ("genes", "samples", "components"):
            pd.testing.assert_frame_equal(getattr(result, table), getattr(alone[name], table), check_exact=True)


def test_files_in_parallel_give_the_serial_results(cohorts, alone, tmp_path):
    for name, table in cohorts.items():
        table.to_csv(tmp_path / f"{name}.maf.gz", sep="\t", index=False)
    assert_as_alone(gs.mcgfinder_cohorts(sorted(tmp_path.iterdir()), n_jobs=2), alone)


def test_a_column_splits_one_table_and_small_groups_are_named(cohorts, alone):
    stray = cohorts["a"].head(3).assign(Tumor_Sample_Barcode="stray", study="tiny")
    with pytest.warns(gs.GenesiftWarning, match=r"tiny was not analysed: .*at least 10"):
        results = gs.mcgfinder_cohorts(pd.concat([*cohorts.values(), stray]), by="study", n_jobs=1)
    assert_as_alone(results, alone)
    rows = results["a"].account.query("input == 'mutations' and unit == 'rows'")["count"]
    assert rows.sum() == sum(map(len, cohorts.values())) + 3
    assert (rows >= 0).all()


def test_an_open_dask_client_runs_the_cohorts(cohorts, alone):
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(**local) as client, distributed.get_task_stream(client) as stream:
        results = gs.mcgfinder_cohorts(cohorts)
    assert stream.data
    assert_as_alone(results, alone)


def test_an_error_names_its_cohort(cohorts):
    with pytest.raises(gs.InputError, match=r"^few: .*at least 10"):
        gs.mcgfinder_cohorts({"few": cohorts["a"].head(3)})


def test_many_cohorts_are_one_result_and_still_a_dict(cohorts, alone, tmp_path):
    with pytest.warns(gs.GenesiftWarning, match="gone was not analysed"):
        results = gs.mcgfinder_cohorts({"gone": tmp_path / "gone.maf", **cohorts}, n_jobs=1)
    assert isinstance(results, dict)
    assert_as_alone(results, alone)
    assert results.cohorts["cohort"].tolist() == ["a", "b", "gone"]
    assert "gone.maf" in results.cohorts["error"][2]
    assert results.drivers["cohort"].tolist() == [name for name in alone for _ in alone[name].drivers["gene"]]
    assert "in 2 cohorts" in repr(results)
    gs.write(results, tmp_path, report=False, n_jobs=1)
    for copy in (gs.read_result(tmp_path), pickle.loads(pickle.dumps(results))):
        assert repr(copy) == repr(results)
        assert copy.failed == results.failed
        pd.testing.assert_frame_equal(copy.genes, results.genes)


def test_the_command_writes_the_cohorts_that_it_can_and_says_which(command, cohorts, tmp_path):
    cohorts["a"].to_csv(tmp_path / "good.maf", sep="\t", index=False)
    cohorts["b"].head(3).to_csv(tmp_path / "small.maf", sep="\t", index=False)
    done = command("mcgfinder", "small.maf", "good.maf", "--per-file", "--n-jobs", 1, "-o", "out", cwd=tmp_path)
    assert done.returncode == 3, done.stderr
    assert "Written: good\nNot written: small: mCGfinder needs at least 10 samples" in done.stderr
    assert [path.name for path in (tmp_path / "out").iterdir() if path.is_dir()] == ["good"]
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.parametrize("temporary", ["short", "long" * 40])
def test_the_commands_workers_write_what_it_would_itself(command, cohorts, tmp_path, temporary):
    pd.concat(cohorts.values()).to_csv(tmp_path / "all.maf", sep="\t", index=False)
    with tempfile.TemporaryDirectory(suffix=temporary) as folder:
        for n_jobs in (1, 2):
            words = ["all.maf", "--by", "study", "--n-jobs", n_jobs, "-o", n_jobs]
            done = command("mcgfinder", *words, cwd=tmp_path, env=os.environ | {"TMPDIR": folder}, timeout=200)
            assert done.returncode == 0, done.stderr
            assert "Warning" not in done.stderr
    for name in ("genes.tsv", "groups.tsv", "report.html", "a/genes.tsv", "b/samples.tsv", "b/report.html"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes(), name

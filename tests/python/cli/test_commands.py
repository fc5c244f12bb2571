import gzip
import inspect
import os
import signal
import subprocess
import sys
from functools import partial

import pandas as pd
import pytest

import genesift as gs
from genesift.cli import genesift


@pytest.fixture(scope="module")
def maf_text(small_maf):
    return small_maf.to_csv(sep="\t", index=False)


def test_help_loads_no_numerical_library():
    code = "import sys, genesift.cli; print({'numpy', 'pandas', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", ["mcgfinder", "coca"])
def test_every_python_option_is_a_flag(name):
    keywords = set(inspect.signature(getattr(gs, name)).parameters)
    assert keywords <= {parameter.name for parameter in genesift.commands[name].params}


def test_mcgfinder_gives_pythons_numbers(command, small_maf, maf_text, tmp_path):
    (tmp_path / "cohort.maf").write_text(maf_text)
    done = command("mcgfinder", "cohort.maf", "-o", "out", "--no-report", "--q-threshold", 0.2, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    expected = gs.mcgfinder(small_maf, q_threshold=0.2)
    pd.testing.assert_frame_equal(gs.read_result(tmp_path / "out").genes, expected.genes)
    assert expected.genes.gene[0] in done.stdout
    assert "rows used" in done.stderr


def test_coca_takes_a_gene_list(command, tmp_path):
    cells, known = gs.datasets.myoblasts(), gs.datasets.muscle_genes()
    cells.write_h5ad(tmp_path / "cells.h5ad")
    (tmp_path / "muscle.txt").write_text("\n".join(known))
    done = command(
        "coca",
        "cells.h5ad",
        "--genes",
        "muscle.txt",
        "--top",
        30,
        "--seed",
        3,
        "-o",
        "out",
        "--no-report",
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    genes = pd.read_csv(tmp_path / "out/genes.tsv", sep="\t")
    assert genes.gene.tolist() == gs.coca(cells, known, top=30, rng=3).genes.gene.tolist()
    assert set(genes.gene_set) == {"muscle"}


def test_demo_finds_the_planted_drivers_and_writes_both_reports(command, tmp_path):
    done = command("demo", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    result = gs.read_result(tmp_path / "mcgfinder")
    planted = result.drivers.gene.isin(gs.evaluate.simulate_cohort().drivers.gene)
    assert planted.sum() >= 15
    assert planted.mean() > 0.85
    reports = {name: (tmp_path / name / "report.html").read_text("utf-8") for name in ("mcgfinder", "coca")}
    assert "simulated" in reports["mcgfinder"]
    assert "simulated" in done.stderr
    assert all(page.count("<figure") >= 3 for page in reports.values())


def matrix_with(cell):
    rows = [["gene", *(f"s{i}" for i in range(12))], ["TP53", cell, *"1" * 11], ["KRAS", *"01" * 6]]
    return "".join("\t".join(row) + "\n" for row in rows).encode()


BAD_INPUT = {
    "missing column": (lambda maf: maf.replace("Tumor_Sample_Barcode", "Other").encode(), "Tumor_Sample_Barcode"),
    "nine samples": (lambda maf: "".join(maf.splitlines(True)[:10]).encode(), "at least 10 samples"),
    "empty": (lambda maf: b"", "empty"),
    "cut off": (lambda maf: gzip.compress(maf.encode())[:5000], "cut"),
    "negative": (lambda maf: matrix_with("-1"), "negative"),
    "missing value": (lambda maf: matrix_with("NA"), "missing"),
    "no gene in the network": (lambda maf: matrix_with("1"), "--network"),
}


@pytest.mark.parametrize("case", BAD_INPUT)
def test_bad_input_gets_one_message_and_no_results(command, maf_text, tmp_path, case):
    make, cause = BAD_INPUT[case]
    (tmp_path / "input").write_bytes(make(maf_text))
    (tmp_path / "edges.tsv").write_text("EGFR\tBRAF\n")
    done = command("mcgfinder", "input", "--preset", "paper", "--network", "edges.tsv", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1
    (message,) = done.stderr.splitlines()
    assert message.startswith("Error: ")
    assert cause in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_run_and_leaves_nothing(tmp_path, stop):
    """The run waits for its input, which comes through a named pipe."""
    os.mkfifo(tmp_path / "slow.maf")
    words = [sys.executable, "-m", "genesift", "mcgfinder", "slow.maf", "-o", "out"]
    not_ignored = partial(signal.signal, stop, signal.SIG_DFL)
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=not_ignored) as run:
        with (tmp_path / "slow.maf").open("w"):
            run.send_signal(stop)
        assert b"Interrupted" in run.stderr.read()
    assert run.returncode == 130
    assert not (tmp_path / "out").exists()

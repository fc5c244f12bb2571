import io
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from genesift import OutputError, evaluate
from genesift.cli import genesift


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    simulation = evaluate.two_conditions(10)
    expression = simulation.expression.iloc[:200]
    expression.to_csv(folder / "expression.tsv", sep="\t")
    simulation.conditions.rename_axis("sample").to_csv(folder / "conditions.csv")
    pd.DataFrame({"sample": expression.columns, "time": range(40)}).to_csv(folder / "times.csv", index=False)
    (folder / "known.txt").write_text("\n".join(expression.index[:20]))
    (folder / "sets.gmt").write_text("\t".join(["first", "na", *expression.index[:20]]))
    for name, column in {"one": 0, "two": 1}.items():
        expression.iloc[:, column].to_csv(folder / f"{name}.rnk", sep="\t", header=False)
    evaluate.simulate_cohort(20, burden=20).mutations.to_csv(folder / "cohort.maf", sep="\t", index=False)
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda line: CliRunner().invoke(genesift, ["evaluate", *line.split()], catch_exceptions=False)


BOTH = {"one": "one.rnk", "two": "two.rnk"}
COMMANDS = {
    "fisher one.rnk two.rnk --known known.txt --top 50": ((BOTH, "known.txt"), {"top": 50}),
    "cutoff-curve one.rnk --known known.txt --step 50": (("one.rnk", "known.txt"), {"step": 50}),
    "precision-recall one.rnk --known known.txt": (("one.rnk", "known.txt"), {}),
    "roc one.rnk --known known.txt --ascending": (("one.rnk", "known.txt"), {"ascending": True}),
    "areas one.rnk two.rnk --known known.txt": ((BOTH, "known.txt"), {}),
    "overlap one.rnk two.rnk --top 50": ((BOTH,), {"top": 50}),
    "shared-genes one.rnk two.rnk --top 50": ((BOTH,), {"top": 50}),
    "over-representation one.rnk --gene-sets sets.gmt --top 50": (("one.rnk", "sets.gmt"), {"top": 50}),
    "gsea one.rnk --gene-sets sets.gmt --seed 3": (("one.rnk", "sets.gmt"), {"rng": 3}),
    "mutation-frequency cohort.maf": (("cohort.maf",), {}),
    "heat-diffusion cohort.maf --restart 0.6": (("cohort.maf",), {"restart": 0.6}),
    "kernel-diffusion cohort.maf": (("cohort.maf",), {}),
    "variance expression.tsv": (("expression.tsv",), {}),
    "pca-correlation expression.tsv --gene-sets sets.gmt": (("expression.tsv", "sets.gmt"), {}),
    "fold-change expression.tsv --conditions conditions.csv": (("expression.tsv", "conditions.csv"), {}),
    "sam expression.tsv --conditions conditions.csv": (("expression.tsv", "conditions.csv"), {}),
    "time-course expression.tsv --times times.csv": (("expression.tsv", "times.csv"), {}),
}


@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_prints_its_functions_table(run, line):
    printed = pd.read_csv(io.StringIO(run(line).stdout), sep="\t", keep_default_na=False)
    arguments, options = COMMANDS[line]
    expected = getattr(evaluate, line.split()[0].replace("-", "_"))(*arguments, **options)
    pd.testing.assert_frame_equal(printed, expected, check_dtype=False)


def test_a_rivals_file_is_a_ranking(run):
    assert run("variance expression.tsv -o variance.tsv").stdout == ""
    expected = evaluate.areas(evaluate.variance("expression.tsv"), "known.txt")
    printed = pd.read_csv(io.StringIO(run("areas variance.tsv --known known.txt").stdout), sep="\t")
    pd.testing.assert_frame_equal(printed, expected.assign(ranking="variance"), check_dtype=False)


def test_a_pipe_that_closes_early_is_no_crash(folder):
    words = [sys.executable, "-m", "genesift", "evaluate", "variance", folder / "expression.tsv"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        messages = process.stderr.read()
    assert "200 of 200 genes used" in messages
    assert "Traceback" not in messages


def test_an_input_is_never_overwritten(run, folder):
    before = (folder / "known.txt").read_text()
    with pytest.raises(OutputError, match="is an input"):
        run("areas one.rnk --known known.txt -o ./known.txt")
    assert (folder / "known.txt").read_text() == before

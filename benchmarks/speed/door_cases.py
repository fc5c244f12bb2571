"""What each interface adds: start-up, and R against Python on small and large inputs."""

import subprocess
import sys
from collections.abc import Iterator

from inputs import BRCA, COLORECTAL, DATA, REACTOME, Inputs
from measure import Job, Row, Timer

UVM = DATA / "tcga/UVM.maf.gz"
YEAST, PHASES = DATA / "yeast/spellman_expression.tsv.gz", DATA / "yeast/spellman_phases.gmt"


def start_up(_: Inputs, timer: Timer) -> Iterator[Row]:
    ours = timer.alone(Job([sys.executable, "-m", "genesift", "--help"]))
    yield Row("`genesift --help`", ours)
    yield Row("Default on UVM, 80 tumours: command", timer.alone(timer.genesift("mcgfinder", UVM)))
    yield Row("COCA on yeast, 5 sets: command", timer.alone(timer.genesift("coca", YEAST, "--gene-sets", PHASES)))


def from_r(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    attach = f'library(genesift, lib.loc = "{inputs.r_library()}")'
    ours = timer.alone(timer.r("NULL", f'{attach}; stopifnot(!isNamespaceLoaded("reticulate"))'))
    yield Row("`library(genesift)`", ours)

    version = ["Rscript", "-e", 'cat(format(packageVersion("reticulate")))']
    ways = {
        f"reticulate {subprocess.check_output(version, text=True)}": attach,
        "worker": f'{attach}; options(genesift.python = "{sys.executable}")',
    }
    calls = {
        "mCGfinder on BRCA": (BRCA, "mcgfinder(table)"),
        "mCGfinder on UVM": (UVM, "mcgfinder(table)"),
        "COCA, Reactome": (COLORECTAL, f'coca(table, "{REACTOME}")'),
        "COCA on yeast": (YEAST, f'coca(table, "{PHASES}")'),
    }
    for work, (path, call) in calls.items():
        # The first call pays for start-up, so the second is timed.
        is_matrix = call.startswith("coca")
        read = f"pandas.read_csv('{path}', sep='\\t', index_col={0 if is_matrix else None})"
        job = timer.python(f"import pandas; table = {read}; gs.{call}", f"gs.{call}")
        read = f'as.matrix(read.delim("{path}", row.names = 1))' if is_matrix else f'read.delim("{path}")'
        jobs = [timer.r(f"{prepare}; table <- {read}; first <- {call}", call) for prepare in ways.values()]
        python, *in_r = timer.in_turn(job, *jobs)
        for way, ours in zip(ways, in_r, strict=True):
            yield Row(f"R, {way}: {work}", ours, "Python", python)


CASES = [start_up, from_r]

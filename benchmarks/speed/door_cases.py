"""What each interface adds: start-up, and R against Python on small and large inputs."""

import sys
from collections.abc import Iterator

from inputs import BRCA, COLORECTAL, DATA, REACTOME, Inputs
from measure import Row, Timer

UVM = DATA / "tcga/UVM.maf.gz"
YEAST, PHASES = DATA / "yeast/spellman_expression.tsv.gz", DATA / "yeast/spellman_phases.gmt"


def start_up(_: Inputs, timer: Timer) -> Iterator[Row]:
    ours = timer.process(sys.executable, "-m", "genesift", "--help")
    yield Row("`genesift --help`", ours, "0.3 s", ours.seconds <= 0.3)
    yield Row("Default on MC3 UVM, 80 tumours: command", timer.genesift("mcgfinder", UVM))
    yield Row("COCA on yeast, 5 sets: command", timer.genesift("coca", YEAST, "--gene-sets", PHASES))


def from_r(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    attach = f'library(genesift, lib.loc = "{inputs.r_library()}")'
    ours = timer.r("NULL", f'{attach}; stopifnot(!isNamespaceLoaded("reticulate"))')
    yield Row("`library(genesift)`", ours, "no Python started")

    calls = {
        "mCGfinder on MC3 BRCA": (BRCA, "mcgfinder(table)", 1.3),
        "mCGfinder on MC3 UVM": (UVM, "mcgfinder(table)", None),
        "COCA, all of Reactome": (COLORECTAL, f'coca(table, "{REACTOME}")', None),
        "COCA on yeast": (YEAST, f'coca(table, "{PHASES}")', None),
    }
    for work, (path, call, limit) in calls.items():
        # The first call pays for start-up, so the second is timed.
        is_matrix = call.startswith("coca")
        read = f'as.matrix(read.delim("{path}", row.names = 1))' if is_matrix else f'read.delim("{path}")'
        ours = timer.r(f"{attach}; table <- {read}; first <- {call}", call)
        read = f"pandas.read_csv('{path}', sep='\\t', index_col={0 if is_matrix else None})"
        python = timer.python(f"import pandas; table = {read}; gs.{call}", f"gs.{call}")
        met = not limit or ours.seconds <= limit * python.seconds
        yield Row(f"From R, in memory: {work}", ours, f"ratio {limit}" if limit else "", met, "From Python", python)


CASES = [start_up, from_r]

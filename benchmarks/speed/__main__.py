"""Time genesift and its peers in one run, and print the table of docs/speed.md.

    python benchmarks/speed [CASE ...] [--work DIR] [--repeats N]

Needs ../shared/data, GNU time, and R with data.table, WGCNA and reticulate. Generated inputs (2 GB) stay in DIR.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import coca_cases
import door_cases
import mcgfinder_cases
from inputs import Inputs
from measure import HEADER, Timer

CASES = {case.__name__: case for module in (mcgfinder_cases, coca_cases, door_cases) for case in module.CASES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; all by default")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "genesift-speed"))
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of this many runs counts")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - CASES.keys():
        parser.error(f"no such case: {', '.join(unknown)}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    inputs, timer = Inputs(arguments.work.resolve()), Timer(arguments.work.resolve(), arguments.repeats)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n\n{HEADER}")
    for name in arguments.cases or CASES:
        for row in CASES[name](inputs, timer):
            print(row, flush=True)


main()

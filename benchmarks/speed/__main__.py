"""Time genesift and its peers in one run, and print the table of docs/speed.md.

    python benchmarks/speed [CASE ...] [--work DIR] [--repeats N]

Needs ../shared/data, GNU time, and R with data.table, WGCNA and reticulate. Generated inputs (3 GB) stay in DIR.
"""

import os
import platform

import coca_cases
import door_cases
import mcgfinder_cases
from measure import HEADER, from_command_line

CASES = {case.__name__: case for module in (mcgfinder_cases, coca_cases, door_cases) for case in module.CASES}


def main() -> None:
    chosen, inputs, timer = from_command_line(__doc__, CASES)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n\n{HEADER}")
    for name in chosen:
        for row in CASES[name](inputs, timer):
            print(row, flush=True)


main()

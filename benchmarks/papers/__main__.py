"""Redo the papers' experiments, and print the tables of docs/papers.md."""

import argparse
import re
from pathlib import Path

import pandas as pd

from . import colorectal, drivers, simulations, stem_cells, yeast

PARTS = ("drivers", "simulations", "yeast", "stem-cells", "colorectal")


def markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        return "" if pd.isna(value) else f"{value:.2f}" if isinstance(value, float) else str(value)

    header, *rows = (f"| {' | '.join(map(cell, row))} |\n" for row in [table.columns, *table.itertuples(index=False)])
    return header + "|---" * table.shape[1] + "|\n" + "".join(rows)


def with_table(page: str, name: str, table: str) -> str:
    """The page, with a new table after the comment that names it."""
    marker = f"<!-- table: {name} -->\n"
    updated, count = re.subn(re.escape(marker) + r"(\n(\|.*\n)+)?", lambda _: f"{marker}\n{table}", page)
    if count != 1:
        raise SystemExit(f"The page must hold {marker.strip()} once.")
    return updated


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[3] / "shared" / "data")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="also put the tables into this page")
    parser.add_argument("--repeats", type=int, default=10, help="simulations, or draws of known genes, to average")
    parser.add_argument("--gse2972", type=Path, help="the stem-cell study's expression, in place of the stand-in")
    parser.add_argument("--gse2972-hours", type=Path, help="a table of sample and hours, for the samples to use")
    parser.add_argument("--gse2972-probes", type=Path, help="a table of probe and gene symbol, if the rows are probes")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}; choose from {', '.join(PARTS)}")
    if bool(arguments.gse2972) != bool(arguments.gse2972_hours):
        parser.error("--gse2972 and --gse2972-hours go together")
    if arguments.gse2972 and arguments.update:
        parser.error("the page describes the stand-in, so --update does not go with --gse2972")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    data, repeats = arguments.data, arguments.repeats

    def stem_cell_study() -> stem_cells.Study:
        if arguments.gse2972:
            return stem_cells.gse2972(arguments.gse2972, arguments.gse2972_hours, arguments.gse2972_probes)
        return stem_cells.stand_in(data)

    parts = {
        "drivers": lambda: drivers.tables(data),
        "simulations": lambda: simulations.tables(repeats),
        "yeast": lambda: yeast.tables(data, repeats),
        "stem-cells": lambda: stem_cells.tables(stem_cell_study(), data / "genesets/kegg_mouse_2024.gmt", repeats),
        "colorectal": lambda: colorectal.tables(data),
    }
    for part in arguments.parts or PARTS:
        for name, table in parts[part]().items():
            print(f"<!-- table: {name} -->\n\n{markdown(table)}", flush=True)
            if arguments.update:
                page = with_table(arguments.update.read_text(encoding="utf-8"), name, markdown(table))
                arguments.update.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()

"""What a report says of its input. It is made to be passed on, so it names files, never their folders."""

import re
from pathlib import PureWindowsPath

import pandas as pd

from genesift.results import Result
from genesift.results.clinical import annotation, annotation_column, is_grouping

from ._content import Section, View, listing
from ._table import Table

_EXTENSIONS = re.compile(r"(\.[A-Za-z]\w{0,4}){1,2}$")
# Data in memory, and pipes.
_NAMELESS = re.compile(r"<\w+>|\d*|stdin")
_MOST_NAMED_FILES = 3
# Nearly every name can be left out of a large input, and the findings need the room.
_MOST_LEFT_OUT_CELLS = 250_000

SECTION = Section(
    "input",
    "Input",
    [
        View("account", ["input", "unit", "outcome", "count", "examples"]),
        View("left_out", ["name", "input", "unit", "reason", "count"], "What was left out", menu="reason"),
    ],
)


def input_tables(result: Result) -> dict[str, Table]:
    """Rows of mutations are counted by their cause. Gene by gene they would be longer than the findings."""
    keys = ["input", "unit", "reason", "name"]
    left_out = result.left_out.groupby(keys, observed=True, sort=False)["count"].sum(min_count=1).reset_index()
    return {
        "account": Table(result.account, result.meanings("account")),
        "left_out": Table(left_out, result.meanings("left_out"), file="left_out.tsv", most_cells=_MOST_LEFT_OUT_CELLS),
        "absent": Table(_absent_genes(result), {}),
    }


def shown_annotation(result: Result, samples: pd.Series) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """Columns of groups, under keys of their own, and their headings. Names and numbers could identify a patient."""
    known = annotation(result.clinical, samples)
    columns = {str(name): annotation_column(known, name, "clinical") for name in known}
    kept = {name: values for name, values in columns.items() if is_grouping(values)}
    return {f"clinical {name}": values.array for name, values in kept.items()}, {f"clinical {n}": n for n in kept}


def data_name(result: Result) -> str:
    """The cohort's or data set's name: its own, or its file's. Blank if it has none."""
    if "cohort" in result.run:
        return result.run["cohort"]
    inputs = result.run["inputs"]
    given = inputs.get("expression") or inputs.get("mutations") or ""
    names = [_EXTENSIONS.sub("", PureWindowsPath(each).name) for each in ([given] if isinstance(given, str) else given)]
    names = [name for name in names if not _NAMELESS.fullmatch(name)]
    return listing(names) if len(names) <= _MOST_NAMED_FILES else f"{names[0]} and {len(names) - 1} more files"


def settings(result: Result) -> dict[str, str]:
    """The inputs and parameters, as text. Columns and sets, such as G1/S, are no paths."""
    names = {*map(str, result.clinical), *getattr(result, "sets", {}).get("gene_set", ())}

    def text(value: object) -> str:
        if isinstance(value, list):
            return ", ".join(map(text, value))
        if isinstance(value, str) and value not in names:
            return PureWindowsPath(value).name
        return "not set" if value is None else str(value)

    return {name: text(value) for name, value in (result.run["inputs"] | result.run["parameters"]).items()}


def without_folders(message: str) -> str:
    """An error's text. Folders may have spaces in their names, so all goes that lies between two slashes."""
    return re.sub(r"\S*[/\\](.*[/\\])?", "", message)


def _absent_genes(result: Result) -> pd.DataFrame:
    """Why genes of the data were not analysed. A reason for the whole gene comes before those for its mutations."""
    rows = result.left_out[result.left_out["input"].isin(["mutations", "expression"])]
    genes, mutated = rows[rows["unit"] == "genes"], rows[rows["gene"] != ""]
    mutated = mutated[~mutated["gene"].isin(result.genes["gene"].unique())]
    names = [*genes["name"], *mutated["gene"]]
    return pd.DataFrame({"gene": names, "reason": [*genes["reason"], *mutated["reason"]]}).drop_duplicates("gene")

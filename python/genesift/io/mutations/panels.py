"""Gene panels: which genes were sequenced in which sample."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.gene_sets import open_sets, read_gene_sets
from genesift.io.samples import read_properties
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.files import as_path, extension, is_path, read_lines
from genesift.io.tables.frame_table import as_frame
from genesift.io.tables.headings import SAMPLE_HEADINGS, find
from genesift.io.tables.read import open_table, whole
from genesift.io.tables.text import as_names

NO_PANEL, EXOME = "NA", "WXS"
_BLANKS = {"", "NA", "N/A"}
# The ids of cBioPortal's other profiles, which have panels of their own.
_OTHER_PROFILES = ("gistic", "cna", "cna_rae", "cna_consensus", "linear_CNA", "log2CNA", "structural_variants", "sv")
# A case list of half a million samples is smaller. A study's large tables of data are not opened.
_LARGEST_PROPERTIES = 1 << 24
_PANEL_PROPERTIES = {"stable_id", "gene_list"}
_WHOLE_EXOME = {"WXS", "WES", "WGS", "WXS/WGS"}


def properties_of(file: Path) -> dict[str, str]:
    """The "name: value" lines of a file that was met in a folder, or none if it is not of that kind."""
    with suppress(InputError, OSError):  # Any folder may hold other programs' files.
        is_small_text = extension(file) in (".txt", "") and file.is_file() and file.stat().st_size < _LARGEST_PROPERTIES
        if is_small_text and re.match(r"#|\w+ *:", next(read_lines(file), "")):
            return {name: " ".join(values).strip() for name, values in read_properties(file).items()}
    return {}


def read_panels(source: Any) -> dict[str, list[str]]:
    """Each panel's genes, from cBioPortal's panel files or their folder, or from any form of gene sets."""
    if isinstance(source, list | tuple) and all(is_path(each) and os.path.exists(each) for each in source):
        return {name: genes for each in source for name, genes in read_panels(each).items()}
    if is_path(source):
        path = as_path(source)
        if path.is_dir():
            found = (properties_of(file) for file in sorted(path.rglob("*")) if file.parent.name != "case_lists")
            return {each["stable_id"]: each["gene_list"].split() for each in found if each.keys() >= _PANEL_PROPERTIES}
        source = open_sets(path)
        if _is_panel_file(source):
            properties = read_properties(source)
            return {properties["stable_id"][0]: [gene for genes in properties["gene_list"] for gene in genes.split()]}
    return read_gene_sets(source, Account())


def read_sample_panels(source: Any, profile: str | None = None) -> dict[str, str]:
    """The panel of each sample that was sequenced, or `EXOME`.

    cBioPortal writes NA both for an exome and for a sample that was not sequenced. Those map to `NO_PANEL`.
    Of a study's matrix only the column `profile` counts.
    """
    if isinstance(source, list):
        return {sample: panel for each in source for sample, panel in read_sample_panels(each).items()}
    table = open_table(as_frame(source, "sample", "panel"))
    columns = whole(table, min_cells=0)
    position = find(table.header, *([profile] if profile else ["mutations", "panel", "gene_panel", "SEQ_ASSAY_ID"]))
    if profile and position is None:
        return {}
    if len(columns) == 2 and position is None and find(table.header, *_OTHER_PROFILES) is None:
        position = 1
    if position is None or len(columns) < 2:
        raise InputError(
            f"`sample_panels` needs a column of samples and one named mutations or panel. {table.name} has "
            f"{examples(table.header)}."
        )
    samples = columns[find(table.header, *SAMPLE_HEADINGS) or int(position == 0)]
    pairs = zip(samples, columns[position].fill_null(""), strict=True)
    return {
        sample: NO_PANEL if panel in _BLANKS else EXOME if panel.upper() in _WHOLE_EXOME else panel
        for sample, panel in pairs
        if sample
    }


def panel_table(panels: Mapping[str, list[str]], used: set[str]) -> pd.DataFrame:
    """uns["panels"], for the panels that are in use."""
    if undefined := sorted(name for name in used if not panels.get(name)):
        raise InputError(
            f"Samples were sequenced with gene panels whose genes are not given: {examples(undefined)}. Without them, "
            "unsequenced genes would pass for unmutated. Set `panels` to the folder of the data_gene_panel files."
        )
    rows = [(name, gene) for name in sorted(used) for gene in as_names(panels[name]).unique().sort()]
    return pd.DataFrame(rows, columns=["panel", "gene"], dtype=object)


def _is_panel_file(table: FileTable) -> bool:
    return {row[0].partition(":")[0].strip() for row in table.top} >= _PANEL_PROPERTIES

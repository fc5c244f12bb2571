"""Gene panels: which genes were sequenced in which sample."""

import os
from collections.abc import Mapping
from typing import Any

import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.gene_sets import open_sets, read_gene_sets
from genesift.io.samples import read_properties
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.files import as_path, is_path
from genesift.io.tables.frame_table import as_frame
from genesift.io.tables.headings import SAMPLE_HEADINGS, find
from genesift.io.tables.read import open_table, whole
from genesift.io.tables.text import as_names

_NO_PANEL = {"", "NA", "N/A"}
_WHOLE_EXOME = {"WXS", "WES", "WGS", "WXS/WGS"}


def read_panels(source: Any) -> dict[str, list[str]]:
    """Each panel's genes, from cBioPortal's panel files or their folder, or from any form of gene sets."""
    if isinstance(source, list | tuple) and all(is_path(each) and os.path.exists(each) for each in source):
        return {name: genes for each in source for name, genes in read_panels(each).items()}
    if is_path(source):
        path = as_path(source)
        if path.is_dir():
            files = [file for file in sorted(path.rglob("*gene_panel*")) if file.is_file() and file.stat().st_size]
            return read_panels([file for file in files if _is_panel_file(open_sets(file))])
        source = open_sets(path)
        if _is_panel_file(source):
            properties = read_properties(source)
            return {properties["stable_id"][0]: [gene for genes in properties["gene_list"] for gene in genes.split()]}
    return read_gene_sets(source, Account())


def read_sample_panels(source: Any) -> dict[str, str]:
    """The panel of each sample that was sequenced, "" for a whole exome.

    cBioPortal writes NA both for an exome and for a sample that was not sequenced. Those map to NA.
    """
    if isinstance(source, list):
        return {sample: panel for each in source for sample, panel in read_sample_panels(each).items()}
    table = open_table(as_frame(source, "sample", "panel"))
    columns = whole(table, min_cells=0)
    position = find(table.header, "mutations", "panel", "gene_panel", "SEQ_ASSAY_ID") if len(columns) > 2 else 1
    if position is None or len(columns) < 2:
        raise InputError(
            f"`sample_panels` needs a column of samples and one named mutations or panel. {table.name} has "
            f"{examples(table.header)}."
        )
    samples = columns[find(table.header, *SAMPLE_HEADINGS) or 0]
    pairs = zip(samples, columns[position].fill_null(""), strict=True)
    return {
        sample: "NA" if panel in _NO_PANEL else "" if panel.upper() in _WHOLE_EXOME else panel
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
    return {"stable_id", "gene_list"} <= {row[0].partition(":")[0].strip() for row in table.top}

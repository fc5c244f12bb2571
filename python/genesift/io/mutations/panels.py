"""Gene panels: which genes were sequenced in which sample."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.gene_sets import read_gene_sets
from genesift.io.samples import SAMPLE_HEADINGS, read_properties
from genesift.io.tables.cells import clean, find
from genesift.io.tables.read import as_text, open_table, whole
from genesift.io.tables.text import as_path, is_path, read_lines

_NO_PANEL = {"", "NA", "N/A"}
_WHOLE_EXOME = {"WXS", "WES", "WGS", "WXS/WGS"}


def read_panels(source: Any) -> dict[str, list[str]]:
    """Each panel's genes, from cBioPortal's panel files or their folder, or from any form of gene sets."""
    if isinstance(source, list | tuple) and all(is_path(each) and os.path.exists(each) for each in source):
        return {name: genes for each in source for name, genes in read_panels(each).items()}
    if is_path(source):
        path = as_path(source)
        if path.is_dir():
            files = [file for file in sorted(path.rglob("*gene_panel*")) if file.is_file() and _is_panel_file(file)]
            return read_panels(files)
        if _is_panel_file(path):
            properties = read_properties(path)
            return {properties["stable_id"][0]: [gene for genes in properties["gene_list"] for gene in genes.split()]}
    return read_gene_sets(source, Account())


def read_sample_panels(source: Any) -> dict[str, str]:
    """The panel of each sample that was sequenced, "" for a whole exome.

    cBioPortal writes NA both for an exome and for a sample that was not sequenced. Those map to NA.
    """
    if isinstance(source, list):
        return {sample: panel for each in source for sample, panel in read_sample_panels(each).items()}
    if isinstance(source, Mapping | pd.Series):
        source = pd.Series(source).rename("panel").rename_axis("sample").reset_index()
    table = open_table(source)
    columns = whole(table)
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
    rows = [(name, gene) for name in sorted(used) for gene in clean(as_text(panels[name])).unique().sort()]
    return pd.DataFrame(rows, columns=["panel", "gene"], dtype=object)


def _is_panel_file(path: Path) -> bool:
    return {"stable_id", "gene_list"} <= {line.partition(":")[0].strip() for line in read_lines(path)}

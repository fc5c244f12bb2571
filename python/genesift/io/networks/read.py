"""Gene networks, from any source, as one undirected graph."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.genes.network import Network, builtin_network
from genesift.io.options import NetworkOptions
from genesift.io.tables.axis_names import is_numbering, usable_genes
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.files import as_path, extension, is_path
from genesift.io.tables.frame_table import is_frame
from genesift.io.tables.headings import find, find_gene, is_heading
from genesift.io.tables.matrix import as_csr, frame_matrix, read_matrix
from genesift.io.tables.numbers import is_number
from genesift.io.tables.read import Table, open_table, whole
from genesift.io.tables.text import as_names, as_text

from .edge_lists import SCHEMA, above, is_database_header, is_string, read_edges, read_sif, without

_STRING_ID = r"^\d+\.\S*[A-Za-z]"


def read_network(source: Any, options: NetworkOptions, account: Account) -> Network:
    """The graph, with its genes sorted and spelled as given. Of an edge that repeats, the largest weight counts."""
    index, name = options["network_index"], as_path(source).name if is_path(source) else f"a {type(source).__name__}"
    if isinstance(source, Network):
        return source
    if isinstance(source, str) and source == "builtin":
        return builtin_network()
    if isinstance(source, str) and source.lower() == "string":
        from .string_download import string_files

        (source, index), name = string_files(), "string"
    if sparse.issparse(source) or (isinstance(source, np.ndarray) and source.dtype.kind in "biuf"):
        if index is None:
            raise InputError("A network matrix has no gene names. Set `network_index` to the gene of each row.")
        genes = _read_index(index)["gene"]
        return _graph(_matrix_edges(source, genes, genes, options, account), name=name, account=account)
    edges, names_every_node = _edges(source, options, account)
    nodes = pl.concat([edges["first"], edges["second"]]).drop_nulls().unique()
    if index is None and len(nodes) and nodes.str.contains(_STRING_ID).all():
        index = _string_info(source, nodes)
    if index is not None:
        return _graph(*_renamed(edges, nodes, _read_index(index), names_every_node), name=name, account=account)
    if is_numbering(nodes):
        raise InputError(
            f"The nodes of {name} are numbered, not named. Set `network_index` to the gene of each number."
        )
    return _graph(edges, name=name, account=account)


def _edges(source: Any, options: NetworkOptions, account: Account) -> tuple[pl.DataFrame, bool]:
    """The rows, and whether all that an index names are nodes. STRING's index lists proteins without an edge too."""
    if extension(source) == ".sif":
        return read_sif(as_path(source), account), True
    if isinstance(source, AnnData) and source.X is not None:
        return _matrix_edges(source.X, as_text(source.obs_names), as_text(source.var_names), options, account), True
    if hasattr(source, "edges") and hasattr(source, "degree"):  # networkx
        rows = [*source.edges(data="weight", default=1), *((node, None, 1) for node, n in source.degree if not n)]
        source = pd.DataFrame(rows, columns=["source", "target", "weight"], dtype=object)
    elif isinstance(source, Iterable) and not (
        is_path(source) or is_frame(source) or isinstance(source, Mapping | AnnData)
    ):
        source = pd.DataFrame(list(source), dtype=object)
    table = open_table(source, is_database_header)
    if not _is_adjacency(table):
        return read_edges(table, options["min_score"], account), not is_string(table)
    matrix = (
        read_matrix(table, None, True, n_side=1) if isinstance(table, FileTable) else frame_matrix(source, None, True)
    )
    return _matrix_edges(matrix.values, matrix.rows, matrix.columns, options, account), True


def _is_adjacency(table: Table) -> bool:
    """Whether the names along the top are those down the side, with numbers between them."""
    if len(table.header) < 3:
        return False
    rows, top = table.first_rows(), set(table.header[1:])
    return len(rows) > 1 and not any(map(is_number, top)) and all(row[0] in top for row in rows)


def _matrix_edges(
    values: Any, rows: pl.Series, columns: pl.Series, options: NetworkOptions, account: Account
) -> pl.DataFrame:
    if values.shape != (len(rows), len(columns)) or set(rows) != set(columns):
        raise InputError(
            f"A network matrix is square, with one gene for each row and column. This one has shape {values.shape}, "
            f"and {len(set(rows) | set(columns)):,} gene names."
        )
    cells = as_csr(values).tocoo()
    edges = pl.DataFrame({"first": rows[cells.row], "second": columns[cells.col], "weight": cells.data}, SCHEMA)
    alone = np.setdiff1d(np.arange(len(rows)), cells.row)
    account.read("network", "rows", len(edges) + len(alone))
    return pl.concat([above(edges.fill_nan(None), options["min_score"], account), _alone(rows[alone])])


def _alone(nodes: pl.Series) -> pl.DataFrame:
    return nodes.to_frame("first").with_columns(second=pl.lit(None, pl.String), weight=1.0)


def _string_info(source: Any, nodes: pl.Series) -> Any:
    """The file that STRING gives its proteins' names in, if it lies beside the links."""
    if is_path(source):
        path, taxon = as_path(source), nodes[0].partition(".")[0]
        version = "".join(re.findall(r"\.v\d+\.\d", path.name)[:1])
        for pattern in (f"{taxon}.protein.info{version}*", "protein.info*"):
            if found := sorted(path.parent.glob(pattern)):
                return found[-1]
    raise InputError(
        f"The network's nodes are STRING's protein ids ({examples(nodes.sort(), 2)}). Download STRING's protein.info "
        "file, and put it beside the links or set `network_index` to it."
    )


def _read_index(source: Any) -> pl.DataFrame:
    """The columns node and gene. A plain list of genes has no nodes."""
    if isinstance(source, Mapping):
        return pl.DataFrame({"node": as_text(source.keys()), "gene": as_names(source.values())})
    if not is_path(source) and not is_frame(source):
        return pl.DataFrame({"gene": as_names(source)})
    table = open_table(source, lambda row: find(row, "preferred_name") is not None)
    gene = find_gene(table.header, "name")
    if gene is None and (is_number(table.header[0]) or not is_heading(table.header[0])):
        table.treat_header_as_row()
    columns = whole(table)
    if len(columns) == 1:
        return pl.DataFrame({"gene": columns[0]})
    if gene is None:
        gene = 0 if is_numbering(columns[1]) else 1
    return pl.DataFrame({"node": columns[int(gene == 0)], "gene": columns[gene]})


def _renamed(
    edges: pl.DataFrame, nodes: pl.Series, index: pl.DataFrame, names_every_node: bool
) -> tuple[pl.DataFrame, pl.Series]:
    """The edges between genes, and the further genes that have none."""
    if "node" not in index.columns:
        starts_at_0, starts_at_1 = "0" in nodes, str(len(index)) in nodes
        if not starts_at_0 and not starts_at_1:
            raise InputError("It is unclear whether nodes count from 0 or 1. Give `network_index` a column of numbers.")
        index = index.with_row_index("node", offset=int(not starts_at_0)).cast(pl.String)
    index = index.drop_nulls("node").fill_null("").unique()
    if repeated := index.filter(index["node"].is_duplicated())["node"].unique().sort().to_list():
        raise InputError(f"`network_index` gives several genes for the nodes {examples(repeated)}. Keep one for each.")
    if absent := nodes.filter(~nodes.is_in(index["node"].implode())).sort().to_list():
        raise InputError(
            f"`network_index` lacks {len(absent):,} of the network's {len(nodes):,} nodes: {examples(absent)}. "
            "Check that the two files belong together, and that the index is whole."
        )
    edges = edges.with_columns(pl.col("first", "second").replace_strict(index["node"], index["gene"], default=None))
    return edges, index["gene"] if names_every_node else index["gene"].clear()


def _graph(edges: pl.DataFrame, more_genes: pl.Series | None = None, *, name: str, account: Account) -> Network:
    paired = edges.filter(pl.col("second").is_not_null())
    if len(wrong := paired.filter((~pl.col("weight").is_finite() | (pl.col("weight") < 0)).fill_null(True))):
        first, second, weight = wrong.row(0)
        raise InputError(
            f"The edge between {first} and {second} in {name} has the weight {'NA' if weight is None else weight}. "
            "Weights must be finite and not negative; remove the column to weigh all edges alike."
        )
    account.leave_out("network", "rows", "a gene without an edge", len(edges) - len(paired))
    named = pl.concat([edges["first"], edges["second"], *([] if more_genes is None else [more_genes])])
    nodes = named.drop_nulls().unique().sort()
    account.read("network", "genes", len(nodes))
    genes = nodes.filter(usable_genes(nodes, account, "network", "genes"))
    ends = pl.col("first", "second").cast(pl.Enum(genes), strict=False).to_physical().cast(pl.Int32)
    pairs = paired.with_columns(ends)
    faults = {
        "an end is no gene": pl.col("first").is_null() | pl.col("second").is_null(),
        "joins a gene to itself": pl.col("first") == pl.col("second"),
        "weight 0": pl.col("weight") == 0,
    }
    for reason, fault in faults.items():
        pairs = without(pairs, fault, reason, account)
    distinct = pairs.group_by(low=pl.min_horizontal("first", "second"), high=pl.max_horizontal("first", "second"))
    low, high, weights = (column.to_numpy() for column in distinct.agg(pl.col("weight").max()))
    account.leave_out("network", "rows", "repeats an edge", len(pairs) - len(weights))
    if not len(weights):
        table = account.table().query("input == 'network' and outcome != 'used'")
        lost = "; ".join(f"{n:,} {why}" for why, n in zip(table["outcome"], table["count"], strict=True))
        raise InputError(
            f"The network in {name} has no edge between two genes. Left out: {lost or 'nothing'}. Check the file."
        )
    upper = sparse.csr_array((weights, (low, high)), shape=(len(genes), len(genes)))
    return Network(genes=genes.to_numpy(), adjacency=sparse.csr_array(upper + upper.T), name=name)

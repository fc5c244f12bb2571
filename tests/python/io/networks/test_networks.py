"""Networks."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from genesift import InputError
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.networks.read import read_network
from genesift.io.options import NetworkOptions
from reading_files import edges, outcomes, text, write

PAIRS = [["SRC", "DST"], ["TP53", "MLL2"], ["KMT2D", "TP53"]]
PLAIN = {("DST", "SRC"): 1, ("MLL2", "TP53"): 1, ("KMT2D", "TP53"): 1}
WEIGHTED = dict(zip(PLAIN, [0.5, 2, 0.25], strict=True))
TRIPLES = [[*pair, weight] for pair, weight in zip(PAIRS, WEIGHTED.values(), strict=True)]
pytestmark = pytest.mark.filterwarnings("error")


def read(source, account=None, **options):
    return read_network(source, complete(NetworkOptions, **options), account or Account())


def graph():
    return nx.Graph([(a, b, {"weight": weight}) for a, b, weight in TRIPLES])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (text(PAIRS), PLAIN),
        (text(PAIRS, " ").replace(" ", "   ", 1), PLAIN),
        (text([["gene_a", "gene_b"], *PAIRS], ","), PLAIN),
        (text([["Protein 1", "partner"], *PAIRS]), PLAIN),
        (text([["factor", "regulated"], *PAIRS]), PLAIN),
        ("# my network\n" + text(PAIRS), PLAIN),
        (text([["", "from", "to"], *([n, *pair] for n, pair in enumerate(PAIRS, 1))], ",", quote=True), PLAIN),
        (text([[a, "pp", b] for a, b in PAIRS]), PLAIN),
        (text([["a", "b", "pubmed"], *TRIPLES]), PLAIN),
        (text(TRIPLES), WEIGHTED),
        (text([["Genes", "", "Scores"], ["a", "b", "weight"], *TRIPLES]), WEIGHTED),
        (text([["weight", "v", "u"], *(row[::-1] for row in TRIPLES)], ";").replace(".", ","), WEIGHTED),
        (nx.to_pandas_adjacency(graph()).to_csv(), WEIGHTED),
    ],
)
def test_edge_lists(content, expected, tmp_path):
    assert edges(read(write(tmp_path / "edges.txt", content))) == expected


def test_networks_in_memory():
    frame = pd.DataFrame(TRIPLES, columns=["a", "b", "weight"])
    matrix = nx.to_scipy_sparse_array(graph())
    for source in (frame, pl.DataFrame(frame.to_dict("list")), TRIPLES, graph(), nx.to_pandas_adjacency(graph())):
        assert edges(read(source)) == WEIGHTED
    for source in (matrix, sparse.triu(matrix), matrix.toarray()):
        assert edges(read(source, network_index=list(graph()))) == WEIGHTED
    assert edges(read(frame, min_score=0.5)) == {("DST", "SRC"): 0.5, ("MLL2", "TP53"): 2}
    lonely = graph()
    lonely.add_node("APC")
    assert list(read(lonely).genes) == ["APC", "DST", "KMT2D", "MLL2", "SRC", "TP53"]


def test_one_undirected_graph(tmp_path):
    account = Account()
    rows = [["APC"], *TRIPLES, ["DST", "SRC", 0.1], ["EGFR", "EGFR", 1], ["SRC", "TP53", 0], ["-", "SRC", 1]]
    network = read(write(tmp_path / "a.tsv", rows), account)
    assert edges(network) == WEIGHTED
    assert list(network.genes) == ["APC", "DST", "EGFR", "KMT2D", "MLL2", "SRC", "TP53"]
    assert outcomes(account, "rows") == {"used": 3} | dict.fromkeys(
        ["repeats an edge", "joins a gene to itself", "a gene without an edge", "weight 0", "an end is no gene"], 1
    )


def test_genes_named_like_a_header_are_edges(tmp_path):
    assert len(edges(read(write(tmp_path / "a.tsv", [["gene1", "gene2"], ["gene2", "gene3"]])))) == 2


def test_the_authors_index_and_edges(tmp_path):
    index = write(tmp_path / "index.txt", "1 TP53\n2 MLL2\n3 KMT2D\n4 APC")
    links = write(tmp_path / "edges.txt", "1 2 1\n3 1 1")
    network = read(links, network_index=index)
    assert (list(network.genes), len(edges(network))) == (["APC", "KMT2D", "MLL2", "TP53"], 2)
    with pytest.raises(InputError, match="numbered, not named.*`network_index`"):  # noqa: RUF043
        read(links)
    with pytest.raises(InputError, match="lacks 1 of the network's 3 nodes: 3"):
        read(links, network_index=write(index, "1 TP53\n2 MLL2\n"))


def test_string(tmp_path):
    scores = [(1, 2, 900), (2, 1, 900), (1, 3, 700), (2, 3, 699), (3, 4, 150)]
    rows = [[f"9606.ENSP0{a}", f"9606.ENSP0{b}", score] for a, b, score in scores]
    links = write(
        tmp_path / "9606.protein.links.v12.0.txt.gz", text([["protein1", "protein2", "combined_score"], *rows], " ")
    )
    with pytest.raises(InputError, match=r"protein\.info"):
        read(links)
    names = [
        [f"9606.ENSP0{n}", gene, 393, 'A "big" one; binds'] for n, gene in enumerate(["TP53", "MDM2", "ATM", "APC"], 1)
    ]
    write(
        tmp_path / "9606.protein.info.v12.0.txt.gz",
        [["#string_protein_id", "preferred_name", "size", "annotation"], *names],
    )
    account = Account()
    network = read(links, account)
    assert (list(network.genes), edges(network)) == (["ATM", "MDM2", "TP53"], {("ATM", "TP53"): 1, ("MDM2", "TP53"): 1})
    assert outcomes(account, "rows") == {"used": 2, "score below 700": 2, "repeats an edge": 1}
    assert edges(read(links, min_score=0.9)) == edges(read(links, min_score=900)) == {("MDM2", "TP53"): 1}
    page = [["#node1", "node2", "homology", "combined_score"], ["TP53", "MDM2", 0, 0.7], ["TP53", "APC", 0, 0.4]]
    assert edges(read(write(tmp_path / "string_interactions.tsv", page))) == {("MDM2", "TP53"): 1}


def test_biogrid(tmp_path):
    header = ["#BioGRID Interaction ID", "Official Symbol Interactor A", "Official Symbol Interactor B"]
    header += ["Experimental System Type", "Organism ID Interactor A", "Organism ID Interactor B", "Score"]
    rows = [
        [1, "TP53", "MDM2", "physical", 9606, 9606, "-"],
        [2, "MDM2", "TP53", "physical", 9606, 9606, 0.9],
        [3, "TP53", "ATM", "genetic", 9606, 9606, "-"],
        [4, "TP53", "Mdm2", "physical", 9606, 10090, "-"],
    ]
    account = Account()
    assert edges(read(write(tmp_path / "a.tab3.txt", [header, *rows]), account)) == {("MDM2", "TP53"): 1}
    assert outcomes(account, "rows") == {
        "used": 1,
        "repeats an edge": 1,
        "not physical": 1,
        "not between human genes": 1,
    }


def test_sif(tmp_path):
    network = read(write(tmp_path / "a.sif", "TP53 pp MDM2  ATM\nMDM2 pd TP53\nAPC\n"))
    assert (list(network.genes), len(edges(network))) == (["APC", "ATM", "MDM2", "TP53"], 2)
    network = read(write(tmp_path / "b.sif", "TP53\tbinds to\tcyclin D\tATM\nAPC complex\n"))
    assert list(network.genes) == ["APC complex", "ATM", "TP53", "cyclin D"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text([*TRIPLES, ["APC", "MYC", -1]]), "between APC and MYC .* weight -1"),
        (text([*TRIPLES, ["APC", "MYC", ""]]), "between APC and MYC .* weight NA"),
        (text(PAIRS) + "APC MYC\n", "not parted as the others"),
        (text(TRIPLES) + "APC\tMY", "cut off"),
        ("TP53\nKRAS\n", "one column"),
        ("from\tto\n", "no edge"),
    ],
)
def test_a_faulty_edge_list(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a.txt", content))


def test_a_matrix_needs_its_names():
    with pytest.raises(InputError, match="`network_index`"):
        read(np.ones((2, 2)))
    with pytest.raises(InputError, match=r"shape \(2, 2\), and 1 gene names"):
        read(np.ones((2, 2)), network_index=["TP53"])


@pytest.mark.parametrize("name", ["4932.protein.links.v12.0.min700.onlyAB.tsv.gz", "my yeast network.txt"])
def test_strings_info_file_is_found_by_its_taxon(name, tmp_path):
    links = [["protein1", "protein2", "combined_score"], ["4932.YAL001C", "4932.YBL071W-A", 900]]
    header = ["#string_protein_id", "preferred_name"]
    write(tmp_path / "9606.protein.info.v12.0.txt.gz", [header, ["9606.ENSP01", "TP53"]])
    write(tmp_path / "4932.protein.info.v12.0.txt", [header, ["4932.YAL001C", "TFC3"], ["4932.YBL071W-A", "KTI11"]])
    assert edges(read(write(tmp_path / name, links))) == {("KTI11", "TFC3"): 1}

"""Gene sets in every layout, with their signs."""

import numpy as np
import pandas as pd
import pytest

from genesift import GenesiftWarning, InputError
from genesift.core.account import Account
from genesift.io.gene_sets import read_gene_sets, read_weighted_sets
from genesift.io.samples import read_conditions
from reading_files import outcomes, text, write

pytestmark = pytest.mark.filterwarnings("error")

SETS = {"G1/S": ["CDK2", "CCNE1"], "DNA repair, broadly": ["ATM", "BRCA1", "CDK2"]}
LONG = [[name, gene] for name, genes in SETS.items() for gene in genes]
GMT = [[name, "", *genes] for name, genes in SETS.items()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gmt", text(GMT)),
        ("a.GMT", "\ufeff" + text(GMT).replace("\n", "\t\t\r\n\r\n")),
        ("a.gmt.gz", text(GMT, quote=True)),
        ("enrichr.txt", text([[name, "", *(f"{gene},1.0" for gene in genes)] for name, genes in SETS.items()])),
        ("gmt.txt", text(GMT)),
        ("long.tsv", text(LONG)),
        ("long.csv", text([["gene_symbol", "gs_id", "gs_name"], *([gene, "M1", name] for name, gene in LONG)], ",")),
    ],
)
def test_files_of_gene_sets(name, content, tmp_path):
    assert read_gene_sets(write(tmp_path / name, content), Account()) == SETS


def test_gene_sets_in_memory():
    for source in (SETS, pd.Series(SETS), pd.DataFrame(LONG, columns=["source", "target"]), pd.DataFrame(LONG)):
        assert read_gene_sets(source, Account()) == SETS
    assert read_gene_sets(np.array([7157.0, np.nan, 3845.0]), Account()) == {"genes": ["7157", "3845"]}


@pytest.mark.parametrize(
    "content", ["SET\nATM\n", "Gene\nSET\n\nATM", "SET\t0.5\nATM\t2\n", "rank,symbol\n1,SET\n2,ATM\n", "SET, ATM\n"]
)
def test_a_list_is_one_set_named_after_its_file(content, tmp_path):
    assert read_gene_sets(write(tmp_path / "mine.txt", content), Account()) == {"mine": ["SET", "ATM"]}


def test_a_set_is_never_overwritten(tmp_path):
    rows = [["a", "na", "TP53", "TP53"], ["a", "na", "ATM"], ["a", "na", "TP53"], ["a (2)", "na", "APC"], ["b", "na"]]
    for order in (rows, rows[::-1]):
        account = Account()
        with pytest.warns(GenesiftWarning, match="same name: a"):
            sets = read_gene_sets(write(tmp_path / "a.gmt", order), account)
        assert sets == {"a": ["ATM"], "a (2)": ["APC"], "a (3)": ["TP53"]}
        assert outcomes(account, "sets") == {"used": 3, "given twice": 1, "no genes": 1}
        assert outcomes(account, "members") == {
            "used": 3,
            "listed twice in a set": 1,
            "of a set that is given twice": 1,
        }


@pytest.mark.parametrize(
    ("content", "message"),
    [(text(GMT, ","), "parted by tabs"), ("a\tTP53\tATM\nb\tKRAS\tNRAS\n", r"it is a gene \(TP53\)"), ("", "empty")],
)
def test_a_faulty_gmt(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_gene_sets(write(tmp_path / "a.gmt", content), Account())


TWO = {"cycle": ["CDK1", "CCNB1", "AURKA", "PLK1"], "muscle": ["MYH3", "ACTA1", "DES"]}
GENES = [gene for genes in TWO.values() for gene in genes]
PAIRS = pd.DataFrame([(name, gene) for name, genes in TWO.items() for gene in genes], columns=["name", "gene"])
FLAGS = pd.DataFrame({name: [int(gene in genes) for gene in GENES] for name, genes in TWO.items()}, GENES)
COLUMNS = pd.DataFrame({name: pd.Series(genes) for name, genes in TWO.items()})
SCORES = np.linspace(0.5, 3.5, 7)
LAYOUTS = {
    "matrix": FLAGS,
    "matrix of truth values": FLAGS.astype(bool).rename_axis("symbol").reset_index(),
    "matrix of crosses": FLAGS.map({0: "", 1: "x"}.get),
    "matrix with a description": FLAGS.assign(description=[f"a protein {n}" for n in range(7)]),
    "matrix turned round": FLAGS.T,
    "modules": PAIRS.rename(columns={"name": "module"}).iloc[:, ::-1],
    "any heading": PAIRS.set_axis(["Gruppe", "Gen"], axis=1).iloc[:, ::-1],
    "markers": PAIRS.rename(columns={"name": "cluster"}).assign(avg_log2FC=SCORES, p_val_adj=0, type=[*"ababab", "a"]),
    "an id beside the name": PAIRS.assign(code=PAIRS["name"].str.upper(), chromosome=["X", "X", *"YYYYY"]),
    "columns": COLUMNS,
    "genes in one cell": pd.DataFrame({"Description": list(TWO), "geneID": list(map("/".join, TWO.values())), "n": 3}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", [None, ",", "\t"])
def test_each_layout_gives_the_same_sets(layout, separator, tmp_path):
    source = LAYOUTS[layout]
    if separator:
        source = write(tmp_path / "sets.txt", source.to_csv(sep=separator, index=source.index.dtype.kind == "O"))
    assert read_gene_sets(source, Account()) == TWO


@pytest.mark.parametrize("name", ["a.gmx", "a.txt"])
@pytest.mark.parametrize("descriptions", [["na", "na"], ["http://a.org", "of a muscle"], ["", ""], ["mine", "hers"]])
def test_gmx(name, descriptions, tmp_path):
    rows = text([list(TWO), descriptions, *COLUMNS.fillna("").to_numpy().tolist()])
    assert read_gene_sets(write(tmp_path / name, rows.replace("\t\n", "\n")), Account()) == TWO


def test_sets_of_names_that_are_no_human_genes(tmp_path):
    sets = {"a": ["orf1x", "orf2x", "orf3x"], "b": ["orf4x", "orf5x", "orf6x"]}
    rows = [[name, "na", *genes] for name, genes in sets.items()]
    pairs = [[gene, name] for name, genes in sets.items() for gene in genes]
    columns = [["a", "b"], ["orf1x", "orf4x"], ["orf2x", "orf5x"], ["orf3x", ""]]
    assert read_gene_sets(write(tmp_path / "sets.txt", columns), Account()) == sets | {"b": ["orf4x", "orf5x"]}
    for content in (rows, list(zip(*rows, strict=True)), pairs, [pair[::-1] for pair in pairs]):
        assert read_gene_sets(write(tmp_path / "sets.txt", content), Account()) == sets


def test_columns_that_r_has_filled_up(tmp_path):
    rows = [["", "a", "b"], *([n, gene, "NA" if n > 1 else "TP53"] for n, gene in enumerate(GENES, 1))]
    assert read_gene_sets(write(tmp_path / "a.txt", rows), Account()) == {"a": GENES, "b": ["TP53"]}


def test_numbered_clusters_are_sets():
    found = read_gene_sets(pd.DataFrame({"gene": GENES, "leiden_cluster": [0, 0, 0, 0, 1, 1, 1]}), Account())
    assert found == {"0": TWO["cycle"], "1": TWO["muscle"]}


@pytest.mark.parametrize(
    "columns",
    [
        {"logFC": SCORES, "padj": 0.01},
        {"chromosome": [1, 1, 1, 1, 2, 2, 2], "gene_biotype": ["protein_coding"] * 4 + ["other"] * 3},
        {"logFC": SCORES, "significant": [True] * 4 + [False] * 3},
        {"species": "human", "code": [983, 891, 6790, 5347, 4621, 58, 1674]},
        {"mouse": [gene.title() for gene in GENES]},
    ],
)
@pytest.mark.parametrize("heading", ["gene", "human"])
def test_annotation_does_not_split_a_list(columns, heading):
    assert read_gene_sets(pd.DataFrame({heading: GENES, **columns}), Account()) == {"genes": GENES}


def test_ambiguous_tables_are_refused(tmp_path):
    table = pd.DataFrame({"gene": GENES, "tissue": [*"aaabbbb"], "role": [*"cdcdcdc"]})
    with pytest.warns(GenesiftWarning, match="several columns could give each gene's set: tissue, role"):
        assert read_gene_sets(table, Account()) == {"genes": GENES}
    with pytest.raises(InputError, match="several columns could give each gene's set"):
        read_gene_sets(table.assign(gene=GENES[:4] + GENES[:3]), Account())
    with pytest.raises(InputError, match="without a set: CCNB1"):  # A spreadsheet's merged cells.
        read_gene_sets(PAIRS.assign(name=PAIRS["name"].drop_duplicates()), Account())
    with pytest.raises(InputError, match="several columns of genes"):
        read_gene_sets(write(tmp_path / "a.txt", [GENES[:2], GENES[2:4], GENES[4:6]]), Account())


SIGNED = {"CDK1": 1.0, "DES": -1.0, "PLK1": 1.0}


def test_signs(tmp_path):
    sources = [
        {"genes": SIGNED},
        SIGNED,
        pd.Series(SIGNED),
        {"genes": {"up": ["CDK1", "PLK1"], "down": "DES"}},
        pd.DataFrame({"source": "genes", "target": list(SIGNED), "mor": [1, -1, 1]}),
        pd.DataFrame({"genes": [*SIGNED.values(), 0]}, [*SIGNED, "TP53"]).set_axis(["weight"], axis=1),
        write(tmp_path / "genes.csv", "gene,direction\nCDK1,Up\nDES,down-regulated\nPLK1,+\n"),
        pd.DataFrame({"gene": list(SIGNED), "change": ["UP", "Down", "up"], "strand": [*"--+"]}),
        write(tmp_path / "a.gmt", [["genes", "na", "CDK1,1", "DES,-1", "PLK1"]]),
    ]
    for source in sources:
        assert read_weighted_sets(source, Account()) == {"genes": SIGNED}


def test_members_without_a_clear_sign_are_counted():
    table = pd.DataFrame({"gene": ["CDK1", "CDK1", "DES", "DES", "PLK1", "TP53"], "weight": [1, 2, 1, -1, 0, None]})
    assert read_weighted_sets(table, account := Account()) == {"genes": {"CDK1": 2}}
    reasons = {"weight 0 or none": 2, "listed with both signs": 2, "listed again with more weight": 1}
    assert outcomes(account, "members") == {"used": 1, **reasons}


def test_a_faulty_matrix_of_sets(tmp_path):
    with pytest.raises(InputError, match="'about 1' for CDK1"):
        read_gene_sets(write(tmp_path / "a.csv", FLAGS.to_csv().replace("CDK1,1", "CDK1,about 1")), Account())
    with pytest.raises(InputError, match="no gene names"):
        read_gene_sets(FLAGS.reset_index(drop=True), Account())


@pytest.mark.parametrize("typed", ["Cycle", "cycle.", "ｃｙｃｌｅ"])
def test_labels_that_look_alike_are_named(typed):
    table = PAIRS.assign(name=[typed, *PAIRS["name"][1:]])
    with pytest.warns(GenesiftWarning, match=f"differ only .*{typed}"):
        assert len(read_gene_sets(table.rename(columns={"name": "set"}), Account())) == 3
    with pytest.warns(GenesiftWarning, match=f"differ only .*{typed}"):
        read_conditions(table.set_axis(["condition", "sample"], axis=1), GENES)

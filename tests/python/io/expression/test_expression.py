"""Expression tables, GCT and CLS, GEO series matrices, h5ad, and conditions."""

import anndata
import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from scipy import sparse

import genesift as gs
from genesift import InputError
from genesift.core.options import complete
from genesift.io.expression import read as expression
from genesift.io.options import ExpressionOptions
from genesift.io.samples import read_conditions
from genesift.io.tables.read import read_names, read_table
from reading_files import GENES, outcomes, text, write

VALUES = pd.DataFrame([[1.5, 2, np.nan], [1234.25, -4, 6], [7, 0.125, 9]], GENES[:3], ["b", "007", "NA"])
ROWS = [[gene, *("NA" if np.isnan(value) else value for value in row)] for gene, row in VALUES.iterrows()]
HEADER = ["gene", *VALUES]
PROBES = ["1007_s_at", "1053_at", "117_at", "121_at", "1255_g_at", "1294_at"]
SYMBOLS = ["TP53", "TP53", "KRAS /// NRAS", "", "EGFR /// EGFR", "---"]
pytestmark = pytest.mark.filterwarnings("error")


def read(source, **options):
    return expression.read_expression(source, complete(ExpressionOptions, **options))


def assert_clean(adata):
    assert (list(adata.obs_names), list(adata.var_names)) == (list(VALUES), GENES[:3])
    np.testing.assert_array_equal(adata.X, VALUES.T)


def annotated(rows, *cells):
    return [[row[0], *cells, *row[1:]] for row in rows]


SAVED = {
    "tsv": VALUES.to_csv(sep="\t"),
    "csv with BOM and CRLF": "\ufeff" + VALUES.to_csv(lineterminator="\r\n"),
    "R's short header": text([HEADER[1:], *ROWS], quote=True),
    "R's default, with spaces": text([HEADER[1:], *ROWS], " "),
    "R's short header and trailing tabs": text([[*row, ""] for row in (HEADER[1:], *ROWS)]),
    "decimal commas": VALUES.to_csv(sep=";", decimal=","),
    "decimal commas in quotes": VALUES.to_csv(decimal=","),
    "thousands": VALUES.to_csv(sep="\t", float_format="{:,}".format),
    "thousands in German": VALUES.to_csv(sep=";", decimal=",").replace("1234", "1.234"),
    "spreadsheet errors": VALUES.to_csv(na_rep="#VALUE!").replace("-4", "−4"),
    "annotation": text(annotated([HEADER], "Entrez_Gene_Id", "notes") + annotated(ROWS, 7157, "a, b")),
    "featureCounts": "# Program\n" + text(annotated([HEADER], "Chr", "Start", "Length") + annotated(ROWS, 1, 5, 9)),
    "genes last": text([[*row[1:], row[0]] for row in (HEADER, *ROWS)]),
    "row numbers": VALUES.reset_index().to_csv(),
    "header after #": "#" + text([HEADER, *ROWS]),
    "title and groups": text([["Table 1", "", "", ""], ["", "treated", "", ""], HEADER, *ROWS]),
    "HTSeq's tallies": text([HEADER, *ROWS, ["__no_feature", 1, 2, 3]]),
    "an empty column": VALUES.assign(failed=np.nan).to_csv(),
    "samples in rows": VALUES.T.assign(sex="f").to_csv(),
    "GCT 1.2": text([["#1.2"], [3, 3], ["Name", "Description", *VALUES], *annotated(ROWS, 5)]),
    "GCT 1.2 from a spreadsheet": text([["#1.2"] + [""] * 4, [3, 3, "", "", ""], *annotated([HEADER, *ROWS], "na")]),
    "GCT 1.3 without annotation": text([["#1.3"], [3, 3, 0, 0], HEADER, *ROWS]),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_copy_gives_the_clean_result(how, tmp_path):
    assert_clean(read(write(tmp_path / "values.txt", SAVED[how])))


def test_a_workbook_keeps_every_digit(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["gene", "007", "1.10"], ["TP53", 1e-12, 1 / 3], ["KRAS", 1e22, True]]):
            sheet.write_row(number, 0, row)
    assert read(tmp_path / "a.xlsx").to_df().T.to_dict("list") == {"007": [1e-12, 1e22], "1.10": [1 / 3, 1]}


def test_na_is_a_missing_name_only_in_a_file(tmp_path):
    frame = VALUES.set_axis(["TP53", "NA", None])
    assert list(read(frame).var_names) == ["TP53", "NA"]
    assert list(read(write(tmp_path / "a.csv", frame.to_csv())).var_names) == ["TP53"]


def test_row_numbers_are_not_entrez_ids():
    for source in (VALUES.fillna(0).abs().reset_index(drop=True), anndata.AnnData(np.ones((3, 4)))):
        for reader in (read, gs.read_maf):
            with pytest.raises(InputError, match="no gene names"):
                reader(source)
    assert list(read(VALUES.set_axis([7157, 1, 2])).var_names) == ["7157", "1", "2"]


def test_dataframes():
    for frame in (VALUES, VALUES.T, VALUES.reset_index(), VALUES.astype("Float64"), VALUES.assign(note="x")):
        assert_clean(read(frame))
    numbers = pd.DataFrame(np.ones((3, 3), np.float32), GENES[:3])
    assert np.shares_memory(read(numbers).X, numbers.to_numpy())


def test_a_workbook_with_a_cover_sheet(tmp_path):
    def save(*names):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            book.add_worksheet("About").write(0, 0, "Our data")
            for sheet in map(book.add_worksheet, names):
                for number, row in enumerate([["Table 1"], [], HEADER, *ROWS]):
                    sheet.write_row(number, 1, row)
        return tmp_path / "a.xlsx"

    assert_clean(read(save("values")))
    with pytest.raises(InputError, match=r"several sheets of data \(counts, logs\)"):
        read(save("counts", "logs"))


@pytest.mark.parametrize(("mark", "decimal"), [(",", "comma"), (".", "point")])
def test_an_ambiguous_number_asks_for_the_decimal_mark(mark, decimal, tmp_path):
    path = write(tmp_path / "a.tsv", [["gene", "a", "b"], ["TP53", f"1{mark}234", 950], ["KRAS", 3, 4]])
    with pytest.raises(InputError, match="`decimal`"):
        read(path)
    assert {read(path, decimal=each).X[0, 0] for each in ("point", "comma")} == {1.234, 1234}
    assert read(path, decimal=decimal).X[0, 0] == 1.234


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, *ROWS, ["PTEN", 1, "<0.1", 3]], "'<0.1' in row PTEN, column 007"),
        ([HEADER, *ROWS, ["PTEN", 1, "-Inf", 3]], "infinite .* PTEN in sample 007"),
        ([HEADER, *ROWS, ["PTEN", 1, 3]], r"Line 5 .* has 3 cells, but the header has 4"),
        ([HEADER, *ROWS, ["PTEN", 1, 2, 3, 4]], r"Line 5 .* has 5 cells, but the header has 4"),
        ([["gene", "a", "b", "a"], *ROWS], "more than once: a"),
        ([["gene", "a", "", "c"], *ROWS], "sample without a name"),
        (ROWS[1:], "Add a header line"),
        ([row[1:] for row in (HEADER, *ROWS)], "Add a column of names"),
        ([HEADER], "no rows"),
        ([["#1.2"], [4, 3], *annotated([HEADER, *ROWS], "na")], "announces 4 rows and 3 samples, but has 3 rows and 3"),
        ([["#1.2"], [3, 4], *annotated([HEADER, *ROWS], "na")], "announces 3 rows and 4 samples, but has 3 rows and 3"),
        ([["#1.3"], [3, 3], HEADER, *ROWS], "second line"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a.tsv", rows))


def test_gct_1_3_annotates_rows_and_samples(tmp_path):
    top = [["id", "pr_gene_symbol", "chip", *VALUES], ["dose", "na", "na", 1, 10, 100], ["a/b", "na", "na", *"xyx"]]
    rows = [[probe, row[0], 96, *row[1:]] for probe, row in zip(PROBES, ROWS, strict=False)]
    adata = read(write(tmp_path / "a.gct", [["#1.3"], [3, 3, 2, 2], *top, *rows]))
    assert_clean(adata)
    assert adata.obs.to_dict("list") == {"dose": [1, 10, 100], "a_b": ["x", "y", "x"]}


def series_matrix(rows, end="!series_matrix_table_end\n"):
    return (
        '!Series_title\t"A study"\n\n!Sample_title\t"one"\t"two"\n'
        '!Sample_characteristics_ch1\t"time: 0"\t"sex: f"\n!Sample_characteristics_ch1\t""\t"time: 12"\n'
        '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n'
        + "".join(f'"{probe}"\t{n}\t{n or "null"}\n' for n, probe in enumerate(rows))
        + end
    )


@pytest.mark.parametrize("form", ["platform", "chip", "pairs", "mapping"])
def test_a_geo_series_matrix_with_a_probe_map(form, tmp_path):
    pairs = list(zip(PROBES, SYMBOLS, strict=True))
    files = {
        "platform": [
            ["^PLATFORM = GPL96"],
            ["#ID = the probe"],
            ["ID", "GB_ACC", "Gene Symbol"],
            *annotated(pairs, "U4"),
        ],
        "chip": [["Probe Set ID", "Gene Symbol", "Gene Title"], *([*pair, "a title"] for pair in pairs)],
        "pairs": [pairs[1], pairs[0], pairs[4], ["117_at", "KRAS"], ["117_at", "NRAS"]],
    }
    probe_map = dict(pairs) if form == "mapping" else write(tmp_path / "map.txt", files[form])
    adata = read(write(tmp_path / "GSE1_series_matrix.txt.gz", series_matrix(PROBES)), probe_map=probe_map)
    assert adata.to_df().to_dict("list") == {"TP53": [1, 1], "EGFR": [4, 4]}
    assert (list(adata.obs["time"]), list(adata.obs["title"])) == ([0, 12], ["one", "two"])
    expected = {"used": 2, "no gene name": 2, "names several genes": 1, "another row of the gene has a higher mean": 1}
    assert outcomes(adata, "genes") == expected


def test_a_faulty_series_matrix(tmp_path):
    with pytest.raises(InputError, match="describes 2 samples but its table has no rows"):
        read(write(tmp_path / "a.txt", series_matrix([])))
    with pytest.raises(InputError, match="cut off"):
        read(write(tmp_path / "a.txt", series_matrix(PROBES, end="")))
    with pytest.raises(InputError, match="It has ILMN_1; the data has 1007_s_at"):
        read(write(tmp_path / "a.txt", series_matrix(PROBES)), probe_map={"ILMN_1": "TP53"})


def test_a_column_names_the_genes_of_probes():
    frame = pd.DataFrame({"Gene Symbol": SYMBOLS, "other": GENES, "a": range(6), "b": 1}, PROBES)
    assert list(read(frame).var["row"].items()) == [("TP53", 1), ("EGFR", 4)]
    assert list(read(frame, gene_column="other").var_names) == GENES
    with pytest.raises(InputError, match="one of: id, Gene Symbol, other"):
        read(frame, gene_column="name")


@pytest.mark.parametrize("stored", [np.array, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize("lazy", [False, True])
def test_h5ad(stored, lazy, tmp_path):
    values = np.arange(12, dtype=np.float32).reshape(3, 4)
    var = pd.DataFrame({"symbol": ["TP53", "KRAS", "TP53", "EGFR"]}, PROBES[:4])
    adata = anndata.AnnData(stored(values), var=var, layers={"twice": stored(2 * values)})
    with anndata.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(tmp_path / "a.h5ad")
    found = read(tmp_path / "a.h5ad", layer="twice", lazy=lazy)
    assert list(found.var_names) == ["KRAS", "TP53", "EGFR"]
    matrix = found.X.compute() if lazy else found.X
    assert sparse.issparse(matrix) == (stored is not np.array)
    np.testing.assert_array_equal(sparse.csr_matrix(matrix).toarray(), 2 * values[:, 1:])
    backed = read(anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")).X
    np.testing.assert_array_equal(sparse.csr_matrix(backed.compute()).toarray(), values[:, 1:])
    for source in (adata, tmp_path / "a.h5ad"):
        with pytest.raises(InputError, match="`layer` to one of: twice"):
            read(source, layer="counts")


def test_an_anndata_is_checked_but_not_copied():
    adata = anndata.AnnData(sparse.csr_matrix(VALUES.fillna(0).T), var=pd.DataFrame(index=GENES[:3]))
    assert np.shares_memory(read(adata).X.data, adata.X.data)
    assert not adata.uns
    adata.X.data[0] = np.inf
    with pytest.raises(InputError, match="infinite"):
        read(adata)


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    names = GENES + [f"g{n}" for n in range(200)]
    return pd.DataFrame(rng.poisson(np.exp(rng.normal(6, 1, (len(names), 20)))), names).add_prefix("s")


@pytest.mark.filterwarnings("ignore::genesift.GenesiftWarning")
def test_counts_ids_and_useless_genes_reach_coca_rightly(counts):
    frame = counts.rename({"TP53": "ENSG00000141510.17"}).astype(float)
    frame.loc["g0"], frame.iloc[-1, 2:] = 5, np.nan
    result = gs.coca(frame, {"G1/S": GENES})
    assert result.sets["n_found"].tolist() == [6]
    assert "ENSG00000141510.17" in set(result.genes["gene"])
    assert "log" in " ".join(result.run["methods"])
    genes = result.account.query("input == 'expression' and unit == 'genes'").set_index("outcome")["count"]
    assert genes.sum() == len(frame)
    assert genes["used"] <= len(frame) - 1


def test_no_overlap_shows_names_from_both_sides(counts):
    with pytest.raises(InputError, match=r"(?s)(?=.*YAL001C)(?=.*TP53)"):
        gs.coca(counts, {"yeast": ["YAL001C", "YAL002W", "YAL003W"]})


@pytest.mark.parametrize("labels", ["old old young old", "0 0 1 0", "x x y x"])
def test_cls(labels, tmp_path):
    names = "young old" if "old" in labels else "old young"
    found = read_conditions(write(tmp_path / "a.cls", f"4 2 1\r\n# {names}\r\n{labels}\r\n"), list("abcd"))
    assert found.to_dict() == {"a": "old", "b": "old", "c": "young", "d": "old"}
    assert list(found.cat.categories) == names.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("4 2 1\n# A B\nA A B\n", "announces 4 samples .* has 3 labels"),
        ("3 2 1\n# A B\nA A B\n", "3 conditions for 4 samples"),
        ("4 2 1\n# A B\n1 1 0 0\n", "GenePattern"),
        ("A A B B\n", "not a CLS file"),
    ],
)
def test_a_faulty_cls(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_conditions(write(tmp_path / "a.cls", content), list("abcd"))


def test_conditions_in_other_forms(tmp_path):
    sources = [
        {"b": 12, "007": 0},
        pd.Series([0, 12], ["007", "b"]),
        pd.DataFrame({"hours": [12, 0], "id": ["b", "007"]}),
        [0, 12, np.nan],
        write(tmp_path / "bare.tsv", [["007", 0], ["b", 12]]),
        write(tmp_path / "wide.csv", "name,age,condition\nb,50,12\n007,60,0\n"),
        write(tmp_path / "a.cls", "#numeric\n#time\n0 12 NA\n"),
    ]
    for source in sources:
        assert read_conditions(source, ["007", "b", "c"]).fillna(-1).to_dict() == {"007": 0, "b": 12, "c": -1}
    with pytest.raises(InputError, match="one named condition"):
        read_conditions(pd.DataFrame({"age": [1], "sex": ["f"]}, ["b"]), ["b"])


def test_small_tables_and_lists(tmp_path):
    path = write(tmp_path / "a.csv", "gene;rate;note\n007;0,5;x\nNA;2;y\n")
    assert read_table(path).to_dict("list") == {"gene": ["007", "NA"], "rate": [0.5, 2], "note": ["x", "y"]}
    assert read_table(path, header=False)[1].tolist() == ["rate", "0,5", "2"]
    for first in ("SRC", "ID1", "Set", "Sample 1"):
        assert read_names(write(tmp_path / "a.txt", f"{first}\n\nTP53 \n")) == [first, "TP53"]

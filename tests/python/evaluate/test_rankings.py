import gzip

import numpy as np
import pandas as pd
import polars as pl
import pytest

import genesift as gs
from genesift import GenesiftWarning, InputError, evaluate

ORDER = ["TP53", "TTN", "KMT2C", "MUC16", "KRAS", "OBSCN"]
KNOWN = ["TP53", "KMT2C", "KRAS"]
PVALUES = [1e-9, 1e-6, 1e-4, 0.01, 0.2, 0.9]
SCORES = [6.5, 5.5, 4.5, 3.5, 2.5, 1.5]
ENTREZ = [7157, 7273, 58508, 94025, 3845, 84033]
AVERAGE_PRECISION = (1 + 2 / 3 + 3 / 5) / 3


def average_precision(ranking, known=KNOWN, **options):
    return evaluate.areas(ranking, known, **options)["average_precision"].item()


def backwards(**columns):
    return pd.DataFrame(columns)[::-1].reset_index(drop=True)


@pytest.mark.parametrize(
    "ranking",
    [
        ORDER,
        np.array(ORDER),
        pd.Index(ORDER),
        pd.Series(ORDER),
        ENTREZ,
        ["TP53", "TTN", "MLL3", "MUC16", "ENSG00000133703.11", "OBSCN"],
        dict(zip(ORDER, SCORES, strict=True)),
        pd.Series(SCORES, ORDER)[::-1],
        pd.Series(SCORES, ENTREZ).rename_axis("gene")[::-1],
        dict(zip(ENTREZ, SCORES, strict=True)),
        backwards(Rank=range(1, 7), HGNC=ORDER),
        pd.Series(PVALUES, ORDER, name="pvalue")[::-1],
        backwards(gene=ORDER, rank=range(1, 7), score=PVALUES),
        backwards(Hugo_Symbol=ORDER, length=SCORES[::-1], P_Value=PVALUES),
        backwards(gene=ORDER, fitness=SCORES),
        backwards(gene=[float(number) for number in ENTREZ], score=SCORES),
        backwards(names=ORDER, pvals_adj=PVALUES),
        pd.DataFrame({"logFC": SCORES[::-1], "P.Value": PVALUES}, ORDER),
        pl.DataFrame({"gene": ORDER[::-1], "score": SCORES[::-1]}),
    ],
)
def test_every_form_of_a_ranking_gives_one_answer(ranking):
    assert average_precision(ranking) == pytest.approx(AVERAGE_PRECISION)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "\n".join(ORDER) + "\n"),
        ("headed.txt", "\ufeffGene\r\n" + "\r\n".join(ORDER)),
        ("ids.txt", "\n".join(map(str, ENTREZ))),
        ("gsea.rnk", backwards(gene=ORDER, score=SCORES).to_csv(sep="\t", header=False, index=False)),
        ("mutsig.txt.gz", backwards(gene=ORDER, N=SCORES, p=PVALUES, q=1.0).to_csv(sep="\t", index=False)),
        ("excel.csv", backwards(gene=ORDER, score=SCORES).to_csv(sep=";", decimal=",", index=False)),
        ("pandas.csv", pd.Series(SCORES, ORDER)[::-1].to_csv()),
        ("ranks.csv", backwards(rank=range(1, 7), HGNC=ORDER).to_csv(index=False)),
        ("unusual.csv", backwards(Locus=ORDER, score=SCORES).to_csv()),
        ("numbered.csv", backwards(gene=ORDER, weight=SCORES).to_csv()),
        (
            "limma.tsv",
            "logFC\tP.Value\n" + backwards(a=ORDER, b=0.5, c=PVALUES).to_csv(sep="\t", header=False, index=False),
        ),
    ],
)
def test_files_as_tools_write_them(tmp_path, name, text):
    path, known = tmp_path / name, tmp_path / "census.tsv"
    path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    known.write_text("gene\trole\n" + "".join(f"{gene}\tTSG\n" for gene in KNOWN))
    row = evaluate.areas(path, known).iloc[0]
    assert (row["ranking"], row["n_genes"], row["n_known"]) == (name.split(".")[0], 6, 3)
    assert row["average_precision"] == pytest.approx(AVERAGE_PRECISION)


def test_an_unclear_column_is_asked_for():
    table = backwards(gene=ORDER, a=SCORES, b=PVALUES)
    with pytest.raises(InputError, match="`column` to one of: a, b"):
        average_precision(table)
    with pytest.raises(InputError, match="column named c"):
        average_precision(table.drop(columns="b"), column="c")
    assert average_precision(table, column="b", ascending=True) == pytest.approx(AVERAGE_PRECISION)


@pytest.mark.parametrize(
    ("ranking", "known", "message"),
    [
        ([], KNOWN, "no genes"),
        (ORDER, [], "no genes"),
        (SCORES, KNOWN, "without gene names"),
        (pd.Series(SCORES).sort_values(), KNOWN, "without gene names"),
        (backwards(n=range(6), score=SCORES), KNOWN, "No column holds gene names"),
        (3, KNOWN, "must come as a list"),
        (ORDER, ["Trp53"], "Check the species"),
        (ORDER, ORDER, "Every gene"),
        (backwards(gene=ORDER, pvalue=["<0.001", *PVALUES[1:]]), KNOWN, "must hold numbers, not <0.001"),
    ],
)
def test_bad_input_is_named(ranking, known, message):
    with pytest.raises(InputError, match=message):
        evaluate.areas(ranking, known)


def test_a_repeated_gene_keeps_its_best_place():
    with pytest.warns(GenesiftWarning, match="TP53"):
        assert average_precision([*ORDER, "TP53"]) == pytest.approx(AVERAGE_PRECISION)


def test_a_column_and_its_direction_apply_only_where_it_is():
    rankings = {"odd": backwards(gene=ORDER, a=SCORES, b=PVALUES), "usual": backwards(gene=ORDER, score=SCORES)}
    areas = evaluate.areas(rankings, KNOWN, column="b", ascending=True)
    np.testing.assert_allclose(areas["average_precision"], AVERAGE_PRECISION)


def test_cohorts_in_one_table_are_never_pooled():
    table = pd.DataFrame({"method": "tool", "cohort": ["GBM"] * 6 + ["LGG"] * 6, "gene": ORDER + ORDER[::-1]})
    assert evaluate.areas(table, KNOWN).set_index("ranking")["auc"].to_dict() == pytest.approx(
        {"GBM": 2 / 3, "LGG": 1 / 3}
    )


def test_genes_that_mcgfinder_orders_by_name_alone_are_tied():
    genes = pd.DataFrame(
        {"gene": list("zabc"), "rank": [1, 2, 3, 4], "pvalue": 1.0, "qvalue": 1.0, "n_mutated": [2, 1, 1, 1]}
    )
    assert evaluate.roc(genes, ["a"])["cutoff"].tolist() == [0, 1, 4]


def test_one_gene_may_come_without_a_list():
    assert average_precision(ORDER, "TTN") == 0.5


def test_a_set_has_no_order():
    assert evaluate.areas(set(ORDER), KNOWN)["auc"].item() == 0.5


def test_rankings_are_judged_on_the_same_genes_with_the_unlisted_last():
    table = pd.DataFrame({"method": ["full"] * 6 + ["short"] * 2, "gene": [*ORDER, "TP53", "TTN"]})
    areas = evaluate.areas(table, KNOWN).set_index("ranking")
    assert areas["n_genes"].to_dict() == {"full": 6, "short": 6}
    assert areas.loc["short", "auc"] == pytest.approx((3 + 2 * 1) / 9)
    assert evaluate.areas({"gene": 1, "TP53": 2, "TTN": np.nan}, ["TTN"])["auc"].item() == 0


def test_universe_and_exclude():
    row = evaluate.areas(ORDER, [*KNOWN, "APC"], universe=[*ORDER[1:], "APC"], exclude=["MLL3"]).iloc[0]
    assert (row["n_genes"], row["n_known"]) == (5, 2)
    assert 19_000 < evaluate.areas(ORDER, KNOWN, universe="protein-coding")["n_genes"].item() < 21_000


def test_a_list_that_lacks_most_known_genes_says_so():
    with pytest.warns(GenesiftWarning, match="lacks 2 of the 3 known genes"):
        evaluate.areas(ORDER[:2], KNOWN)


class TestCocaResults:
    @pytest.fixture
    def simulation(self):
        return evaluate.one_condition(10)

    def run(self, simulation, **options):
        sets = {"one": simulation.known, "two": simulation.truth[-30:]}
        return gs.coca(simulation.expression, sets, transform="none", center=False, **options)

    def test_guides_count_neither_for_coca_nor_for_its_rivals(self, simulation):
        result = self.run(simulation, top="all")
        assert evaluate.areas(result, simulation.truth).set_index("ranking")["n_known"].to_dict() == {
            "one": 150,
            "two": 170,
        }
        rankings = {"coca": result, "variance": simulation.expression.var(axis=1)}
        assert evaluate.areas(rankings, simulation.truth, gene_set="one")["n_known"].tolist() == [150, 150]
        assert evaluate.areas(result, simulation.truth, keep_guides=True)["n_known"].tolist() == [200, 200]
        with pytest.raises(InputError, match="cannot test it"):
            evaluate.areas(result, simulation.known)

    def test_a_ranking_cut_short_needs_its_universe(self, simulation, tmp_path):
        result = self.run(simulation)
        gs.write(result, tmp_path, report=False)
        for ranking in (result, result.genes, tmp_path, tmp_path / "genes.tsv"):
            with pytest.raises(InputError, match="only its first 500"):
                evaluate.fisher(ranking, simulation.truth, top=100)
        test = evaluate.fisher(
            tmp_path, simulation.truth, top=100, universe=simulation.expression.index, keep_guides=True
        )
        whole = evaluate.fisher(self.run(simulation, top="all"), simulation.truth, top=100, keep_guides=True)
        assert test["pvalue"].tolist() == whole["pvalue"].tolist()
        assert evaluate.overlap(result, top=100)["pvalue"].isna().all()

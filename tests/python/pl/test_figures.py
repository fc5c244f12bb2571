import dataclasses
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy import stats

import genesift as gs
from genesift import pl
from genesift.results.stored import to_uns
from made_results import AWKWARD, drivers_result, members_result
from seen_figures import assert_legible, row_names, written

DRIVER_FIGURES = [pl.oncoplot, pl.observed_expected, pl.qq, pl.network]
MEMBER_FIGURES = [pl.ranking, pl.direction, pl.heatmap, pl.gene_sets]

pytestmark = pytest.mark.filterwarnings("error")


def points(figure, colour):
    lines = [line for line in figure.axes[0].lines if line.get_color() == colour]
    return np.vstack([line.get_xydata() for line in lines])


@pytest.mark.parametrize("draw", DRIVER_FIGURES)
@pytest.mark.parametrize(
    "case",
    [
        {"n_samples": 10, "n_drivers": 0},
        {"n_samples": 10_000, "n_drivers": 80},
        {"preset": "paper", "n_drivers": 1, "classes": ["Mutated"]},
    ],
    ids=["no driver", "large", "paper, matrix"],
)
def test_driver_figures_are_legible(draw, case):
    assert_legible(draw(drivers_result(**case)))


@pytest.mark.parametrize("draw", MEMBER_FIGURES)
@pytest.mark.parametrize(
    "case",
    [
        {"n_samples": 10, "n_sets": 100, "names": ["a very long name " * 8]},
        {"n_samples": 10_000, "conditions": ["tumour", "normal"]},
        {"preset": "paper", "n_samples": 45, "top": 1},
    ],
    ids=["many sets", "large, two conditions", "paper, one gene"],
)
def test_member_figures_are_legible(draw, case):
    assert_legible(draw(members_result(**case)))


def test_many_tracks_with_long_names_are_legible():
    result = drivers_result()
    names = [f"Anatomic subdivision {number}" for number in range(7)]
    result.clinical[names] = [[f"Mucinous adenocarcinoma {row % 9}"] * 7 for row in range(60)]
    assert_legible(pl.oncoplot(result, tracks=names))


def test_an_anndata_gives_the_figure_of_the_result_that_it_holds():
    adata = AnnData(uns={"first": to_uns(drivers_result()), "coca": to_uns(members_result())})
    assert written(pl.oncoplot(adata)) == written(pl.oncoplot(drivers_result()))
    assert written(pl.heatmap(adata, key="coca")) == written(pl.heatmap(members_result()))


def test_long_rankings_become_points():
    result = members_result(n_sets=100)
    genes, sets = pl.ranking(result, top=80), pl.gene_sets(result, top=100)
    assert points(genes, "#E69F00")[:, 0].tolist() == list(range(1, 81, 4))
    assert points(sets, "#D55E00").tolist() == result.sets.query("significant")[["n_found", "auc"]].to_numpy().tolist()
    assert_legible(genes)
    assert_legible(sets)


def test_oncoplot_puts_each_mutation_in_its_cell():
    rows = [
        ("GENE0", "S0", "Missense_Mutation"),
        ("GENE0", "S0", "Missense_Mutation"),
        ("GENE0", "S1", "Missense_Mutation"),
        ("GENE0", "S1", "Nonsense_Mutation"),
        ("GENE1", "S3", "Nonsense_Mutation"),
        ("GENE1", "S2", "Not sequenced"),
    ]
    result = dataclasses.replace(
        drivers_result(n_samples=4), mutations=pd.DataFrame(rows, columns=["gene", "sample", "variant_class"])
    )
    figure = pl.oncoplot(result, genes=["GENE1", "GENE0"], tracks="group")
    ax = figure.axes[0]
    legend, strips = ax.get_legend(), ax.collections[0]
    key = {
        text.get_text(): symbol.get_color() for symbol, text in zip(legend.legend_handles, legend.texts, strict=True)
    }

    def read(row, labels):
        own = {to_hex(key[label]): label for label in labels}
        cells = zip(strips.get_paths(), strips.get_facecolors(), strict=True)
        cells = [(path, to_hex(colour)) for path, colour in cells]
        return [next(own.get(c, "") for path, c in cells if path.contains_point((x + 0.5, row))) for x in range(4)]

    # Subgroup 1 holds S3 and S0, then come S1 and S2.
    kinds = ["Missense", "Nonsense", "Several kinds", "Not sequenced"]
    assert row_names(figure)[:4] == ["GENE1", "GENE0", "Subgroup", "group"]
    assert read(0, kinds) == ["Nonsense", "", "", "Not sequenced"]
    assert read(1, kinds) == ["", "Missense", "Several kinds", ""]
    assert read(ax.get_yticks()[3], ["female", "male"]) == ["male", "female", "male", "female"]
    assert [text.get_text() for text in ax.texts if "%" in text.get_text()] == ["33%", "50%"]


def test_tracks_pool_rare_groups_and_know_missing_values():
    result = drivers_result()
    result.clinical["site"] = ["a"] * 30 + [f"rare {number}" for number in range(29)] + [""]
    result.clinical["days"] = ["-Inf", *map(str, range(100, 159))]
    texts = written(pl.oncoplot(result, tracks=["site", "days"]))
    assert {"a", "23 others", "100", "158"} <= set(texts)
    assert texts.count("Unknown") == 2
    assert "site" not in row_names(pl.oncoplot(result))


def test_groups_keep_their_natural_order_and_clusters_are_not_amounts():
    result = members_result()
    result.clinical["day"] = ["day 10", "day 2", None] * 8
    result.clinical["cluster"] = pd.Categorical([str(number) for number in range(8)] * 3)
    for by, names in {"day": ["day 2", "day 10"], "cluster": list("01234567")}.items():
        assert [label.get_text() for label in pl.direction(result, by=by).axes[0].get_xticklabels()] == names


def test_genes_that_are_not_significant_are_not_passed_off_as_drivers():
    result = drivers_result(n_drivers=0)
    assert pl.oncoplot(result).axes[0].get_title("left").startswith("No gene at q < 0.05")
    assert "Not significant" in written(pl.network(result))
    assert not any(text.startswith("GENE") for text in written(pl.qq(result)))


def test_observed_against_expected_shows_the_table():
    result = drivers_result()
    drawn = points(pl.observed_expected(result), "#D55E00")
    np.testing.assert_array_equal(drawn, result.drivers[["expected", "n_mutated"]])


def test_qq_matches_the_order_statistics_of_uniform_pvalues():
    result = drivers_result()
    result.genes.loc[0, "pvalue"] = 0
    figure = pl.qq(result)
    drawn, k = points(figure, "#D55E00"), np.arange(1, 13)
    np.testing.assert_allclose(10 ** -drawn[:, 0], stats.beta.mean(k, 401 - k))
    np.testing.assert_allclose(10 ** -drawn[:, 1], result.drivers["pvalue"], atol=1e-300)
    band = figure.axes[0].collections[0].get_paths()[0].vertices
    assert band[:, 1].max() == pytest.approx(-np.log10(stats.beta.ppf(0.025, 1, 400)))
    assert set(result.drivers["gene"]) <= set(written(figure))


def test_network_links_the_right_genes_and_names_them_all():
    result = drivers_result(n_drivers=25)
    figure = pl.network(result)
    ax = figure.axes[0]
    name_at = {text.xy: text.get_text() for text in ax.texts}
    drawn = {frozenset(name_at[tuple(end)] for end in link) for link in ax.collections[0].get_segments()}
    drivers = set(result.drivers["gene"])
    assert drawn == {frozenset(pair) for pair in result.edges.to_numpy() if set(pair) <= drivers}
    assert drivers <= set(written(figure))


def test_ranking_marks_the_known_genes():
    result = members_result()
    figure = pl.ranking(result, top=10)
    assert row_names(figure) == [f"GENE{number}" for number in range(10)]
    assert points(figure, "#E69F00").tolist() == [[result.genes["participation"][row], row] for row in (0, 4, 8)]


def test_ranking_says_which_way_a_change_goes():
    figure = pl.ranking(members_result(conditions=["normal", "tumour"]))
    assert figure.axes[0].get_xlabel().endswith("tumour less normal")


def test_direction_over_time_joins_the_means_of_each_condition():
    result = members_result(conditions=["a", "b"])
    courses = [line.get_xydata() for line in pl.direction(result, by="hours").axes[0].lines[1:]]
    means = result.samples.merge(result.clinical).groupby(["condition", "hours"])["weight"].mean()
    np.testing.assert_allclose(courses, [means[condition].reset_index() for condition in "ab"])


def test_heatmap_is_the_standardised_expression_in_order():
    result = members_result()
    figure = pl.heatmap(result, top=12, by="hours")
    order = result.samples.merge(result.clinical).sort_values(["hours", "activity"])["sample"].tolist()
    values = result.profiles.astype({"sample": str}).pivot(index="gene", columns="sample", values="value")
    expected = stats.zscore(values.loc[row_names(figure)[:12], order].to_numpy(), axis=1, ddof=1)
    np.testing.assert_allclose(figure.axes[0].images[0].get_array(), expected)
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == order


def test_two_conditions_do_not_look_like_low_and_high_expression():
    ax = pl.heatmap(members_result(conditions=["a", "b"])).axes[0]
    values, strip = ax.images[0].get_cmap()(np.linspace(0, 1, 100)), ax.collections[0].get_facecolors()
    assert len(strip) == 2
    assert np.linalg.norm(strip[:, None] - values, axis=2).min() > 0.25


def test_users_text_stays_text():
    drivers, members = drivers_result(names=AWKWARD), members_result(names=AWKWARD, n_sets=7)
    for draw in DRIVER_FIGURES:
        assert set(AWKWARD) <= set(written(draw(drivers))), draw
    oncoplot = written(pl.oncoplot(drivers))
    assert [oncoplot.count(text) for text in AWKWARD] == [2] * len(AWKWARD)
    for figure in (pl.ranking(members), pl.heatmap(members), pl.direction(members, by="group", color="group")):
        assert set(AWKWARD) <= set(written(figure))
    assert any(text.startswith("$x$ (") for text in written(pl.gene_sets(members)))


def test_figures_share_a_users_figure():
    figure = Figure(figsize=(15, 18))
    axes = figure.subfigures(2)[0].subplots(4, 2).flat
    results = [drivers_result()] * 4 + [members_result()] * 4
    for draw, result, ax in zip(DRIVER_FIGURES + MEMBER_FIGURES, results, axes, strict=True):
        assert draw(result, ax=ax) is figure
        assert ax.has_data()
    assert "QQ plot" in written(figure)


def test_figures_and_reports_leave_matplotlib_alone():
    code = """
import sys, matplotlib, genesift as gs, genesift.report, made_results
before = matplotlib.rcParams.copy()
result = made_results.drivers_result()
assert gs.pl.qq(result)._repr_png_().startswith(b"\\x89PNG")
genesift.report.begin_report(result)()
assert dict.items(matplotlib.rcParams) == dict.items(before)
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[1])


@pytest.mark.parametrize(
    ("draw", "options", "message"),
    [
        (pl.oncoplot, {"genes": ["GENE0", "TP35"]}, "Not among them: TP35"),
        (pl.oncoplot, {"tracks": "stage"}, "no annotation named stage. Choose `tracks` among: group, age, hours"),
        (pl.network, {"top": 0}, "`top` must be a whole number"),
        (pl.ranking, {"gene_set": "WNT"}, "WNT is not in the result"),
        (pl.direction, {"by": "day"}, "Choose `by` among"),
        (pl.direction, {"value": "score"}, "one of weight, activity"),
    ],
)
def test_mistakes_get_their_remedy(draw, options, message):
    with pytest.raises(gs.InputError, match=message):
        draw(drivers_result() if draw in DRIVER_FIGURES else members_result(), **options)


def test_a_heatmap_without_kept_expression_says_how_to_get_it():
    result = members_result()
    with pytest.raises(gs.InputError, match="alone"):
        pl.heatmap(dataclasses.replace(result, profiles=result.profiles.head(0)))


def test_the_other_methods_result_is_refused():
    with pytest.raises(gs.InputError):
        pl.oncoplot(members_result())

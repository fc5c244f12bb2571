import dataclasses

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import genesift as gs
from genesift import InputError, pl
from genesift.results.palette import palette
from made_results import drivers_result
from seen_figures import assert_legible, row_names, written

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def result():
    cohort = gs.evaluate.simulate_cohort(200, burden=30, subgroups=(0.4, 0.3))
    clinical = cohort.samples.assign(subgroup=cohort.samples["subgroup"].map({0: "$x$", 1: "<b>", 2: "second"}))
    return gs.mcgfinder(cohort.mutations, clinical=clinical, groups="subgroup")


@pytest.mark.parametrize("top", [2, 25])
@pytest.mark.parametrize("draw", [pl.subgroups, pl.pairs, pl.groups, pl.oncoplot])
def test_figures_are_legible(result, draw, top):
    assert_legible(draw(result, top=top))


@pytest.mark.parametrize("draw", [pl.subgroups, pl.pairs, pl.groups])
def test_a_result_without_the_table_is_told_how_to_get_it(draw):
    with pytest.raises(InputError, match=r"preset|`groups`"):
        draw(drivers_result())


def boxes(collection):
    """Each rectangle's middle, height and colour."""
    rows = [
        (*corners[:4].mean(axis=0), np.ptp(corners[:4, 1]), to_hex(colour))
        for path, colour in zip(collection.get_paths(), collection.get_facecolors(), strict=True)
        for corners in path.vertices.reshape(-1, 5, 2)
    ]
    return pd.DataFrame(rows, columns=["x", "y", "height", "colour"])


def test_profiles_show_each_share_and_colour_only_markers(result):
    ax = pl.subgroups(result, top=100).axes[0]
    bars, genes = boxes(ax.collections[1]), [label.get_text() for label in ax.get_xticklabels()]
    bars.index = [(round(y) + 1, genes[round(x)]) for x, y in zip(bars["x"], bars["y"], strict=True)]
    assert len(bars) == len(result.profiles)
    bars = bars.loc[list(zip(result.profiles["component"], result.profiles["gene"], strict=True))]
    np.testing.assert_allclose(bars["height"], 0.8 * result.profiles["share"])
    assert (bars["colour"] == palette("ink")["grey"]).tolist() == (~result.profiles["marks"]).tolist()


def test_the_oncoplot_names_the_subgroups(result):
    first = result.subgroups.iloc[0]
    assert f"1: {first['label']} (n = {first['n_samples']})" in written(pl.oncoplot(result))


def test_only_significant_pairs_are_coloured_and_by_their_direction(result):
    inks = {colour.lower(): name for name, colour in palette("ink").items()}
    ax = pl.pairs(result, top=100).axes[0]
    cells, genes = boxes(ax.collections[0]).round(), np.array(result.run["compared"])
    cells.index = list(map(tuple, genes[cells[["x", "y"]].astype(int)]))
    assert len(cells) == len(result.pairs)
    cells = cells.loc[list(zip(result.pairs["gene"], result.pairs["other"], strict=True))].reset_index()
    colours = cells["colour"].map(inks)
    is_called = result.pairs["qvalue"] < 0.05
    assert colours.isin(["blue", "sky"]).equals(is_called & (result.pairs["log_odds"] < 0))
    assert colours.isin(["orange", "vermilion"]).equals(is_called & (result.pairs["log_odds"] > 0))
    assert (cells["x"] < cells["y"]).all()


def test_two_groups_have_one_row_for_each_gene_with_its_odds_ratio(result):
    table = result.groups[result.groups["group"] != "second"]
    figure = pl.groups(dataclasses.replace(result, groups=table), top=5)
    odds = np.exp(table[table["group"] == "<b>"].set_index("gene")["log_odds"])
    np.testing.assert_allclose(figure.axes[0].collections[1].get_offsets()[:, 0], odds[row_names(figure)])
    assert figure.axes[0].get_title("left").startswith("<b> against $x$")
    assert row_names(pl.groups(table, top=5)) == row_names(figure)

"""COCA's figures show what was sorted and what was tested."""

import numpy as np
import pytest
from anndata import AnnData

import genesift as gs
from genesift import pl
from made_expression import module, planted
from seen_figures import assert_legible, row_names, written

CONDITIONS = {"conditions": list("ab") * 12}
PAPER = {"preset": "paper", "n_bootstraps": 5}


@pytest.mark.parametrize(
    ("options", "verdict", "has_bars"),
    [
        ({}, "candidates: ", False),
        (CONDITIONS, "change in any gene: q = ", False),
        (PAPER, "Coordinated", True),
        (PAPER | CONDITIONS, "the change was not tested", False),
    ],
)
def test_the_ranking_shows_the_score_and_what_was_tested(options, verdict, has_bars):
    result = gs.coca(planted(), module(), **options)
    figure = pl.ranking(result, top=45)
    (ax,) = figure.axes
    points = np.vstack([line.get_xydata() for line in ax.lines])
    np.testing.assert_array_equal(points[np.argsort(points[:, 1]), 0], result.genes["score"][:45])
    assert verdict in ax.get_title(loc="left")
    assert len(ax.collections) == 1 + has_bars
    assert ("Candidate" in written(figure)) == (not result.candidates.empty)
    assert_legible(figure)


def test_after_a_test_the_sets_show_their_change_of_activity():
    values = planted()
    values.iloc[40:80, 1::2] += 5
    result = gs.coca(values, {"steady": module(0), "raised": module(1)}, **CONDITIONS)
    figure = pl.gene_sets(result)
    assert row_names(figure) == ["raised (20)", "steady (20)"]
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[result.sets["activity_change"][1], 0]]


@pytest.mark.parametrize("options", [{}, {"conditions": "arm", "covariates": "batch"}])
def test_with_the_data_any_set_has_the_heatmap_of_its_own_run(options):
    adata = AnnData((2 ** planted(n_genes=2000).T).round())
    adata.obs = adata.obs.assign(arm=[None, *"ab" * 11, "a"], batch=list("xyz") * 8)
    sets = {str(i): module(count=10 + i) for i in range(10)} | {"last": module(9)}
    expected = pl.heatmap(gs.coca(adata, {"last": sets["last"]}, **options), tracks="arm").axes[0].images[0].get_array()
    result = gs.coca(adata, sets, **options)
    with pytest.raises(gs.InputError, match="Give the data as `expression`"):
        pl.heatmap(result, "last")
    with pytest.raises(gs.InputError, match="lacks the result's samples"):
        pl.heatmap(result, "last", expression=planted().add_prefix("other"))
    gs.tl.coca(adata, sets, **options)
    for figure in (pl.heatmap(result, "last", expression=adata), pl.heatmap(adata, "last")):
        np.testing.assert_allclose(figure.axes[0].images[0].get_array(), expected, atol=1e-4)

import inspect

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from genesift import pl
from genesift.results.annotation import as_anndata
from made_results import drivers_result, members_result
from seen_figures import row_names


@pytest.fixture
def windows(monkeypatch):
    """The figures that pyplot held at each call of `show`."""
    shown = []
    pyplot.switch_backend("agg")
    # Other tests in this process draw through pyplot.
    pyplot.close("all")
    monkeypatch.setattr(pyplot, "show", lambda: shown.append([pyplot.figure(n) for n in pyplot.get_fignums()]))
    yield shown
    pyplot.close("all")


@pytest.mark.parametrize("name", pl.__all__)
def test_every_figure_takes_and_documents_show(name):
    assert inspect.signature(getattr(pl, name)).parameters["show"].default is False
    assert "\nshow\n" in getattr(pl, name).__doc__


def test_a_figure_is_shown_only_when_asked(windows):
    assert isinstance(pl.oncoplot(drivers_result(), show=False), Figure)
    assert not windows
    assert not pyplot.get_fignums()
    assert pl.oncoplot(drivers_result(), show=True) is None
    assert "GENE0" in row_names(windows[0][0])


def test_a_figure_of_pyplot_is_shown_once(windows):
    figure, ax = pyplot.subplots()
    pl.qq(drivers_result(), ax=ax, show=True)
    assert windows == [[figure]]


@pytest.mark.parametrize(("draw", "made"), [(pl.oncoplot, drivers_result), (pl.heatmap, members_result)])
def test_columns_added_to_obs_after_the_run_are_drawn(draw, made):
    adata = as_anndata(made())
    adata.obs["later"] = ["early" if at < 5 else "late" for at in range(adata.n_obs)]
    adata.obs["group"] = "renamed"
    figure = draw(adata[::-1].copy(), tracks=["later", "group"])
    key = {text.get_text() for text in figure.axes[0].get_legend().get_texts()}
    assert {"early", "late", "renamed"} <= key
    assert "Unknown" not in key


def test_samples_taken_out_of_the_anndata_keep_their_annotation():
    adata = as_anndata(drivers_result())[:10].copy()
    assert "Unknown" not in [text.get_text() for text in pl.oncoplot(adata).axes[0].get_legend().get_texts()]

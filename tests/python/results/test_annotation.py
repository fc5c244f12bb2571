import numpy as np
import pytest
from anndata import AnnData
from anndata.experimental import read_lazy

import genesift as gs
from made_expression import module, planted


def test_a_name_that_the_reader_trims_keeps_its_own_values():
    tidy = AnnData(planted().T)
    padded = tidy.copy()
    padded.obs_names = [f"{name} " if at == 3 else name for at, name in enumerate(tidy.obs_names)]
    for adata in (tidy, padded):
        gs.tl.coca(adata, module())
    assert np.isfinite(tidy.obsm["coca"]).all()
    np.testing.assert_array_equal(padded.obsm["coca"], tidy.obsm["coca"])


def test_padded_names_keep_their_subgroup_and_rank(small_maf):
    tidy = gs.read_maf(small_maf)
    tidy = AnnData(tidy.X, tidy.obs, tidy.var)
    padded = tidy.copy()
    padded.obs_names, padded.var_names = tidy.obs_names + " ", " " + tidy.var_names
    for adata in (tidy, padded):
        gs.tl.mcgfinder(adata)
    assert padded.obs["mcgfinder_component"].tolist() == tidy.obs["mcgfinder_component"].tolist()
    np.testing.assert_array_equal(padded.var["mcgfinder_rank"], tidy.var["mcgfinder_rank"])


def test_activity_is_stored_under_the_sets_names_and_takes_no_name_that_is_in_use(tmp_path):
    adata = AnnData(planted().T)
    adata.obs["mine"] = 1.0
    sets = {"a/b": module(0), "mine": module(1), "g0007": module(2), "tiny": module(count=2)}
    for _ in range(2):
        gs.tl.coca(adata, sets)
    assert list(adata.obs) == ["mine", "a_b", "coca_mine", "coca_g0007"]
    assert list(adata.obsm["score_coca"]) == ["a_b", "mine", "g0007"]
    assert (adata.obs["mine"] == 1).all()
    activity = gs.get.result(adata).samples["activity"].to_numpy().reshape(3, -1).T
    np.testing.assert_array_equal(adata.obs.iloc[:, 1:], activity)
    np.testing.assert_array_equal(adata.obsm["score_coca"], activity)
    adata.write_h5ad(tmp_path / "annotated.h5ad")


def test_a_subset_of_genes_gets_a_hint_at_its_raw():
    whole = AnnData(planted().T)
    whole.raw = whole
    subset = whole[:, 14:].copy()
    with pytest.warns(gs.GenesiftWarning, match="has 6 of the known genes, and its .raw has 20. Set `use_raw`"):
        gs.tl.coca(subset, module())
    gs.tl.coca(subset, module(), use_raw=True)
    assert gs.get.ranking(subset)["score"].equals(gs.coca(whole, module()).genes["score"])


def test_activity_is_stored_in_lazily_read_data(tmp_path):
    AnnData(planted().T).write_h5ad(tmp_path / "data.h5ad")
    lazy = read_lazy(tmp_path / "data.h5ad")
    gs.tl.coca(lazy, {"module": module()})
    np.testing.assert_array_equal(lazy.obs["module"], lazy.obsm["score_coca"]["module"])

import numpy as np
from anndata import AnnData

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

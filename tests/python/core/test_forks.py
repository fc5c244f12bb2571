import multiprocessing

import pytest

import genesift as gs


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_pool_fails_at_once_with_the_remedy(small_maf):
    gs.read_maf(small_maf)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for function, arguments in [(gs.mcgfinder, [small_maf]), (gs.go_sets, []), (gs.datasets.simulated_cohort, [])]:
            with pytest.raises(gs.GenesiftError, match="spawn"):
                pool.apply_async(function, arguments).get(timeout=20)

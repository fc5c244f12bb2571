from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import genesift as gs
from genesift.core.threads import one_blas_thread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_overlapping_calls_hold_blas_until_the_last_ends():
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


def test_calls_from_threads_leave_blas_as_it_was():
    cells, known = gs.datasets.myoblasts()[:60], gs.datasets.muscle_genes()
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n_genes: gs.coca(cells[:, :n_genes].copy(), known), [2000, 3000, 4000]))
        assert blas_threads() == {2}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_no_digit_depends_on_the_threads_of_blas(shared_data, preset):
    """A worker of `n_jobs` has fewer of them than its caller."""
    cohort, results = gs.read_maf(shared_data / "tcga/KIRP.maf.gz"), []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads, "blas"):
            results.append(gs.mcgfinder(cohort, preset=preset))
    for name, table in results[0].tables().items():
        pd.testing.assert_frame_equal(table, results[1].tables()[name], check_exact=True)

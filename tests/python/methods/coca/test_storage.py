"""The same values, however they are stored: dense, sparse, on disk or on a Dask cluster."""

import tracemalloc

import anndata
import dask.array
import distributed
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genesift as gs
from genesift.methods.coca.inputs import blocks
from made_expression import cells, left_out, module, plain, planted, recovered


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 10_000)


def stored_as(adata, form, folder):
    adata = adata.copy()
    if "dense" in form:
        adata.X = adata.X.toarray()
    if "csc" in form:
        adata.X = adata.X.tocsc()
    if "dask" in form:
        adata.X = dask.array.from_array(adata.X, chunks=(70, 300))
    if "backed" in form or "lazy" in form:
        adata.write_h5ad(folder / "cells.h5ad")
        path = folder / "cells.h5ad"
        return anndata.read_h5ad(path, backed="r") if "backed" in form else anndata.experimental.read_lazy(path)
    return adata


@pytest.mark.parametrize("n_cells", [120, 400])
@pytest.mark.parametrize(
    "form", ["dense", "csc", "dense dask", "backed", "backed dense", "backed csc", "lazy", "lazy csc"]
)
def test_storage_does_not_change_the_result(form, n_cells, tmp_path):
    adata = cells(n_cells, depth=0.6, n_genes=800)[np.random.default_rng(0).permutation(n_cells)].copy()
    expected, found = (gs.coca(each, module(), top="all") for each in (adata, stored_as(adata, form, tmp_path)))
    scores = [plain(each.genes).set_index("gene")["score"].sort_index() for each in (expected, found)]
    np.testing.assert_allclose(*scores, atol=0.01)
    np.testing.assert_allclose(expected.samples["weight"], found.samples["weight"], atol=1e-4)
    np.testing.assert_allclose(expected.sets["auc"], found.sets["auc"], atol=0.001)
    assert recovered(found) >= 0.75


def test_many_cells_in_any_order_and_any_threads_give_one_result():
    adata, rng = cells(), np.random.default_rng(0)
    shuffled = adata[rng.permutation(400), rng.permutation(400)].copy()
    assert gs.coca(adata, module(), n_jobs=1).genes.equals(gs.coca(shuffled, module(), n_jobs=2).genes)


def test_sparse_counts_with_an_empty_cell_and_missing_values_are_left_unchanged():
    adata = cells(depth=0.6)
    adata.X.data[: adata.X.indptr[1]] = 0
    adata.X.data[-1] = np.nan
    before = adata.X.copy()
    result = gs.coca(adata, module(), preset="paper", n_bootstraps=10)
    assert left_out(result, "expression", "samples") == {"used": 399, "no values": 1}
    assert recovered(result) >= 0.9
    np.testing.assert_array_equal(adata.X.data, before.data)


def test_infinite_values_on_disk_are_refused():
    values = planted().T
    values.iloc[0, 0] = -np.inf
    adata = anndata.AnnData(values)
    adata.X = dask.array.from_array(adata.X)
    with pytest.raises(gs.InputError, match="1 infinite values"):
        gs.coca(adata, module())


def test_sparse_input_is_never_made_dense(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 200_000)
    counts = sparse.random_array((30_000, 4000), density=0.005, format="csr", dtype=np.float32, rng=0).ceil() * 2
    adata = anndata.AnnData(counts, var=pd.DataFrame(index=[f"g{i:04d}" for i in range(4000)]))
    tracemalloc.start()
    gs.coca(adata, module())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 4000 * 4 / 4


def test_data_larger_than_the_clusters_memory(tmp_path):
    memory_limit, path = 400e6, tmp_path / "large.h5ad"
    values, n_repeats = planted(1000, 2000, strength=0.5).T, 26
    names = pd.DataFrame(index=[f"c{i}" for i in range(n_repeats * len(values))])
    anndata.AnnData(obs=names, var=pd.DataFrame(index=values.columns)).write_h5ad(path)
    with h5py.File(path, "a") as file:
        file.pop("X", None)
        matrix = file.create_dataset("X", (len(names), 2000), float, chunks=(500, 2000))
        matrix.attrs.update({"encoding-type": "array", "encoding-version": "0.2.0"})
        for start in range(0, len(names), len(values)):
            matrix[start : start + len(values)] = values.to_numpy()
        assert matrix.nbytes > memory_limit
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, memory_limit=memory_limit, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        worker = client.scheduler_info()["workers"].keys()
        result = gs.coca(anndata.experimental.read_lazy(path), module())
        assert client.scheduler_info()["workers"].keys() == worker
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 100
    path.unlink()
    assert recovered(result) == 1
    assert result.run["n_samples"] == len(names)

"""h5ad files: whole, or one matrix with its annotation, which may stay on disk."""

import importlib.util
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import anndata
import h5py
from anndata import AnnData

from genesift.core.errors import InputError, examples

from .tables.files import reading

# Below this, loading is quicker than Dask, and fits any laptop.
LAZY_BYTES = 1 << 30
# Several workers each hold a few chunks, and each chunk costs Dask about a millisecond.
_CHUNK_BYTES = 32 << 20


def read_h5ad(path: Path) -> AnnData:
    with _reading(path):
        return anndata.read_h5ad(path)


class Layer(NamedTuple):
    """One matrix with its annotation, and the genes of a raw that it is not."""

    values: Any
    obs: Any
    var: Any
    raw_genes: list[str]


def read_layer(path: Path, layer: str | None, lazy: bool | None) -> Layer:
    """The matrix is a Dask array if `lazy`, or by default if it is large."""
    if lazy and not _has_dask():
        raise InputError("`lazy` needs Dask. Install it with: pip install 'genesift[dask]'.")
    with _reading(path), h5py.File(path, "r") as file:
        if not isinstance(file["obs"], h5py.Group):  # anndata before 0.7 wrote tables that only read_h5ad reads.
            return layer_of(anndata.read_h5ad(path), layer)
        check_layer(layer, "X" in file, file.get("layers", ()), "raw/X" in file)
        is_raw = layer == "raw" and "layers/raw" not in file
        stored = file["raw/X"] if is_raw else file["X"] if layer is None else file["layers"][layer]
        obs, var = anndata.io.read_elem(file["obs"]), anndata.io.read_elem(file["raw/var" if is_raw else "var"])
        is_lazy = _has_dask() and _size(stored) > LAZY_BYTES if lazy is None else lazy
        raw_genes = list(anndata.io.read_elem(file["raw/var"]).index) if "raw/var" in file and not is_raw else []
        return Layer(_lazily(stored) if is_lazy else anndata.io.read_elem(stored), obs, var, raw_genes)


def sliceable(values: Any) -> Any:
    """A backed AnnData's matrix as a Dask array, which can lose some genes without being loaded."""
    stored = getattr(values, "group", values)
    return _lazily(stored) if isinstance(stored, h5py.HLObject) and _has_dask() else values


def layer_of(adata: AnnData, layer: str | None) -> Layer:
    """The same of an AnnData in memory. "raw" names `adata.raw` where no layer has that name."""
    layers = [name for name in adata.layers if name is not None]
    check_layer(layer, layer is None and adata.X is not None, layers, adata.raw is not None)
    if layer == "raw" and layer not in layers:
        return Layer(adata.raw.X, adata.obs, adata.raw.var, [])
    raw_genes = [] if adata.raw is None else list(adata.raw.var_names)
    return Layer(adata.X if layer is None else adata.layers[layer], adata.obs, adata.var, raw_genes)


def check_layer(layer: str | None, has_x: bool, layers: Iterable[str], has_raw: bool) -> None:
    names = [*layers, *["raw"] * has_raw]
    if not (has_x if layer is None else layer in names):
        remedy = f"Set `layer` to one of: {examples(names, 20)}." if names else "It has no layers."
        raise InputError(f"The data has no {'X' if layer is None else f'layer {layer}'}. {remedy}")


def _has_dask() -> bool:
    return importlib.util.find_spec("dask") is not None


def _size(stored: Any) -> int:
    return stored.nbytes if isinstance(stored, h5py.Dataset) else sum(part.nbytes for part in stored.values())


def _lazily(stored: Any) -> Any:
    """In chunks of whole samples, or of whole genes where the file holds them so."""
    shape = [int(length) for length in (stored.shape if isinstance(stored, h5py.Dataset) else stored.attrs["shape"])]
    axis = int(stored.attrs.get("encoding-type") == "csc_matrix")
    shape[axis] = min(max(shape[axis] * _CHUNK_BYTES // max(_size(stored), 1), 1), shape[axis])
    return anndata.experimental.read_elem_lazy(stored, tuple(shape))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with reading(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of old formats and repeated names, which the readers deal with.
        yield

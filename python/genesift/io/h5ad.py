"""h5ad files: whole, or one matrix with its annotation, which may stay on disk."""

import importlib.util
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anndata
import h5py
from anndata import AnnData

from ..errors import InputError, examples
from .text import unreadable

LAZY_BYTES = 1 << 30
_CHUNK_BYTES = 32 << 20


def read_h5ad(path: Path) -> AnnData:
    with _reading(path):
        return anndata.read_h5ad(path)


def read_layer(path: Path, layer: str | None, lazy: bool | None) -> tuple[Any, Any, Any]:
    """One matrix, its obs and its var. The matrix is a Dask array if `lazy`, or by default if it is large."""
    has_dask = importlib.util.find_spec("dask") is not None
    if lazy and not has_dask:
        raise InputError("`lazy` needs Dask. Install it with: pip install 'genesift[dask]'.")
    with _reading(path), h5py.File(path, "r") as file:
        if not isinstance(file["obs"], h5py.Group):  # anndata before 0.7 wrote tables that only read_h5ad reads.
            return layer_of(anndata.read_h5ad(path), layer)
        check_layer(layer, "X" in file, file.get("layers", ()), "raw/X" in file)
        is_raw = layer == "raw" and "layers/raw" not in file
        stored = file["raw/X"] if is_raw else file["X"] if layer is None else file["layers"][layer]
        obs, var = anndata.io.read_elem(file["obs"]), anndata.io.read_elem(file["raw/var" if is_raw else "var"])
        size = stored.nbytes if isinstance(stored, h5py.Dataset) else sum(part.nbytes for part in stored.values())
        if not (has_dask and size > LAZY_BYTES if lazy is None else lazy):
            return anndata.io.read_elem(stored), obs, var
        by_column = stored.attrs.get("encoding-type") == "csc_matrix"
        length = len(var) if by_column else len(obs)
        step = min(max(length * _CHUNK_BYTES // max(size, 1), 1), length)
        chunks = (len(obs), step) if by_column else (step, len(var))
        return anndata.experimental.read_elem_lazy(stored, chunks), obs, var


def layer_of(adata: AnnData, layer: str | None) -> tuple[Any, Any, Any]:
    """The same of an AnnData in memory. "raw" names `adata.raw` where no layer has that name."""
    layers = [name for name in adata.layers if name is not None]
    check_layer(layer, layer is None and adata.X is not None, layers, adata.raw is not None)
    if layer == "raw" and layer not in layers:
        return adata.raw.X, adata.obs, adata.raw.var
    return adata.X if layer is None else adata.layers[layer], adata.obs, adata.var


def check_layer(layer: str | None, has_x: bool, layers: Iterable[str], has_raw: bool) -> None:
    names = [*layers, *["raw"] * has_raw]
    if not (has_x if layer is None else layer in names):
        remedy = f"Set `layer` to one of: {examples(names, 20)}." if names else "It has no layers."
        raise InputError(f"The data has no {'X' if layer is None else f'layer {layer}'}. {remedy}")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of old formats and repeated names, which the readers deal with.
            yield
    except InputError:
        raise
    except Exception as error:  # h5py and anndata raise many kinds for a damaged file.
        raise unreadable(path, error) from error

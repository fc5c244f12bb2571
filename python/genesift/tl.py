"""Both methods the scverse way: results are stored in the AnnData."""

from typing import Unpack

from anndata import AnnData

from .api import coca as _coca
from .api import mcgfinder as _mcgfinder
from .core.data import GeneSets, Seed
from .core.errors import InputError
from .door import door
from .methods.coca.options import CocaOptions
from .methods.mcgfinder.options import McgfinderOptions
from .results import Result
from .results.annotation import annotate

__all__ = ["coca", "mcgfinder"]


@door
def mcgfinder(
    adata: AnnData, *, key_added: str = "mcgfinder", copy: bool = False, **options: Unpack[McgfinderOptions]
) -> AnnData | None:
    """Find driver genes, and store the result.

    Writes `uns[key_added]`, the whole result, which `gs.get.drivers` and `gs.pl` read;
    `var[key_added + "_rank"]`, `"_pvalue"`, `"_qvalue"` and `"_significant"`; and `obs[key_added + "_component"]`.

    Parameters
    ----------
    adata
        Samples × genes, as from `gs.read_maf`.
    key_added
        The name to store the result under.
    copy
        Return an annotated copy, and leave `adata` as it is.
    {options}
    """
    _check(adata, key_added)
    return _store(adata, _mcgfinder.mcgfinder(adata, **options), key_added, copy)


@door
def coca(
    adata: AnnData,
    gene_sets: GeneSets,
    *,
    key_added: str = "coca",
    rng: Seed = 0,
    copy: bool = False,
    **options: Unpack[CocaOptions],
) -> AnnData | None:
    """Rank every gene by its part in each gene set, and store the result.

    Writes `uns[key_added]`, the whole result, which `gs.get.ranking` and `gs.pl` read, and `obsm[key_added]`,
    the samples' weights with one column for each gene set, in the order given.

    Parameters
    ----------
    adata
        Samples × genes, dense or sparse.
    gene_sets
        As in `gs.coca`.
    key_added
        The name to store the result under.
    rng
        The seed, or a NumPy generator.
    copy
        Return an annotated copy, and leave `adata` as it is.
    {options}
    """
    _check(adata, key_added)
    return _store(adata, _coca.coca(adata, gene_sets, rng=rng, **options), key_added, copy)


def _check(adata: object, key: str) -> None:
    if not isinstance(adata, AnnData):
        raise InputError(f"gs.tl takes an AnnData, not {type(adata).__name__}. Use gs.mcgfinder or gs.coca instead.")
    if not isinstance(key, str) or not key or "/" in key or key in ("mutations", "account", "panels"):
        raise InputError(f"`key_added` must be a name without a slash, and not one of the input's own: {key!r}.")


def _store(adata: AnnData, result: Result, key: str, copy: bool) -> AnnData | None:
    target = adata.copy() if copy else adata
    annotate(target, result, key)
    return target if copy else None

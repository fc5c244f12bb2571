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
from .results import CocaResult, Result
from .results.annotation import add_activity, annotate

__all__ = ["coca", "mcgfinder"]

_OF_THE_INPUT = ("mutations", "account", "left_out", "panels", "foreign_genome")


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

    Writes `uns[key_added]`, the whole result, which `gs.get.ranking` and `gs.pl` read; `obsm[key_added]`, the samples'
    weights for each set; and activity under the sets' names, in `obsm["score_" + key_added]` and for the best 100 in
    `obs`. There a name that a gene or another column has gets `key_added + "_"` before it.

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
    if not isinstance(key, str) or not key or "/" in key or key in _OF_THE_INPUT:
        raise InputError(f"`key_added` must be a name without a slash, and not one of the input's own: {key!r}.")


def _store(adata: AnnData, result: Result, key: str, copy: bool) -> AnnData | None:
    target = adata.copy() if copy else adata
    annotate(target, result, key)
    if isinstance(result, CocaResult):
        add_activity(target, result, key)
    return target if copy else None

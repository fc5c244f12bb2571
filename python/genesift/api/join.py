"""The two methods joined."""

import os
from typing import Unpack

from genesift.core.data import Expression, File, GeneSets, Seed
from genesift.core.seeds import seed_from
from genesift.door import HeldResult, door
from genesift.methods.join import run as joined
from genesift.methods.join.options import JoinOptions
from genesift.results import CocaResult, McgfinderResult
from genesift.results.folder import read_folder
from genesift.results.stored import as_result


@door
def join(
    drivers: HeldResult | File,
    expression: Expression,
    gene_sets: GeneSets | None = None,
    *,
    rng: Seed = 0,
    **options: Unpack[JoinOptions],
) -> CocaResult:
    """Run COCA on what mCGfinder found.

    The drivers are the known genes, in every sample of `expression`. With `subgroup` or `carriers`, those samples and
    the rest are COCA's two conditions, among the samples that both data types have.

    Parameters
    ----------
    drivers
        An mCGfinder result, its folder, or an AnnData that holds one.
    expression
        Anything that `genesift.coca` takes.
    gene_sets
        Known genes to use in place of the drivers, with `subgroup` or `carriers`.
    rng
        The seed: a whole number, a NumPy Generator to draw it from, or None for a fresh one.
    {options}

    Returns
    -------
    COCA's result, for the sets of `driver_sets` unless others are given. With either, its clinical table has
    each sample's mutation_sample and component, and its account says why a sample was not matched.
    """
    result = joined.run(_mcgfinder_result(drivers), expression, gene_sets, options, seed_from(rng))
    result.log()
    return result


@door
def driver_sets(drivers: HeldResult | File) -> dict[str, list[str]]:
    """An mCGfinder result's significant genes as gene sets: all of them, then those significant in each subgroup."""
    return joined.driver_sets(_mcgfinder_result(drivers))


def _mcgfinder_result(source: HeldResult | File) -> McgfinderResult:
    return as_result(read_folder(source) if isinstance(source, str | os.PathLike) else source, McgfinderResult)

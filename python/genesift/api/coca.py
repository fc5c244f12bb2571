"""COCA."""

from typing import Unpack

from genesift.core.data import Expression, GeneSets, Seed
from genesift.core.seeds import seed_from
from genesift.door import door
from genesift.methods.coca.options import CocaOptions
from genesift.methods.coca.run import run
from genesift.results import CocaResult


@door
def coca(expression: Expression, gene_sets: GeneSets, *, rng: Seed = 0, **options: Unpack[CocaOptions]) -> CocaResult:
    """Rank every gene by its part in each gene set, and say how far to trust each ranking.

    Parameters
    ----------
    expression
        A file, a DataFrame of genes × samples, an AnnData (dense, sparse, backed or Dask), or an R container.
    gene_sets
        The known genes: a list, a dict of lists, a long table or a GMT file. Or built-in human GO processes:
        a name such as "muscle contraction", one or more ids such as "GO:0006936", or "GO" for all.
    rng
        The seed: a whole number, a NumPy Generator to draw it from, or None for a fresh one.
    {options}

    Returns
    -------
    The tables `genes`, `sets` and `samples`, with an account of what was left out.
    """
    result = run(expression, gene_sets, options, seed_from(rng))
    result.log()
    return result

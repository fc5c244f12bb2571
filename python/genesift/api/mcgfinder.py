"""mCGfinder on one cohort or many."""

from collections.abc import Mapping
from typing import Unpack

from genesift.core.data import Mutations
from genesift.core.options import describe
from genesift.core.parallel import attempt
from genesift.door import door, from_r
from genesift.methods.mcgfinder import cohorts
from genesift.methods.mcgfinder.options import ManyCohortOptions, McgfinderOptions
from genesift.methods.mcgfinder.run import run
from genesift.results import CohortResults, McgfinderResult


@door
def mcgfinder(mutations: Mutations, **options: Unpack[McgfinderOptions]) -> McgfinderResult:
    """Find a cohort's driver genes, also those mutated in one subgroup only.

    Parameters
    ----------
    mutations
        A path, a folder or a list of paths; a MAF or a matrix as a DataFrame; an AnnData; or an R object.
    {options}
    """
    result = run(mutations, options)
    result.log()
    return result


@door
def mcgfinder_cohorts(
    mutations: "Mutations | Mapping[str, Mutations]", **options: Unpack[ManyCohortOptions]
) -> CohortResults:
    """Run `mcgfinder` on each of many cohorts, in parallel, and compare them.

    A cohort that fails costs only a warning. An open Dask client's workers, which must see the files, do the work.

    Parameters
    ----------
    mutations
        A list of files, each a cohort; a dict of cohorts by name; or with `by`, one input that holds them all.
    {options}
    """
    # Cohorts are named after their files, so these are converted only once they have their names.
    if options["by"] is None:
        given = cohorts.named(mutations)
        converted = {name: attempt(from_r, each, "mutations") for name, each in given.items()}
        results = cohorts.run_apart(converted, options)
    else:
        results = cohorts.run_split(from_r(mutations, "mutations"), options["by"], options)
        given = dict.fromkeys(results, mutations)
    for name, result in results.items():
        result.run.update(cohort=name, inputs={"mutations": describe(given[name])})
        result.log(f"{name}: ")
    return results

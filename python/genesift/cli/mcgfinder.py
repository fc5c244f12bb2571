"""`genesift mcgfinder`."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

import genesift as gs
from genesift.core.errors import OutputError
from genesift.core.options import complete
from genesift.methods.mcgfinder.options import CohortOptions, McgfinderOptions

from .common import deliver, flags, output_flags


@click.command()
@click.argument("mutations", nargs=-1, required=True)
@output_flags
@flags(McgfinderOptions)
@click.option("--per-file", is_flag=True, help="Each file is a cohort of its own, with its own folder in DIR.")
@flags(CohortOptions)
def mcgfinder(
    mutations: tuple[str, ...],
    output: Path,
    report: bool,
    per_file: bool,
    by: str | None,
    n_jobs: int,
    **options: Any,
) -> None:
    """Find cancer driver genes.

    MUTATIONS is a MAF or a similar table, a folder of them, or a genes by samples matrix. Several files are
    joined into one cohort.
    """
    if per_file and by:
        raise click.UsageError("Give either --per-file or --by.")
    source = list(mutations) if per_file or len(mutations) > 1 else mutations[0]
    if per_file or by:
        results = gs.mcgfinder_cohorts(source, by=by, n_jobs=n_jobs, **options)
        _deliver_cohorts(results, output, report, complete(CohortOptions, n_jobs=n_jobs)["n_jobs"])
    else:
        deliver("mcgfinder", lambda: gs.mcgfinder(source, **options), output, report)


def _deliver_cohorts(results: dict[str, Any], output: Path, report: bool, n_jobs: int) -> None:
    from functools import partial

    from genesift.core.parallel import run_each
    from genesift.results.folder import check_folder

    # Escaped, so that a name such as "../x" or "G1/S" stays one folder inside DIR.
    folders = {name: output / quote(name, safe=" ,+()").replace(".", "%2E") for name in results}
    if len({folder.name.casefold() for folder in folders.values()}) < len(folders):
        raise OutputError("Some cohorts' names differ only in letter case, so their folders would clash. Rename them.")
    for folder in folders.values():
        check_folder(folder, "mcgfinder", click.get_current_context().params)
    jobs = {name: (results[name], folder) for name, folder in folders.items()}
    run_each(partial(gs.write, report=report), jobs, "Writing", n_jobs)
    for name, result in results.items():
        click.echo(f"{name}: {result.headline()} {' '.join(result.drivers['gene'].head(5))}")
    click.echo(f"Results are in {output}, a folder for each cohort", err=True)

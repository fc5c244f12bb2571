"""`genesift mcgfinder`."""

from pathlib import Path
from typing import Any

import click

import genesift as gs
from genesift.core.options import complete
from genesift.methods.mcgfinder.options import CohortOptions, McgfinderOptions

from .common import deliver, flags, output_flags, show, with_flags
from .workers import preload_workers

# The exit status that tells a script to look for the cohorts that were written.
SOME_FAILED = 3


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
        _deliver_cohorts(source, output, report, by=by, n_jobs=n_jobs, **options)
    else:
        deliver("mcgfinder", lambda: gs.mcgfinder(source, **options), output, report)


def _deliver_cohorts(source: str | list[str], output: Path, report: bool, **options: Any) -> None:
    n_jobs = complete(CohortOptions, n_jobs=options["n_jobs"])["n_jobs"]
    preload_workers(n_jobs, None if options["by"] else len(source), report)
    from genesift.api.files import write_cohorts
    from genesift.results.folder import STORE, folder_names, reserve

    with reserve(output, gs.CohortResults.method, click.get_current_context().params):
        results = gs.mcgfinder_cohorts(source, **options)
        written = write_cohorts(results, output, report, n_jobs)
    show(written, output, report)
    if written.failed:
        click.echo(f"Written: {', '.join(written)}", err=True)
        folders = folder_names(written)
        for name, why in written.failed.items():
            stale = " Its folder holds an earlier run's result." * (output / folders[name] / STORE).exists()
            click.echo(f"Not written: {name}: {with_flags(why)}{stale}", err=True)
        click.get_current_context().exit(SOME_FAILED)

"""`genesift join`."""

from pathlib import Path
from typing import Any

import click

import genesift as gs
from genesift.methods.join.options import JoinOptions

from .common import deliver, flags, output_flags, seed_flag


@click.command()
@click.argument("drivers")
@click.argument("expression")
@click.option(
    "--gene-sets", metavar="FILE|NAME", help="Known genes in place of the drivers; needs --subgroup or --carriers."
)
@output_flags
@seed_flag
@flags(JoinOptions)
def join(drivers: str, expression: str, gene_sets: str | None, output: Path, report: bool, **options: Any) -> None:
    """Run COCA on the drivers and subgroups that mCGfinder found.

    DRIVERS is the result folder of genesift mcgfinder. EXPRESSION is anything that genesift coca reads.
    """
    deliver("coca", lambda: gs.join(drivers, expression, gene_sets, **options), output, report)

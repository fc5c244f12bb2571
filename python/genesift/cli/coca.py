"""`genesift coca`."""

from pathlib import Path
from typing import Any

import click

import genesift as gs
from genesift.methods.coca.options import CocaOptions

from .common import deliver, flags, output_flags, seed_flag


@click.command()
@click.argument("expression")
@click.option("--gene-sets", metavar="FILE|NAME", help="A GMT file, a long table, or a built-in GO process.")
@click.option("--genes", metavar="FILE", help="The known genes of one pathway, one a line.")
@output_flags
@seed_flag
@flags(CocaOptions)
def coca(expression: str, gene_sets: str | None, genes: str | None, output: Path, report: bool, **options: Any) -> None:
    """Rank genes by their part in a pathway.

    EXPRESSION is a genes by samples table, or an h5ad, GCT, GEO series matrix or .rds file.
    """
    if (gene_sets is None) == (genes is None):
        raise click.UsageError("Give the known genes with either --gene-sets or --genes.")
    deliver("coca", lambda: gs.coca(expression, gene_sets or Path(str(genes)), **options), output, report)

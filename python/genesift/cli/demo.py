"""`genesift demo`."""

from pathlib import Path

import click

import genesift as gs

from .common import deliver, output_flags


@click.command()
@output_flags
def demo(output: Path, report: bool) -> None:
    """Run both methods on built-in data, into DIR/mcgfinder and DIR/coca."""
    deliver("mcgfinder", gs.datasets.demo_drivers, output / "mcgfinder", report)
    click.echo()
    deliver("coca", gs.datasets.demo_ranking, output / "coca", report)

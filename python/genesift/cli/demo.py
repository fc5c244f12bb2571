"""`genesift demo`."""

from pathlib import Path

import click

import genesift as gs

from .common import deliver, output_flags

SIMULATED = "This cohort is simulated. Its drivers were planted in genes picked at random: they mean nothing."


@click.command()
@output_flags
def demo(output: Path, report: bool) -> None:
    """Run both methods on built-in data.

    mCGfinder gets a simulated cohort, into DIR/mcgfinder. COCA gets real myoblasts, into DIR/coca.
    """
    deliver("mcgfinder", _drivers, output / "mcgfinder", report)
    click.echo()
    deliver("coca", _ranking, output / "coca", report)


def _drivers() -> "gs.McgfinderResult":
    click.echo(SIMULATED, err=True)
    cohort = gs.evaluate.simulate_cohort()
    planted = cohort.samples.astype(str).replace({"subgroup": {"0": "none"}})
    planted = planted.rename(columns={"subgroup": "planted subgroup"})
    result = gs.mcgfinder(cohort.mutations, clinical=planted)
    n_found = result.drivers["gene"].isin(cohort.drivers["gene"]).sum()
    tally = f"Of the {len(result.drivers)} genes called, {n_found} are among the {len(cohort.drivers)} planted."
    click.echo(tally, err=True)
    result.run["inputs"]["mutations"] = "a simulated cohort"
    result.run["notes"][:0] = [SIMULATED, tally]
    return result


def _ranking() -> "gs.CocaResult":
    result = gs.coca(gs.datasets.myoblasts(), gs.datasets.myoblast_sets())
    result.run["inputs"] = {"expression": "human myoblasts (Trapnell et al. 2014)", "gene_sets": "Gene Ontology"}
    return result

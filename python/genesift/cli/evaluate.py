"""`genesift evaluate`: one subcommand for each evaluation and simple rival, each writing one table."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import genesift as gs
from genesift.core.errors import OutputError
from genesift.evaluate import options as declared
from genesift.io.options import MutationOptions

from .common import flags, seed_flag

Parameter = Callable[[Any], Any]

RANKINGS = click.argument("rankings", nargs=-1, required=True, callback=lambda _, __, paths: list(map(Path, paths)))
MUTATIONS = click.argument("mutations", nargs=-1, required=True, callback=lambda _, __, paths: list(paths))
EXPRESSION = click.argument("expression")
KNOWN = click.option(
    "--known", metavar="FILE", required=True, help="The known genes: a list, or a table's gene column."
)
SETS = click.option("--gene-sets", metavar="FILE|NAME", required=True, help="A GMT file, a long table, or GO.")
CONDITIONS = click.option("--conditions", metavar="FILE|COLUMN", required=True, help="Each sample's condition, of two.")
TIMES = click.option("--times", metavar="FILE|COLUMN", required=True, help="Each sample's time, as a number.")
OUTPUT = click.option("-o", "--output", metavar="FILE", help="Write the table here, not to standard output.")


@click.group()
def evaluate() -> None:
    """Compare any tool's rankings, and run the papers' simple rivals.

    RANKINGS are result folders, tables with a gene column, .rnk files, or lists of genes with the best first.
    Each command writes one tab-separated table. A rival's table is a ranking for the other commands.
    """


def _add(name: str, help: str, options: type, *parameters: Parameter) -> None:
    def run(output: str | None, **arguments: Any) -> None:
        from genesift.results.output import write_file
        from genesift.results.swap import as_bytes
        from genesift.results.tsv import tsv_writer

        if output is not None:
            _refuse_to_overwrite_input(output, arguments)
        write = tsv_writer(getattr(gs.evaluate, name)(**arguments))
        if output is None:
            click.echo(as_bytes(write), nl=False)
        else:
            write_file(output, write)

    command = flags(options)(run)
    for parameter in reversed([*parameters, OUTPUT]):
        command = parameter(command)
    evaluate.command(name.replace("_", "-"), help=help, short_help=help)(command)


def _refuse_to_overwrite_input(output: str, arguments: dict[str, Any]) -> None:
    target = Path(output).expanduser()
    given = [item for value in arguments.values() for item in (value if isinstance(value, list) else [value])]
    inputs = {os.path.realpath(os.path.expanduser(item)) for item in given if isinstance(item, str | Path)}
    if target.exists() and {os.path.realpath(target), os.path.realpath(target.parent)} & inputs:
        raise OutputError(f"{output} is an input, and would be overwritten. Choose another output file.")


_add("fisher", "Test the calls for known genes.", declared.FisherOptions, RANKINGS, KNOWN)
_add("cutoff_curve", "The share of known genes within each rank.", declared.CutoffOptions, RANKINGS, KNOWN)
_add("precision_recall", "The precision-recall curve.", declared.TruthOptions, RANKINGS, KNOWN)
_add("roc", "The ROC curve.", declared.TruthOptions, RANKINGS, KNOWN)
_add("areas", "The ROC area and the average precision.", declared.TruthOptions, RANKINGS, KNOWN)
_add("overlap", "The calls that each pair of rankings shares.", declared.CallOptions, RANKINGS)
_add("shared_genes", "Which rankings call each gene.", declared.CallOptions, RANKINGS)
_add("over_representation", "Test the calls for each gene set.", declared.OverRepresentationOptions, RANKINGS, SETS)
_add("gsea", "Preranked gene set enrichment analysis.", declared.GseaOptions, RANKINGS, SETS, seed_flag)
_add("mutation_frequency", "Rival: the share of samples mutated.", MutationOptions, MUTATIONS)
_add("heat_diffusion", "Rival: diffusion in the manner of HotNet2.", declared.HeatOptions, MUTATIONS)
_add("kernel_diffusion", "Rival: diffusion in the manner of ReMIC.", declared.KernelOptions, MUTATIONS)
_add("variance", "Rival: variance over the samples.", declared.RivalOptions, EXPRESSION)
_add("pca_correlation", "Rival: correlation with a set's first component.", declared.PcaOptions, EXPRESSION, SETS)
_add("fold_change", "Rival: fold change between two conditions.", declared.RivalOptions, EXPRESSION, CONDITIONS)
_add("sam", "Rival: SAM's statistic between two conditions.", declared.RivalOptions, EXPRESSION, CONDITIONS)
_add("time_course", "Rival: a spline test in the manner of EDGE.", declared.TimeOptions, EXPRESSION, TIMES)

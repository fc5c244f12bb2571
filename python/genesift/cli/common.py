"""What the commands share: flags made from the engine's options, and the delivery of a result."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import genesift as gs
from genesift.core.options import Option, specs

if TYPE_CHECKING:
    from genesift.results import CohortResults, Result

Function = TypeVar("Function", bound=Callable[..., Any])

_FLAG_OF = {"rng": "--seed"}

seed_flag = click.option(
    "--seed", "rng", type=click.IntRange(min=0), default=0, show_default=True, help="Fixes the result."
)


def flag_of(name: str) -> str:
    return _FLAG_OF.get(name, "--" + name.replace("_", "-"))


def with_flags(text: str) -> str:
    """Respell each `python_name` as its flag."""
    return re.sub(r"`([a-z][a-z_]*)`", lambda name: flag_of(name[1]), text)


def flags(options: type) -> Callable[[Function], Function]:
    """One flag for each option. A flag that is not given arrives as None, which the engine reads as its default."""

    def add(command: Function) -> Function:
        for name, spec in reversed(specs(options).items()):
            command = _flag(name, spec)(command)
        return command

    return add


def output_flags(command: Function) -> Function:
    command = click.option("--report/--no-report", default=True, help="Write report.html.  [default: report]")(command)
    folder = click.Path(path_type=Path)
    return click.option("-o", "--output", type=folder, metavar="DIR", required=True, help="The result folder.")(command)


def deliver(method: str, compute: Callable[[], "Result"], output: Path, report: bool) -> None:
    """Hold the folder during the work, write the result, and show the top genes."""
    from genesift.report import drawing_aside
    from genesift.results.folder import reserve

    with drawing_aside() if report else nullcontext(), reserve(output, method, click.get_current_context().params):
        result = compute()
        gs.write(result, output, report=report)
    show(result, output, report)


def show(result: "Result | CohortResults", output: Path, report: bool) -> None:
    click.echo(repr(result))
    click.echo(f"Results are in {output}" + (f": open {output / 'report.html'}" if report else ""), err=True)


def _flag(name: str, spec: Option) -> Callable[[Function], Function]:
    flag, help, default = flag_of(name), with_flags(spec.help), spec.default
    if spec.kind is bool:
        off = f"--no-{flag[2:]}"
        shown = "" if default is None else f"  [default: {(flag if default else off)[2:]}]"
        return click.option(f"{flag}/{off}", name, default=None, help=help + shown)
    help += "" if default in (None, ()) else f"  [default: {default}]"
    if spec.choices:
        return click.option(flag, name, type=click.Choice(spec.choices), help=help)
    kind = str if spec.kind is object else spec.kind
    if spec.repeatable:
        return click.option(flag, name, type=kind, multiple=True, callback=_list_or_none, help=help)
    return click.option(flag, name, type=kind, help=help)


def _list_or_none(_context: click.Context, _flag: click.Parameter, values: tuple[Any, ...]) -> list[Any] | None:
    return list(values) or None

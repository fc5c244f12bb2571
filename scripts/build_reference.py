"""Write docs/reference.md from the package's signatures, docstrings and options."""

import inspect
from pathlib import Path
from types import ModuleType

import genesift as gs
from genesift.cli import genesift
from genesift.cli.common import flag_of
from genesift.core.options import specs
from genesift.methods.coca.options import CocaOptions
from genesift.methods.mcgfinder.options import CohortOptions, McgfinderOptions
from genesift.results.columns import MEANINGS

INTRODUCTION = """# Reference

Built by `scripts/build_reference.py`. An option has the same name and default in Python, in R and, with hyphens, in
the shell. The seed is the exception: `rng`, `set.seed` and `--seed`. Only COCA and GSEA have one. For more, use
`help(gs.coca)`, `?genesift::coca` or `genesift coca --help`. R's functions are listed in [the R page](r.md).
"""
EXIT_STATUS = """
Messages and progress go to standard error, and a short table of top genes to standard output. The exit status is 0 on
success, 1 for bad input or a failed write, 2 for a wrong command line, and 130 when interrupted.
"""
OPTIONS = {"mCGfinder": McgfinderOptions, "many cohorts": CohortOptions, "COCA": CocaOptions}


def summary(documented: object) -> str:
    return " ".join((inspect.getdoc(documented) or "").split("\n\n")[0].split()).replace("|", r"\|")


def call(name: str, value: object) -> str:
    if inspect.isclass(value):
        return name
    parameters = list(inspect.signature(value).parameters.values())
    leading = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return f"{name}({', '.join([*leading, '...'] if len(leading) < len(parameters) else leading)})"


def module_table(prefix: str, module: ModuleType) -> list[str]:
    members = {
        name: getattr(module, name) for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name))
    }
    rows = [
        f"| `{call(name, value)}` | {summary(value)} |"
        for name, value in members.items()
        if not isinstance(value, ModuleType)
    ]
    inner = [
        line
        for name, value in members.items()
        if isinstance(value, ModuleType)
        for line in module_table(f"{prefix}.{name}", value)
    ]
    return [f"\n## `{prefix}`\n", "| Name | Purpose |", "|---|---|", *rows, *inner]


def option_table(title: str, options: type) -> list[str]:
    rows = [
        f"| `{name}` | `{flag_of(name)}` | {'' if spec.default is None else spec.default} | {spec.help} |"
        for name, spec in specs(options).items()
    ]
    return [f"\n## Options of {title}\n", "| Name | Flag | Default | Meaning |", "|---|---|---|---|", *rows]


def column_table(method: str, table: str, meanings: dict[str, str]) -> list[str]:
    rows = [f"| `{column}` | {meaning} |" for column, meaning in meanings.items()]
    return [f"\n### {method}: `{table}`\n", "| Column | Meaning |", "|---|---|", *rows]


def reference() -> str:
    commands = [f"| `genesift {name}` | {each.get_short_help_str(200)} |" for name, each in genesift.commands.items()]
    lines = [INTRODUCTION, "## Commands\n", "| Command | Purpose |", "|---|---|", *commands, EXIT_STATUS.rstrip()]
    lines += [line for title, options in OPTIONS.items() for line in option_table(title, options)]
    lines += [*module_table("gs", gs), "\n## Columns"]
    lines += [
        line for method, tables in MEANINGS.items() for each in tables.items() for line in column_table(method, *each)
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (Path(__file__).resolve().parents[1] / "docs/reference.md").write_text(reference(), "utf-8")

"""Write docs/reference.md from the package's signatures, docstrings and options."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import genesift as gs
from genesift.cli import genesift
from genesift.results.columns import MEANINGS

INTRODUCTION = """# Reference

Built by `scripts/build_reference.py`. An option has the same name and default in Python, in [R](r.md) and, with
hyphens, in the shell. The seed is the exception: `rng`, `set.seed` and `--seed`. Each parameter and column is
described where it first appears.

## Commands
"""
EXIT_STATUS = """
Messages and progress go to standard error, and a short table of top genes to standard output. The exit status is 0 on
success, 1 for bad input or a failed write, 2 for a wrong command line, 3 when only some cohorts were written, and 130
when interrupted."""
# The functions that most users call come first, and so describe the options that others share.
LEADING = ("mcgfinder", "coca")


@dataclass
class Earlier:
    """The parameters' lines that the page has so far, and those of each function's options."""

    lines: set[str] = field(default_factory=set)
    options: dict[str, set[str]] = field(default_factory=dict)


def flowing(text: str) -> str:
    """One paragraph, in which an indented definition follows its term."""
    return " ".join(re.sub(r"^(\S.*)\n {4}", r"`\1`: ", text, flags=re.MULTILINE).split())


def sections(documented: object) -> dict[str, str]:
    """A NumPy-style docstring by heading, with what precedes the first under ""."""
    parts = re.split(r"^(\w+)\n-+\n", inspect.getdoc(documented) or "", flags=re.MULTILINE)
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def parameter_lines(function: object) -> dict[str, str]:
    """Each parameter's line, by its name."""
    parameters, lines = inspect.signature(function).parameters, {}
    for names, meaning in re.findall(r"^(\w[\w, ]*)\n((?: .*\n?)+)", sections(function).get("Parameters", ""), re.M):
        default = parameters[names.split(",")[0]].default
        label = f"`{names}`" if default in (None, inspect.Parameter.empty) else f"`{names}={default!r}`"
        lines[names] = f"- {label}: {flowing(meaning)}"
    return lines


def function_entry(name: str, function: object, earlier: Earlier) -> Iterator[str]:
    text, signature, lines = sections(function), inspect.signature(function), parameter_lines(function)
    leading = [each.name for each in signature.parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
    returned = re.sub(r"\b(\w+\.)+", "", inspect.formatannotation(signature.return_annotation)).strip("'")
    yield f"\n### `{name}({', '.join(leading)})`\n\n{flowing(text[''])}"
    yield f"Returns `{returned}`" + (f": {flowing(text['Returns'])}\n" if "Returns" in text else ".\n")
    yield from (line for line in lines.values() if line not in earlier.lines)

    options = {line for parameter, line in lines.items() if parameter not in leading}
    within = {other: theirs for other, theirs in earlier.options.items() if len(theirs) > 1 and theirs <= options}
    widest = max(within, key=lambda other: len(within[other]), default="")
    repeated = options & earlier.lines - within.get(widest, set())
    names = [f"`{widest}`'s options"] * bool(widest) + [
        line[2:].partition(": ")[0] for line in lines.values() if line in repeated
    ]
    if names:
        yield f"- Also {', '.join(names)}."
    earlier.lines.update(lines.values())
    earlier.options.setdefault(name, options)


def module_entries(prefix: str, module: ModuleType, earlier: Earlier) -> Iterator[str]:
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=lambda n: (n not in LEADING, n))}
    yield f"\n## `{prefix}`\n"
    yield from (f"- `{name}`: {flowing(sections(each)[''])}" for name, each in members.items() if inspect.isclass(each))
    for name, each in members.items():
        if inspect.isfunction(each):
            yield from function_entry(name, each, earlier)
    for name, each in members.items():
        if isinstance(each, ModuleType):
            yield from module_entries(f"{prefix}.{name}", each, earlier)


def column_entries() -> Iterator[str]:
    yield "\n## Columns"
    seen = set()
    for method, tables in MEANINGS.items():
        for table, meanings in tables.items():
            new = {column: meaning for column, meaning in meanings.items() if (column, meaning) not in seen}
            seen |= meanings.items()
            if new:
                shared = all(meanings in each.values() for each in MEANINGS.values())
                yield f"\n### {'Both' if shared else method}: `{table}`\n"
                yield from (f"- `{column}`: {meaning}" for column, meaning in new.items())
                if repeated := [f"`{column}`" for column in meanings if column not in new]:
                    yield f"- Also {', '.join(repeated)}."


def reference() -> str:
    commands = [f"- `genesift {name}`: {each.get_short_help_str(200)}" for name, each in genesift.commands.items()]
    lines = [INTRODUCTION, *commands, EXIT_STATUS, *module_entries("gs", gs, Earlier()), *column_entries()]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


if __name__ == "__main__":
    (Path(__file__).resolve().parents[1] / "docs/reference.md").write_text(reference(), "utf-8")

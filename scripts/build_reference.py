"""Write docs/reference.md from the package's signatures, docstrings and options."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import genesift as gs
from genesift.cli import genesift
from genesift.results.columns import MEANINGS

INTRODUCTION = """# Reference

Built by `scripts/build_reference.py`. An option has the same name and default in Python, in [R](r.md) and, with
hyphens, in the shell. The seed is the exception: `rng`, `set.seed` and `--seed`. Each parameter is described where it
first appears.

## Commands
"""
EXIT_STATUS = """
Messages and progress go to standard error, and a short table of top genes to standard output. The exit status is 0 on
success, 1 for bad input or a failed write, 2 for a wrong command line, 3 when only some cohorts were written, and 130
when interrupted."""
# The functions that most users call come first, and so describe the options that others share.
LEADING = ("mcgfinder", "coca")


def flowing(text: str) -> str:
    return " ".join(text.split())


def sections(documented: object) -> dict[str, str]:
    """A NumPy-style docstring by heading, with what precedes the first under ""."""
    parts = re.split(r"^(\w+)\n-+\n", inspect.getdoc(documented) or "", flags=re.MULTILINE)
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def function_entry(name: str, function: object, described: set[str]) -> Iterator[str]:
    text, signature = sections(function), inspect.signature(function)
    leading = [each.name for each in signature.parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
    yield f"\n### `{name}({', '.join(leading)})`\n\n{flowing(text[''])}\n"
    helps = re.findall(r"^(\w[\w, ]*)\n((?: .*\n?)+)", text.get("Parameters", ""), re.MULTILINE)
    repeated = []
    for names, meaning in helps:
        default = signature.parameters[names.split(",")[0]].default
        label = f"`{names}`" if default in (None, inspect.Parameter.empty) else f"`{names}={default!r}`"
        line = f"- {label}: {flowing(meaning)}"
        if line not in described:
            described.add(line)
            yield line
        elif names not in leading:
            repeated.append(names)
    if repeated:
        yield f"- As above: `{', '.join(repeated)}`."
    returned = re.sub(r"\b(\w+\.)+", "", inspect.formatannotation(signature.return_annotation)).strip("'")
    yield f"- **Returns** `{returned}`" + (f": {flowing(text['Returns'])}" if "Returns" in text else ".")


def module_entries(prefix: str, module: ModuleType, described: set[str]) -> Iterator[str]:
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=lambda n: (n not in LEADING, n))}
    yield f"\n## `{prefix}`\n"
    yield from (f"- `{name}`: {flowing(sections(each)[''])}" for name, each in members.items() if inspect.isclass(each))
    for name, each in members.items():
        if inspect.isfunction(each):
            yield from function_entry(name, each, described)
    for name, each in members.items():
        if isinstance(each, ModuleType):
            yield from module_entries(f"{prefix}.{name}", each, described)


def column_entries() -> Iterator[str]:
    yield "\n## Columns"
    # The tables that both methods have stand once.
    seen = []
    for method, tables in MEANINGS.items():
        for table, meanings in tables.items():
            if meanings not in seen:
                seen.append(meanings)
                shared = all(meanings in each.values() for each in MEANINGS.values())
                yield f"\n### {'Both' if shared else method}: `{table}`\n"
                yield from (f"- `{column}`: {meaning}" for column, meaning in meanings.items())


def reference() -> str:
    commands = [f"- `genesift {name}`: {each.get_short_help_str(200)}" for name, each in genesift.commands.items()]
    lines = [INTRODUCTION, *commands, EXIT_STATUS, *module_entries("gs", gs, set()), *column_entries()]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


if __name__ == "__main__":
    (Path(__file__).resolve().parents[1] / "docs/reference.md").write_text(reference(), "utf-8")

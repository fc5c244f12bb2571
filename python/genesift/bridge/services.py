"""What R may ask for: any public function by its name, and the few facts that R itself needs."""

import inspect
import pkgutil
import platform
import sys
from functools import cache
from importlib import metadata
from itertools import pairwise
from typing import Any

import pandas as pd
from anndata import AnnData
from packaging.requirements import Requirement

from genesift._version import __version__
from genesift.core.errors import InputError
from genesift.core.options import complete, specs
from genesift.io.mutations.maf_columns import wanted_columns
from genesift.io.options import MutationOptions

from .incoming import to_python
from .outgoing import to_record
from .wire import Record


class UnmetRequirementError(ImportError):
    """A package is absent, or in a version that the engine does not run on."""


def respond(request: Record) -> Any:
    if request["requirements"] is not None:
        _check(tuple(request["requirements"]))
    function = _function(request["name"][0])
    positional = [_whole(value) for value in to_python(request["positional"])]
    named = {name: _whole(value) for name, value in (to_python(request["named"]) or {}).items()}
    if isinstance(named.get("genes_in"), str) and _holds_anndata([*positional, *named.values()]):
        # On its way to an AnnData, R's matrix was transposed.
        named["genes_in"] = {"rows": "columns", "columns": "rows"}.get(named["genes_in"], named["genes_in"])
    signature = inspect.signature(function)
    if request["seed"] is not None and "rng" in signature.parameters:
        named.setdefault("rng", int(request["seed"][0]))
    try:
        # Misspelt options are left to the function, whose message suggests the right one.
        signature.bind(*positional, **{name: value for name, value in named.items() if name in signature.parameters})
    except TypeError as error:
        names = ", ".join(signature.parameters)
        raise InputError(f"{function.__name__}: {error}. Name each option. The arguments are: {names}.") from None
    return to_record(function(*positional, **named))


def _whole(value: Any) -> Any:
    """R writes 100 as a double."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _holds_anndata(values: Any) -> bool:
    return any(
        _holds_anndata(each.values()) if isinstance(each, dict) else isinstance(each, AnnData) for each in values
    )


def _function(name: str) -> Any:
    if name in _OWN:
        return _OWN[name]
    try:
        function = pkgutil.resolve_name(f"genesift:{name}")
    except (AttributeError, ValueError):
        function = None
    if not callable(function):
        group = name.rpartition(".")[0]
        known = getattr(pkgutil.resolve_name(f"genesift:{group}" if group == "evaluate" else "genesift"), "__all__", ())
        choices = ", ".join(each for each in known if each.islower())
        raise InputError(f"The engine has no function {name}. Choose from: {choices}.")
    return function


def _packages(requirements: Any) -> pd.DataFrame:
    rows = []
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate():
            installed = next((each.version for each in metadata.distributions(name=requirement.name)), None)
            suits = installed is not None and requirement.specifier.contains(installed, prereleases=True)
            rows.append((requirement.name, str(requirement.specifier), installed, suits))
    return pd.DataFrame(rows, columns=["package", "needed", "installed", "ok"])


@cache
def _check(requirements: tuple[str, ...]) -> None:
    unmet = _packages(requirements).query("not ok").fillna({"installed": "none"})
    if len(unmet):
        listed = "; ".join(f"{row.package}{row.needed} (found {row.installed})" for row in unmet.itertuples())
        raise UnmetRequirementError(f"The engine needs {listed}.")


def _status(requirements: list[str]) -> dict[str, Any]:
    return {
        "python": sys.executable,
        "python_version": platform.python_version(),
        "engine_version": __version__,
        "packages": _packages(requirements),
    }


def _options(name: str) -> pd.DataFrame:
    """A function's options, from the signature and the docstring that their declarations gave it."""
    function = _function(name)
    lines = (inspect.getdoc(function) or "").splitlines()
    helps = {line: below.strip() for line, below in pairwise(lines) if below.startswith("    ")}
    rows = [
        (each.name, _as_r_code(each.default), helps.get(each.name, ""))
        for each in inspect.signature(function).parameters.values()
        if each.kind is each.KEYWORD_ONLY and each.name != "rng"
    ]
    return pd.DataFrame(rows, columns=["option", "default", "help"])


def _as_r_code(value: Any) -> str:
    if value is None or value is inspect.Parameter.empty:
        return "NULL"
    if isinstance(value, bool):
        return str(value).upper()
    return f'"{value}"' if isinstance(value, str) else str(value)


def _columns(header: list[str], by: str | None = None, **options: Any) -> list[str]:
    reading = complete(MutationOptions, **{name: options[name] for name in options.keys() & specs(MutationOptions)})
    return wanted_columns(header, reading, [by] if by else [])


_OWN = {
    "bridge.status": _status,
    "bridge.options": _options,
    "bridge.columns": _columns,
    "bridge.echo": lambda value: value,
}

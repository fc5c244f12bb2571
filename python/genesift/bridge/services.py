"""What R may ask for: any public function by its name, and the few facts that R itself needs."""

import contextlib
import inspect
import json
import pkgutil
import platform
import re
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

import genesift
from genesift.core.errors import GenesiftError, InputError, OutputError
from genesift.core.options import complete, specs
from genesift.io.mutations.maf_columns import wanted_columns
from genesift.io.options import MutationOptions

from .incoming import to_python
from .job import packages
from .outgoing import to_record
from .wire import Record, read_message, write_message

_ERROR_TYPES = {InputError: "input", OutputError: "output", ImportError: "setup"}
# What journals ask of a picture.
_PRINT_DPI = 300


def respond(request: Path, response: Path) -> None:
    try:
        asked = read_message(request)
        # A worker outlives R's changes of folder.
        with contextlib.chdir(asked["directory"][0]):
            write_message(_call(asked), response)
    except Exception as error:
        kind = next((name for known, name in _ERROR_TYPES.items() if isinstance(error, known)), "engine")
        text = str(error) if isinstance(error, GenesiftError) else f"{type(error).__name__}: {error}"
        write_message({"kind": "failure", "type": kind, "message": text, "traceback": traceback.format_exc()}, response)


def _call(request: Record) -> Any:
    function, named = _function(request["name"][0]), to_python(request["named"]) or {}
    if request["seed"] is not None and "rng" in inspect.signature(function).parameters and named.get("rng") is None:
        named["rng"] = int(request["seed"][0])
    value = _apply(function, to_python(request["positional"]), named)
    return value if function is _figure else to_record(value)


def _apply(function: Callable[..., Any], positional: list[Any], named: dict[str, Any]) -> Any:
    positional, named = list(map(_whole, positional)), {name: _whole(value) for name, value in named.items()}
    if isinstance(named.get("genes_in"), str) and _holds_anndata([*positional, *named.values()]):
        # On its way to an AnnData, R's matrix was transposed.
        named["genes_in"] = {"rows": "columns", "columns": "rows"}.get(named["genes_in"], named["genes_in"])
    try:
        # This is the signature as written, whose `**options` leave a misspelt one to the door and its suggestion.
        inspect.signature(inspect.unwrap(function)).bind(*positional, **named)
    except TypeError as error:
        names = ", ".join(inspect.signature(function).parameters)
        raise InputError(f"{function.__name__}: {error}. Name each option. The arguments are: {names}.") from None
    return function(*positional, **named)


def _whole(value: Any) -> Any:
    """R writes 100 as a double."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _holds_anndata(values: Any) -> bool:
    return any(
        _holds_anndata(each.values()) if isinstance(each, dict) else isinstance(each, AnnData) for each in values
    )


def _function(name: str) -> Any:
    with contextlib.suppress(AttributeError, ValueError):
        if callable(function := _OWN.get(name) or pkgutil.resolve_name(f"genesift:{name}")):
            return function
    known = dir(genesift.evaluate if name.startswith("evaluate.") else genesift)
    raise InputError(f"The engine has no function {name}. Choose from: {', '.join(filter(str.islower, known))}.")


def _status(requirements: list[str]) -> dict[str, Any]:
    return {
        "python": sys.executable,
        "python_version": platform.python_version(),
        "engine_version": genesift.__version__,
        "packages": pd.DataFrame(packages(requirements), columns=["package", "needed", "installed", "ok"]),
    }


def _figure(name: str, data: Any, file: str | None, room: list[float], arguments: dict[str, Any]) -> Record | None:
    """One of the engine's figures, saved to a file or else as R's picture of at most `room` pixels."""
    figure = _apply(_function(f"pl.{name}"), [data], arguments or {})
    if file is not None:
        return figure.savefig(file, dpi=_PRINT_DPI)
    figure.set_dpi(min(room / figure.get_size_inches()))
    pixels, (width, height) = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg(figure).print_to_buffer()
    return {"kind": "raster", "pixels": np.frombuffer(pixels, "<i4"), "dim": np.array([height, width])}


def options(name: str) -> pd.DataFrame:
    """A function's optional arguments, from the signature and the docstring that their declarations gave it."""
    function = _function(name)
    entries = re.findall(r"^(\w[\w, ]*)\n((?: .*\n?)+)", inspect.getdoc(function) or "", re.MULTILINE)
    helps = {each: " ".join(text.split()) for names, text in entries for each in names.split(", ")}
    rows = [
        (each.name, _as_r_code(each.default), helps.get(each.name, ""))
        for each in inspect.signature(function).parameters.values()
        if each.kind is each.KEYWORD_ONLY and each.name != "rng"
    ]
    return pd.DataFrame(rows, columns=["option", "default", "help"])


def _as_r_code(value: Any) -> str:
    text = json.dumps(value, default=lambda _: None)
    return text.upper() if text in ("null", "true", "false") else text


def _columns(header: list[str], by: str | None = None, groups: str | None = None, **options: Any) -> list[str]:
    reading = complete(MutationOptions, **{name: options[name] for name in options.keys() & specs(MutationOptions)})
    return wanted_columns(header, reading, [name for name in (by, groups) if name])


_OWN: dict[str, Callable[..., Any]] = {
    "bridge.status": _status,
    "bridge.options": options,
    "bridge.figure": _figure,
    "bridge.columns": _columns,
}

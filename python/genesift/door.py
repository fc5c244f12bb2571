"""What every public function does before its work: check the options, and convert R's objects."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, ForwardRef, TypeAlias, TypeVar, cast, get_args

from .core.data import Data, Role
from .core.forks import unforked
from .core.options import Option, alternatives, complete, describe, specs
from .core.process import rare_sweeps, reuse_freed_memory
from .results import Result

if TYPE_CHECKING:
    from anndata import AnnData
    from rpy2.rinterface import Sexp as RObject

Function = TypeVar("Function", bound=Callable[..., Any])
HeldResult: TypeAlias = Annotated["Result | AnnData | RObject", Data("table")]

R_SUFFIXES = (".rds", ".rda", ".rdata")

reuse_freed_memory()


def door(function: Function) -> Function:
    """Make a function public.

    It gets its data as Python objects, and its `**options: Unpack[...]` checked and complete. Its signature spells
    them out, and at `{options}` its docstring gains the help of those, and of any data, that it does not describe.
    A result that it returns records the data as the user gave it.
    """
    signature = inspect.signature(function)
    own = {name: each for name, each in signature.parameters.items() if each.kind is not each.VAR_KEYWORD}
    declared = get_args(signature.parameters["options"].annotation)[0] if "options" in signature.parameters else None
    options = specs(declared) if declared else {}
    hints = {name: each.annotation for name, each in own.items()} | {name: each.hint for name, each in options.items()}
    data = {name: mark for name, hint in hints.items() for mark in alternatives(hint) if isinstance(mark, Data)}

    @functools.wraps(function)
    @unforked()
    @rare_sweeps()
    def public(*positional: object, **named: object) -> object:
        given = signature.bind(*positional, **named).arguments
        chosen = complete(declared, **given.pop("options", {})) if declared else {}
        arguments = given | chosen
        converted = {name: from_r(value, data[name].role) for name, value in arguments.items() if name in data}
        outcome = function(**arguments | converted)
        if isinstance(outcome, Result):
            outcome.run["inputs"] |= {name: describe(value) for name, value in given.items() if name in data}
        return outcome

    spelled = [*own.values(), *(_parameter(name, spec) for name, spec in options.items())]
    readable = [each.replace(annotation=_readable(each.annotation, each.default)) for each in spelled]
    public.__signature__ = signature.replace(parameters=readable)  # type: ignore[attr-defined]
    text = inspect.cleandoc(function.__doc__ or "")
    declared_helps = {name: (options.get(name) or data[name]).help for name in hints if name in options | data}
    helps = {name: help for name, help in declared_helps.items() if help and f"\n{name}\n" not in text}
    public.__doc__ = text.replace("{options}", "\n".join(f"{name}\n    {help}" for name, help in helps.items()))
    return cast(Function, public)


def from_r(value: Any, role: Role) -> Any:
    """An rpy2 object, or the object in an .rds or .rda file, as the readers take it. Anything else is unchanged."""
    # `%R -o` hands a result over as a list of rpy2's own.
    if type(value).__module__ == "rpy2.rlike.container" and role == "table":
        from .bridge.session import read_converted

        return read_converted(value)
    if isinstance(value, dict) and any(map(_is_from_r, value.values())):
        return {name: from_r(item, role) for name, item in value.items()}
    if isinstance(value, list | tuple) and any(map(_is_from_r, value)):
        items = [from_r(item, role) for item in value]
        return items[0] if len(items) == 1 and role == "mutations" else items
    if not _is_from_r(value):
        return value
    from .bridge import session

    return session.read_file(value, role) if isinstance(value, str | os.PathLike) else session.read_object(value, role)


def _is_from_r(value: object) -> bool:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value).lower().endswith(R_SUFFIXES)
    interface = sys.modules.get("rpy2.rinterface")
    return interface is not None and isinstance(value, interface.Sexp)


def _parameter(name: str, spec: Option) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=spec.default, annotation=spec.hint)


def _readable(hint: object, default: object) -> str:
    """The type as help() should show it, without its marks."""
    names = [_name_of(each) for each in alternatives(hint) if not isinstance(each, Data)]
    return " | ".join(names + ["None"] * (default is None))


def _name_of(kind: object) -> str:
    if isinstance(kind, ForwardRef):
        return kind.__forward_arg__
    return kind if isinstance(kind, str) else inspect.formatannotation(kind)

"""How options are declared, checked, recorded and documented."""

import dataclasses
import difflib
import inspect
import math
import numbers
import os
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar

from ..errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclasses.dataclass(frozen=True)
class Spec:
    """`kind` is bool, int, float, str, or `object` for data: a path or name in the shell, also a table elsewhere."""

    help: str
    kind: type
    choices: tuple[Any, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    repeatable: bool = False

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain Python one. R hands over whole numbers as floats."""
        if self.kind in (int, float):
            is_number = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
            if not is_number or not self.low <= value <= self.high or (self.kind is int and value != int(value)):
                span = f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"of at least {self.low:g}"
                number = "a whole number" if self.kind is int else "a number"
                raise InputError(f"`{name}` must be {number} {span}, not {value!r}.")
            value = self.kind(value)
        elif self.kind is bool:
            if not isinstance(value, numbers.Integral) and type(value).__name__ != "bool":
                raise InputError(f"`{name}` must be true or false, not {value!r}.")
            value = bool(value)
        elif self.kind is str and not isinstance(value, str):
            raise InputError(f"`{name}` must be one piece of text, not {value!r}.")
        if self.choices and value not in self.choices:
            raise InputError(f"`{name}` must be one of {', '.join(map(str, self.choices))}, not {value!r}.")
        return value


def option(default: Any, help: str, kind: type | None = None, **details: Any) -> Any:
    """Declare an option. A default of None needs a `kind`; `details` are the other fields of `Spec`."""
    return dataclasses.field(default=default, metadata={"spec": Spec(help, kind or type(default), **details)})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    def __post_init__(self) -> None:
        for name, (default, spec) in self.specs().items():
            value = getattr(self, name)
            object.__setattr__(self, name, default if value is None else spec.checked(name, value))

    @classmethod
    def specs(cls) -> dict[str, tuple[Any, Spec]]:
        """Each option's default and description, the class's own before those that it inherits."""
        fields = {field.name: (field.default, field.metadata["spec"]) for field in dataclasses.fields(cls)}
        names = [name for owner in cls.__mro__ for name in inspect.get_annotations(owner) if name in fields]
        return {name: fields[name] for name in names}

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        known = cls.specs()
        for name in sorted(given.keys() - known.keys()):
            close = difflib.get_close_matches(name, known, n=1)
            remedy = f"Did you mean `{close[0]}`?" if close else f"The options are: {', '.join(known)}."
            raise InputError(f"There is no option named {name}. {remedy}")
        return cls(**given)

    def converted(self, convert: Callable[..., Any]) -> Self:
        """The options with `convert(value, "table")` applied to those that hold data."""
        data = [name for name, (_, spec) in self.specs().items() if spec.kind is object]
        return dataclasses.replace(self, **{name: convert(getattr(self, name), "table") for name in data})

    def record(self) -> dict[str, Any]:
        """The options as JSON values. Data given in memory is recorded by its type."""
        return {name: describe(getattr(self, name)) for name in self.specs()}


def describe(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple) and len(value) <= 20:
        return [describe(item) for item in value]
    return f"<{type(value).__name__}>"


def takes(options: type[Options]) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature, and at `{options}` in its docstring."""

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        specs = {name: entry for name, entry in options.specs().items() if name not in signature.parameters}
        added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=specs[name][0]) for name in specs]
        function.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        lines = "\n".join(f"{name}\n    {spec.help}" for name, (_, spec) in specs.items())
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", lines)
        return function

    return document

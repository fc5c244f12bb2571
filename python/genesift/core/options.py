"""How options are declared, checked and recorded.

Each is one annotated key of a TypedDict. Functions take them as `**options: Unpack[...]`, which editors and type
checkers read, and the door, the command line and R follow the same declaration. No options module imports NumPy or
pandas, so that `genesift --help` is instant.
"""

import dataclasses
import difflib
import functools
import math
import numbers
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from .data import Data
from .errors import InputError

Options = TypeVar("Options", bound=Mapping[str, object])


@dataclasses.dataclass(frozen=True)
class Option:
    """The annotation that declares an option: `name: Annotated[its type, Option(...)]`.

    `preset` names the only preset that uses it. `parse` checks a value that the type and the range cannot.
    """

    default: object
    help: str
    low: float = -math.inf
    high: float = math.inf
    preset: str | None = None
    parse: Callable[[Any], object] | None = None
    # The declared type, which `specs` fills in.
    hint: object = None

    @functools.cached_property
    def choices(self) -> tuple[object, ...]:
        first = next(alternatives(self.hint))
        return get_args(first) if get_origin(first) is Literal else ()

    @functools.cached_property
    def kind(self) -> type:
        """bool, int, float or str; or `object` for the rest, which the shell gives as text."""
        first, *others = alternatives(self.hint)
        if self.choices:
            return type(self.choices[0])
        return first if first in (bool, int, float, str) and not others else object

    @property
    def repeatable(self) -> bool:
        return Sequence[str] in alternatives(self.hint)

    def checked(self, name: str, value: Any) -> object:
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
        return self.parse(value) if self.parse else value

    def is_used_by(self, preset: object) -> bool:
        return self.preset is None or preset in (None, self.preset)


@functools.cache
def specs(declared: type) -> dict[str, Option]:
    """A TypedDict's options by name, in the order of its bases."""
    return {
        name: dataclasses.replace(hint.__metadata__[-1], hint=hint) for name, hint in declared.__annotations__.items()
    }


def complete(declared: type[Options], /, **given: object) -> Options:
    """Every option, checked. One that is absent or None has its default."""
    known = specs(declared)
    for name in sorted(given.keys() - known.keys()):
        close = difflib.get_close_matches(name, known, n=1)
        remedy = f"Did you mean `{close[0]}`?" if close else f"The options are: {', '.join(known)}."
        raise InputError(f"There is no option named {name}. {remedy}")
    values = {name: spec.default for name, spec in known.items()}
    chosen = {name: known[name].checked(name, value) for name, value in given.items() if value is not None}
    preset = (values | chosen).get("preset")
    for name, value in chosen.items():
        spec = known[name]
        if not spec.is_used_by(preset) and (spec.default is None or value != spec.default):
            raise InputError(
                f"The {preset} preset does not use `{name}`. Leave that out, or use the {spec.preset} preset."
            )
    return cast(Options, values | chosen)


def with_fallbacks(options: Options, found: Mapping[str, object]) -> Options:
    """The options, with what an input brings along in place of those that are None."""
    return cast(Options, {**options, **{name: value for name, value in found.items() if options[name] is None}})


def record(declared: type, options: Mapping[str, object]) -> dict[str, Any]:
    """The options that a run used, as JSON values."""
    used = (name for name, spec in specs(declared).items() if spec.is_used_by(options.get("preset")))
    return {name: describe(options[name]) for name in used}


def describe(value: object) -> Any:
    """A JSON value. Data in memory is recorded by its type, and so is a list too long to read in a report."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple) and len(value) <= 20:
        return [describe(item) for item in value]
    return f"<{type(value).__name__}>"


def alternatives(hint: Any) -> Iterator[Any]:
    """The types that a hint allows, less None. A data type is followed by its `Data` mark."""
    if get_origin(hint) is Annotated:
        yield from alternatives(hint.__origin__)
        yield from (mark for mark in hint.__metadata__ if isinstance(mark, Data))
    elif get_origin(hint) in (Union, UnionType):
        yield from (each for member in get_args(hint) for each in alternatives(member))
    elif hint is not NoneType:
        yield hint


def _checked_jobs(n_jobs: int) -> int:
    if n_jobs == 0:
        raise InputError("`n_jobs` must be at least 1, or -1 for every core.")
    return n_jobs


Jobs = Annotated[int, Option(-1, "How many cores to use; -1 uses all.", low=-1, parse=_checked_jobs)]

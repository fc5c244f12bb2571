"""The door between R and the engine. It converts and presents; the statistics are elsewhere."""

import os
from typing import Any, Literal

What = Literal["mutations", "expression", "gene_sets", "table"]

R_SUFFIXES = (".rds", ".rda", ".rdata")


def from_r(value: Any, what: What) -> Any:
    """An rpy2 object, or the object in an .rds or .rda file, as the readers take it. Anything else is unchanged."""
    if not (_is_r_object(value) or _is_r_file(value)):
        return value
    from .embedded import convert

    return convert(value, what)


def _is_r_object(value: Any) -> bool:
    return any(kind.__module__.startswith("rpy2.") for kind in type(value).__mro__)


def _is_r_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and os.fspath(value).lower().endswith(R_SUFFIXES)

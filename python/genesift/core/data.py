"""The kinds of data that public functions take. The door converts R's objects for any argument of these types."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

if TYPE_CHECKING:
    from anndata import AnnData
    from numpy.random import Generator
    from pandas import DataFrame, Series
    from rpy2.rinterface import Sexp as RObject

Role = Literal["mutations", "expression", "gene_sets", "table"]


@dataclass(frozen=True)
class Data:
    """Marks a type as data. `role` is the part that an R object plays in it, and `help` describes an argument."""

    role: Role
    help: str = ""


# Quoted, so that `genesift --help` imports none of these libraries.
File: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = "int | Generator | None"
Mutations: TypeAlias = Annotated[
    "File | Iterable[File] | DataFrame | AnnData | RObject", Data("mutations", "Anything that `gs.mcgfinder` takes.")
]
Expression: TypeAlias = Annotated[
    "File | DataFrame | AnnData | RObject", Data("expression", "Anything that `gs.coca` takes.")
]
GeneSets: TypeAlias = Annotated[
    "File | Iterable[str] | Mapping | DataFrame | RObject", Data("gene_sets", "Anything that `gs.coca` takes.")
]
Table: TypeAlias = Annotated["File | Iterable | Mapping | Series | DataFrame | RObject", Data("table")]

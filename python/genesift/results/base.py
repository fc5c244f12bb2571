"""What the results of both methods share."""

import dataclasses
import logging
from abc import ABC, abstractmethod
from html import escape
from typing import Any, ClassVar

import pandas as pd

from genesift._version import __version__
from genesift.core.account import summarise

from .columns import LEFT_OUT, MEANINGS

FORMAT_VERSION = 2


def run_record(method: str, parameters: dict[str, Any], *, seed: int | None = None, **facts: Any) -> dict[str, Any]:
    """The content of run.json. `facts` are JSON values that describe the fit; "notes" is a list of sentences.

    The door enters the inputs.
    """
    return {
        "method": method,
        "preset": parameters["preset"],
        "version": __version__,
        "format_version": FORMAT_VERSION,
        "seed": seed,
        "inputs": {},
        "parameters": parameters,
        "notes": [],
        **facts,
    }


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(ABC):
    method: ClassVar[str]
    tsv_tables: ClassVar[tuple[str, ...]]

    genes: pd.DataFrame
    samples: pd.DataFrame
    clinical: pd.DataFrame
    account: pd.DataFrame
    # Format version 1 lacks it.
    left_out: pd.DataFrame = dataclasses.field(default_factory=lambda: pd.DataFrame(columns=list(LEFT_OUT)))
    run: dict[str, Any]

    @abstractmethod
    def headline(self) -> str:
        """The finding, in a sentence."""

    @abstractmethod
    def overview(self) -> pd.DataFrame:
        """The few rows and columns to show first."""

    @property
    def threshold_text(self) -> str:
        return f"q < {self.run['parameters']['q_threshold']:g}"

    def tables(self) -> dict[str, pd.DataFrame]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self) if field.name != "run"}

    def meanings(self, table: str) -> dict[str, str]:
        """What each column of one of the tables means."""
        known = MEANINGS[self.method][table]
        return {column: known[column] for column in getattr(self, table) if column in known}

    def log(self, prefix: str = "") -> None:
        """Tell the terminal or R what was read and what was left out."""
        for line in [*summarise(self.account), *self.run["notes"]]:
            logging.getLogger("genesift").info("%s%s", prefix, line)

    def __repr__(self) -> str:
        return f"{self.headline()}\n{self.overview().to_string(index=False, float_format='{:.3g}'.format)}"

    def _repr_html_(self) -> str:
        table = self.overview().to_html(index=False, border=0, float_format="{:.3g}".format)
        return f"<p><strong>{escape(self.headline())}</strong></p>{table}<p>Tables: {', '.join(self.tables())}</p>"

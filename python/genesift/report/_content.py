"""What a page is made of. The methods' modules fill these in, and the page's script shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from genesift.results import Result

from ._table import Table

# The rows that fit on a screen with their controls, and on a sheet of paper.
PAGE_ROWS, SHEET_ROWS = 15, 60


@dataclass(frozen=True)
class Finding:
    """A line at the top of the page. `link` is where its subject leads."""

    subject: str
    detail: str = ""
    genes: Sequence[str] = ()
    link: str = ""


@dataclass(frozen=True)
class Panel:
    """`name` is the function in `genesift.pl` that draws the figure."""

    name: str
    caption: str
    options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    """A table's rows. `columns` are the few that come first; those that the table lacks are skipped.

    `only` is a column of flags that gets a checkbox; its rows are the first of those `printed`. `menu` gets a menu.
    `lacking` follows the name of a gene that was analysed but has no row here; {last} is the table's last rank.
    In a card, a row is shown if one of its `keys` holds the card's name. By default that is the card's own key.
    """

    table: str
    columns: Sequence[str]
    title: str = ""
    note: str = ""
    only: str = ""
    menu: str = ""
    lacking: str = "has no row in this table"
    keys: Sequence[str] = ()
    printed: int = SHEET_ROWS


@dataclass(frozen=True)
class Line:
    """A sentence about a row, shown if the row has the values in `when`, and one for each {column}."""

    text: str
    when: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Facts:
    """Some of a row's values, each with its heading and meaning."""

    title: str
    columns: Sequence[str]


@dataclass(frozen=True)
class Marks:
    """A card's rows of a table as marks on stems, coloured by `kind`. The tallest are named by `label`.

    `end` is a column that holds where the x axis ends. Without it, only the first rows are drawn, all named.
    """

    title: str
    table: str
    x: str
    y: str
    label: str
    kind: str
    colours: Mapping[str, str]
    end: str = ""


@dataclass(frozen=True)
class Card:
    """What opens for a name: the row of `table` that has it in the column `key`. `title` precedes the name."""

    table: str
    key: str
    parts: Sequence[Line | Facts | Marks | View]
    title: str = ""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    views: Sequence[View] = ()
    panels: Sequence[Panel] = ()


@dataclass(frozen=True)
class Content:
    """`cards` are by the name that links use, and `links` are other pages, by cohort.

    `unseen` follows the name of a human gene that was neither analysed nor left out. The panels show `drawn`.
    """

    subject: str
    summary: str
    cautions: Sequence[str]
    findings: Sequence[Finding]
    sections: Sequence[Section]
    tables: Mapping[str, Table]
    cards: Mapping[str, Card]
    unseen: str
    drawn: Result | pd.DataFrame
    links: Mapping[str, str] = field(default_factory=dict)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if count else f"no {noun}"


def listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def joined(rows: pd.DataFrame, key: str, column: str) -> dict[object, str]:
    """For each value of `key`, its rows' names as a list in one cell."""
    names: dict[object, dict[str, None]] = {}
    for value, name in zip(rows[key].tolist(), rows[column].tolist(), strict=True):
        names.setdefault(value, {})[name] = None
    return {value: ", ".join(each) for value, each in names.items()}

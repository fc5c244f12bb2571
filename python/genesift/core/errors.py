"""The errors and warnings that users see.

A message names the cause and the remedy. It writes an option as `its_python_name`, in backticks, and the
command line respells that as a flag.
"""

from collections.abc import Iterable
from itertools import islice


class GenesiftError(Exception):
    """Base of every error that genesift raises on purpose."""


class InputError(GenesiftError, ValueError):
    """The data or an option cannot be used."""


class OutputError(GenesiftError, OSError):
    """Results could not be written. Earlier results are untouched."""


class GenesiftWarning(UserWarning):
    """The run went on, but the user should know something about its input or result."""


def examples(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message."""
    first = [str(name)[:60] for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (", ..." if len(first) > most else "")

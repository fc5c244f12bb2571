"""The `genesift` command. It converts and presents; the engine is imported only once there is work for it."""

import gc
import logging
import signal
import sys
import warnings
from typing import Any

import click

from genesift._version import __version__
from genesift.core.errors import GenesiftError, GenesiftWarning
from genesift.core.process import dedicate

from .coca import coca
from .common import with_flags
from .demo import demo
from .evaluate import evaluate
from .join import join
from .mcgfinder import mcgfinder


@click.group(commands=[mcgfinder, coca, join, evaluate, demo], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="genesift")
def genesift() -> None:
    """Find cancer driver genes (mcgfinder) and pathway members (coca)."""


def main() -> None:
    dedicate()
    logger = logging.getLogger("genesift")
    logger.addHandler(_ToTerminal())
    logger.setLevel(logging.INFO)
    warnings.simplefilter("always", GenesiftWarning)
    # After an interrupt, joblib laments the tasks that it drops.
    warnings.filterwarnings("ignore", ".* tasks ", module="joblib")
    warnings.showwarning = _show_warning
    # A scheduler's kill or a closed terminal then cleans up as Ctrl-C does. What nohup ignores stays ignored.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    try:
        sys.exit(genesift(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("Interrupted. No result was left half written.", 130)
    except GenesiftError as error:
        _fail(f"Error: {error}", 1)
    except MemoryError:
        _fail("Error: Out of memory. Use a larger machine, or a smaller `n_jobs`.", 1)
    finally:
        # Or Python would sweep the libraries' objects as it exits.
        gc.freeze()


class _ToTerminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _tell(record.getMessage())


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _tell(f"Warning: {message}")


def _fail(message: str, status: int) -> None:
    _tell(message)
    sys.exit(status)


def _tell(message: str) -> None:
    click.echo(with_flags(message), err=True)

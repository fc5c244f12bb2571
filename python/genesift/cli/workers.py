"""The processes that work on cohorts, as forks of one server that imports the engine while the command does."""

import os
import sys
from contextlib import suppress
from importlib import import_module


def preload_workers(n_jobs: int, n_cohorts: int | None, report: bool) -> None:
    """Otherwise each worker imports the engine for itself, once there is work. `n_cohorts` may be unknown yet."""
    import joblib
    from joblib.externals.loky.backend.context import set_start_method

    from genesift.core.parallel import share_of_cores

    n_workers = min(joblib.effective_n_jobs(n_jobs), n_cohorts or sys.maxsize)
    if sys.platform != "linux" or n_workers == 1:
        return
    from multiprocessing import forkserver

    modules = ["cli.workers_server", "api.mcgfinder", "api.files", *["report._images"] * report]
    forkserver.set_forkserver_preload([f"genesift.{name}" for name in modules])
    # Python would let the working folder's scripts stand in for modules of the same names.
    environment = share_of_cores(n_workers) | ({} if "PYTHONSAFEPATH" in os.environ else {"PYTHONSAFEPATH": "1"})
    os.environ.update(environment)
    # The server needs a socket, for which the name of the temporary folder may be too long.
    with suppress(OSError):
        forkserver.ensure_running()
        set_start_method("forkserver", force=True)
    for name in environment:
        del os.environ[name]
    # The command draws the overview. Now it would only wait for the server, and later it would slow the workers.
    for name in modules[1:]:
        import_module(f"genesift.{name}")

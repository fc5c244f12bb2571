"""The processes that work on cohorts, as forks of one server that imports the engine while the command does."""

import sys
from contextlib import suppress


def preload_workers(n_jobs: int, report: bool) -> None:
    """Otherwise each worker imports the engine for itself, once there is work."""
    import joblib
    from joblib.externals.loky.backend.context import set_start_method

    if sys.platform != "linux" or joblib.effective_n_jobs(n_jobs) == 1:
        return
    from multiprocessing import forkserver

    modules = ["cli.workers_server", "api.mcgfinder", "api.files", *["report._images"] * report]
    forkserver.set_forkserver_preload([f"genesift.{name}" for name in modules])
    # The server needs a socket, for which the name of the temporary folder may be too long.
    with suppress(OSError):
        forkserver.ensure_running()
        set_start_method("forkserver", force=True)

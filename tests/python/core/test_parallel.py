import os
import signal

from genesift.core.errors import GenesiftError
from genesift.core.parallel import run_each


def test_a_job_that_fails_or_is_killed_does_not_cost_the_others():
    def job(number):
        if number < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return 6 // number

    outcomes = dict(run_each(job, {"killed": (-1,), "fails": (0,), "a": (2,), "b": (3,)}, "Jobs", n_jobs=2))
    assert (outcomes["a"], outcomes["b"]) == (3, 2)
    assert isinstance(outcomes["killed"], GenesiftError)
    assert "killed" in str(outcomes["killed"])
    assert "ZeroDivisionError" in str(outcomes["fails"])

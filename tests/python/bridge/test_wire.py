import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import genesift as gs
from genesift.bridge.job import Job
from genesift.bridge.wire import read_message, write_message
from genesift.door import from_r


def call(folder, name, *positional, requirements=None):
    """What R does, without R: the events of a call, and its response."""
    arguments = {"kind": "list", "items": [{"kind": "scalar", "values": each} for each in positional], "names": None}
    request = {"name": name, "seed": None, "positional": arguments, "named": None, "requirements": requirements}
    write_message(request, folder / "request")
    job = Job(str(folder))
    events = list(iter(job.next_event, "done\t"))
    job.cancel()
    return events, read_message(folder / "response")


def test_other_values_pass_unchanged_and_load_nothing():
    code = (
        "import sys; from genesift.door import from_r; values = ['a.maf', ['a', 'b'], {'a': ['b']}, None];"
        "assert all(from_r(value, 'table') is value for value in values);"
        "assert not {'genesift.bridge', 'rpy2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_integers_beyond_those_of_r_become_doubles(tmp_path):
    write_message([np.array([2**31, 1]), np.array([-(2**31)]), pd.array([1, None], "Int64")], tmp_path / "message")
    large, least, missing = read_message(tmp_path / "message")
    assert (large.dtype, large.tolist(), least.tolist()) == (float, [2**31, 1], [-(2**31)])
    assert missing.isna().tolist() == [False, True]


def test_a_message_cut_short_by_a_full_disk_is_refused(tmp_path):
    path = tmp_path / "message"
    write_message(np.arange(100.0), path)
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(gs.OutputError, match="Free some space"):
        read_message(path)


def test_unmet_requirements_are_named_with_what_was_found(tmp_path):
    needs = np.array(["numpy>=1", "pandas<1", "no-such-package", "other; python_version < '3'"], object)
    _, response = call(tmp_path, "bridge.echo", 1, requirements=needs)
    assert response["type"][0] == "setup"
    assert response["message"][0].endswith(f"needs pandas<1 (found {pd.__version__}); no-such-package (found none).")


def test_a_fault_of_the_engine_keeps_its_traceback(tmp_path, monkeypatch):
    monkeypatch.setattr(gs, "write", lambda: 1 / 0)
    _, response = call(tmp_path, "write")
    assert (response["type"][0], response["message"][0]) == ("engine", "ZeroDivisionError: division by zero")
    assert "test_wire.py" in response["traceback"][0]


def test_an_r_file_without_r_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "cohort.rds").touch()
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(gs.InputError, match="Install R, or set R_HOME"):
        from_r(tmp_path / "cohort.rds", "mutations")

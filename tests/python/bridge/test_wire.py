import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import genesift as gs
from genesift.bridge.wire import read_message, write_message
from genesift.door import from_r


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


def test_an_r_file_without_r_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "cohort.rds").touch()
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(gs.InputError, match="Install R, or set R_HOME"):
        from_r(tmp_path / "cohort.rds", "mutations")

import gc

import pytest

import genesift as gs
from genesift.core.process import rare_sweeps


def test_the_users_garbage_collector_is_left_as_it_was():
    usual = gc.get_threshold()
    with pytest.raises(gs.InputError):
        gs.read_maf("no such file")
    assert gc.get_threshold() == usual

    # As two threads would: the first in is the first out.
    first, second = rare_sweeps(), rare_sweeps()
    first.__enter__(), second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert gc.get_threshold() == usual

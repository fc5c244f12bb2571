import itertools

import numpy as np
import pytest

from genesift.io.tables.letters import counts_between, places_of


@pytest.mark.parametrize("length", [0, 1, 7, 8, 63, 64, 65, 128, 1000])
@pytest.mark.parametrize("letters", [b"\t", b"a\t", b"abcdefghijklmnopqrstuvwxyz\t"])
def test_letters_are_found_and_counted_as_python_does(length, letters):
    rng = np.random.default_rng(length)
    codes = rng.choice(np.frombuffer(letters, np.uint8), length)
    text, edges = codes.tobytes(), np.sort([0, length, *rng.integers(length + 1, size=9)])
    assert places_of("\t", codes).tolist() == [at for at, code in enumerate(text) if code == ord("\t")]
    assert counts_between("\t", codes, edges).tolist() == [text.count(b"\t", *at) for at in itertools.pairwise(edges)]

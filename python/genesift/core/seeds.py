"""The seed of a run, as one whole number that its record can keep."""

import numbers

import numpy as np

from .data import Seed
from .errors import InputError


def seed_from(rng: Seed) -> int:
    if rng is None or isinstance(rng, np.random.Generator):
        # R's integers end here.
        return int(np.random.default_rng(rng).integers(2**31))
    if isinstance(rng, bool) or not isinstance(rng, numbers.Real) or not float(rng).is_integer() or rng < 0:
        raise InputError(f"The seed must be a whole number of at least 0, not {rng!r}.")
    return int(rng)

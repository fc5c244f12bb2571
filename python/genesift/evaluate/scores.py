"""A simple rival's scores as a ranking."""

import numpy as np
import pandas as pd

# Equal scores that were summed in another order must still tie.
COMPARED_BITS = 40


def ranked(genes: pd.DataFrame, then: str = "score") -> pd.DataFrame:
    """Sort by score and by `then`, largest first, and add a rank that tied genes share. Missing scores come last."""
    mantissa, exponent = np.frexp(genes[["score", then]].fillna(-np.inf).to_numpy())
    keys = -np.ldexp(np.rint(np.ldexp(mantissa, COMPARED_BITS)), exponent - COMPARED_BITS)
    order = np.lexsort(keys.T[::-1])
    starts_tie = np.r_[True, (keys[order][1:] != keys[order][:-1]).any(axis=1)]
    # Names are slow to sort, and only tied genes need them.
    tied = np.flatnonzero(~(starts_tie & np.roll(starts_tie, -1)))
    names = genes["gene"].iloc[order[tied]].to_numpy(dtype=str)
    order[tied] = order[tied][np.lexsort((names, starts_tie.cumsum()[tied]))]
    table = genes.iloc[order].reset_index(drop=True)
    table.insert(1, "rank", np.maximum.accumulate(starts_tie * np.arange(1, len(order) + 1)))
    return table

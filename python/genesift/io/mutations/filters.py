"""Which values of FILTER mean that the caller rejected a row."""

import re

import numpy as np
import polars as pl

from genesift.io.options import MutationOptions

# MuTect 1 writes KEEP. The last ones are how programs write a blank.
_PASSED = {"pass", "passed", "keep", "ok", "", ".", "-", "na", "n/a", "nan", "none", "null"}
# What MC3 and the GDC note on rows that they publish, and MuSE's grades of a call. MC3's StrandBias is not Mutect2's
# strand_bias, so only the letter case is free.
_PUBLISHED = {
    *("wga", "native_wga_mix", "wga_pair", "nonpreferredpair", "oxog", "strandbias", "common_in_exac", "gapfiller"),
    *("nonexonic", "bitgt", "gdc_pon", "ndp", "tier1", "tier2", "tier3", "tier4"),
}


def is_rejected(cells: pl.Series, options: MutationOptions) -> np.ndarray:
    """As in a VCF, a flag rejects its row, unless it is known to be only a remark."""
    chosen = options["keep_filters"] or ()
    kept = _flags(chosen if isinstance(chosen, str) else ",".join(map(str, chosen)))
    kept |= _PASSED if options["pass_only"] else _PASSED | _PUBLISHED
    return np.array(["all" not in kept and not _flags(cell) <= kept for cell in cells.fill_null("")], bool)


def _flags(cell: str) -> set[str]:
    return {flag.strip() for flag in re.split("[,;|]", cell.lower())}

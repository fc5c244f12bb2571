"""False calls in real cohorts that hold no drivers: their silent mutations, relabelled."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from common import read_tsv
from passengers import as_matrix, relabel
from scripts.fit_background import cohort_files

import genesift as gs

SCORECARD_COHORTS = ("BLCA", "BRCA", "GBM", "HNSC", "KIRP", "LGG")


def null_cohorts(codes: Iterable[str]) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each cohort as a MAF and as a matrix, drawn as the scorecard draws them."""
    rng = np.random.default_rng(0)
    for code in codes:
        rows = relabel(
            read_tsv(cohort_files()[code]).query("Variant_Classification == 'Silent'").drop_duplicates(), rng
        )
        yield code, rows, as_matrix(rows)


def false_calls() -> pd.DataFrame:
    rows = {}
    for code, maf, matrix in null_cohorts(dict.fromkeys([*SCORECARD_COHORTS, *cohort_files()])):
        calls = [gs.mcgfinder(source).drivers["gene"].tolist() for source in (maf, matrix)]
        rows[code] = (*map(len, calls), *(" ".join(genes[:6]) for genes in calls))
    return pd.DataFrame.from_dict(rows, "index", columns=["MAF", "matrix", "MAF genes", "matrix genes"])

"""How early a ranking finds known genes: cut-off, precision-recall and ROC curves, and their areas.

Tied genes enter a curve together, so no result depends on the order within a tie.
"""

from collections.abc import Callable
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genesift.door import door

from .comparison import compare, read_symbols, stack
from .options import CutoffOptions, Known, Rankings, TruthOptions


class Steps(NamedTuple):
    """The genes taken and the known genes found, at the start and after each group of tied genes."""

    taken: np.ndarray
    found: np.ndarray

    @property
    def recall(self) -> np.ndarray:
        return self.found / self.found[-1]

    @property
    def precision(self) -> np.ndarray:
        """From the first group on."""
        return self.found[1:] / self.taken[1:]

    @property
    def false_positive_rate(self) -> np.ndarray:
        return (self.taken - self.found) / (self.taken[-1] - self.found[-1])


@door
def cutoff_curve(rankings: Rankings, known: Known, **options: Unpack[CutoffOptions]) -> pd.DataFrame:
    """The share of the known genes that rank within each cut-off.

    A cut-off within a tie counts the known genes expected if the tie were broken at random.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, cutoff, n_found, recall, precision.
    """

    def curve(steps: Steps) -> dict[str, ArrayLike]:
        last = min(options["max_rank"], steps.taken[-1])
        cutoffs = np.append(np.arange(options["step"], last, options["step"]), last)
        found = np.interp(cutoffs, steps.taken, steps.found)
        return {"cutoff": cutoffs, "n_found": found, "recall": found / steps.found[-1], "precision": found / cutoffs}

    return _tabulate(rankings, known, options, curve)


@door
def precision_recall(rankings: Rankings, known: Known, **options: Unpack[TruthOptions]) -> pd.DataFrame:
    """The precision-recall curve, with a point after each gene or group of tied genes.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, cutoff, recall, precision.
    """

    def curve(steps: Steps) -> dict[str, ArrayLike]:
        return {"cutoff": steps.taken[1:], "recall": steps.recall[1:], "precision": steps.precision}

    return _tabulate(rankings, known, options, curve)


@door
def roc(rankings: Rankings, known: Known, **options: Unpack[TruthOptions]) -> pd.DataFrame:
    """The ROC curve from (0, 0), with a point after each gene or group of tied genes.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, cutoff, false_positive_rate, true_positive_rate.
    """

    def curve(steps: Steps) -> dict[str, ArrayLike]:
        return {
            "cutoff": steps.taken,
            "false_positive_rate": steps.false_positive_rate,
            "true_positive_rate": steps.recall,
        }

    return _tabulate(rankings, known, options, curve)


@door
def areas(rankings: Rankings, known: Known, **options: Unpack[TruthOptions]) -> pd.DataFrame:
    """The areas under the ROC and precision-recall curves.

    auc is the chance that a known gene ranks above another gene, a tie counting half. average_precision is
    Σ (Rₙ − Rₙ₋₁) Pₙ, without interpolation; a random ranking gets about n_known / n_genes.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, n_genes, n_known, auc, average_precision.
    """

    def summary(steps: Steps) -> dict[str, ArrayLike]:
        return {
            "n_genes": steps.taken[-1:],
            "n_known": steps.found[-1],
            "auc": np.trapezoid(steps.recall, steps.false_positive_rate),
            "average_precision": np.diff(steps.recall) @ steps.precision,
        }

    return _tabulate(rankings, known, options, summary)


def _tabulate(
    rankings: Rankings, known: Known, options: TruthOptions, columns: Callable[[Steps], dict[str, ArrayLike]]
) -> pd.DataFrame:
    entries, symbols = compare(rankings, options), read_symbols(known, "the known list")
    return stack(entries, [pd.DataFrame(columns(_steps(entry.merit, entry.truth(symbols)))) for entry in entries])


def _steps(merit: np.ndarray, is_known: np.ndarray) -> Steps:
    taken = np.flatnonzero(np.r_[True, merit[1:] != merit[:-1], True])
    return Steps(taken, np.r_[0, np.cumsum(is_known)][taken])

"""From a set's fitted filters to its ranked genes."""

from dataclasses import dataclass

import numpy as np

from .filters import Filter
from .profiles import Profiles


@dataclass(frozen=True, eq=False)
class SetFit:
    """One filter for each condition. Without `scores`, genes rank by their participation, or by its change.

    Only a `signed` participation counts against a gene when it is negative.
    """

    model: str
    auc: float
    filters: list[Filter]
    signed: bool = False
    scores: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Ranking:
    """`columns` follow `genes`, the first genes' positions. `weights` and `activity` have a part per condition."""

    model: str
    auc: float
    genes: np.ndarray
    columns: dict[str, np.ndarray]
    weights: list[np.ndarray]
    activity: list[np.ndarray]


def rank(fit: SetFit, conditions: list[Profiles], known: np.ndarray, top: int) -> Ranking:
    rows = [profiles.rows(each.scaled) for profiles, each in zip(conditions, fit.filters, strict=True)]
    filters = fit.filters if len(rows) == 1 else _on_one_scale(fit.filters, rows, known)
    if fit.scores is None:
        each = [profiles @ one.weights for profiles, one in zip(rows, filters, strict=True)]
        participation = each[0] if len(each) == 1 else each[1] - each[0]
        scores = participation if fit.signed and len(each) == 1 else np.abs(participation)
        genes = _first(scores, top)
        columns = {"score": scores[genes], "participation": participation[genes]}
    else:
        genes = _first(fit.scores, top)
        columns = {"score": fit.scores[genes], "participation": rows[0][genes] @ filters[0].weights}
    deviations = np.hstack([profiles[genes] @ one.deviations.T for profiles, one in zip(rows, filters, strict=True)])
    is_known = np.zeros(len(rows[0]), bool)
    is_known[known] = True
    columns |= {"standard_error": np.sqrt(np.einsum("ij,ij->i", deviations, deviations)), "known": is_known[genes]}
    if len(rows) == 2:
        columns |= {"participation_first": each[0][genes], "participation_second": each[1][genes]}
    weights = [profiles.basis @ one.weights for profiles, one in zip(conditions, filters, strict=True)]
    activity = [profiles.basis @ one.activity for profiles, one in zip(conditions, filters, strict=True)]
    return Ranking(fit.model, fit.auc, genes, columns, weights, activity)


def _on_one_scale(filters: list[Filter], rows: list[np.ndarray], known: np.ndarray) -> list[Filter]:
    """In both conditions the known genes get a mean absolute participation of 1, and the same sign."""
    first, second = (profiles[known] @ each.weights for profiles, each in zip(rows, filters, strict=True))
    sizes = [float(np.abs(participation).mean()) or 1.0 for participation in (first, second)]
    return [filters[0].times(1 / sizes[0]), filters[1].times((1 if first @ second >= 0 else -1) / sizes[1])]


def _first(scores: np.ndarray, top: int) -> np.ndarray:
    """Positions of the highest scores. Ties go to the earlier gene, which is the first by name."""
    rest = max(len(scores) - top, 0)
    leading = np.flatnonzero(scores >= np.partition(scores, rest)[rest])
    return leading[np.argsort(-scores[leading], kind="stable")[:top]]

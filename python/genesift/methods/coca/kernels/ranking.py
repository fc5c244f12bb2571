"""What goes into a preset for each set, and what comes out."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

Top: TypeAlias = int | Literal["all"]

# The best sets keep every gene's score, which adds a few megabytes to a result.
KEPT_SCORES = 500_000


@dataclass(frozen=True, eq=False)
class KnownSet:
    """Positions among the usable genes, and their weights, whose signs say which way each gene goes."""

    genes: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Ranking:
    """`columns` follow `genes`, the first genes' positions. `summary` has the set's figures, and `weights` its filter.

    `scores` are those of all genes, or None once dropped. `promising` holds every gene, listed or not, that is a
    candidate if the set proves coordinated; None if the preset marks none.
    """

    summary: dict[str, float]
    model: str
    genes: np.ndarray
    columns: dict[str, np.ndarray]
    weights: np.ndarray
    scores: np.ndarray | None
    promising: np.ndarray | None = None


def in_order(sets: list[KnownSet], order: np.ndarray) -> list[KnownSet]:
    """One order of all genes settles every draw, so that no set's result depends on another set."""
    place = np.argsort(order)
    return [KnownSet(each.genes[by], each.weights[by]) for each in sets for by in [np.argsort(place[each.genes])]]


def keeping_few_scores(rankings: list[Ranking]) -> list[Ranking]:
    """Only the best supported sets keep theirs."""
    n_genes = next(len(each.scores) for each in rankings if each.scores is not None)
    order = sorted(range(len(rankings)), key=lambda i: (rankings[i].summary["pvalue"], -rankings[i].summary["auc"]))
    kept = set(order[: max(KEPT_SCORES // n_genes, 1)])
    # A copy frees the array of all sets' scores, of which each is a row.
    return [replace(each, scores=np.array(each.scores) if i in kept else None) for i, each in enumerate(rankings)]


def first_genes(scores: np.ndarray, top: Top) -> np.ndarray:
    """Positions of the highest scores. Ties go to the earlier gene, which is the first by name."""
    count = len(scores) if top == "all" else min(top, len(scores))
    rest = len(scores) - count
    leading = np.flatnonzero(scores >= np.partition(scores, rest)[rest])
    return leading[np.argsort(-scores[leading], kind="stable")[:count]]


def by_condition(participations: np.ndarray) -> dict[str, np.ndarray]:
    """A column for each row."""
    names = ["first", "second", *range(3, len(participations) + 1)]
    return {f"participation_{name}": row for name, row in zip(names, participations, strict=True)}

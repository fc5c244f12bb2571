"""A set's listed genes: by their score as members, or by the evidence that their participation changed."""

import numpy as np

from genesift.core.fdr import benjamini_hochberg
from genesift.methods.coca.kernels.ranking import Ranking, Top, by_condition, first_genes

from .gene_change import Comparison
from .membership import Members
from .units import extremes


def by_membership(members: Members, rows: np.ndarray, top: Top, least_enrichment: float) -> Ranking:
    """`rows` are the profiles on which the filter works."""
    scores = members.scores
    genes = first_genes(scores, top)
    listed = rows.take(genes, axis=0)
    columns = {
        "participation": listed @ members.filter.weights,
        "standard_error": np.sqrt(members.filter.variances(listed)),
    }
    return _ranking(members, scores, genes, columns, scores >= members.recovery.lowest_score(least_enrichment), {})


def by_change(
    members: Members,
    comparison: Comparison,
    activity: tuple[float, float],
    spreads: np.ndarray | None,
    top: Top,
    q_threshold: float,
) -> Ranking:
    """`activity` is the change of the set's activity, and its p-value.

    A participation is a correlation. Where size is the signal, it is that times the gene's `spreads` in the
    conditions, and genes rank by the size of its change.
    """
    within = np.tanh(comparison.fisher) * (1 if spreads is None else spreads)
    scores = np.sqrt(2 * comparison.statistic, dtype=np.float32) if spreads is None else np.ptp(within, axis=0)
    genes, rising = first_genes(scores, top), np.sort(comparison.statistic)
    pvalues = comparison.pvalues(rising)
    qvalues, places = benjamini_hochberg(pvalues), np.searchsorted(rising, comparison.statistic[genes])
    within, units = within[:, genes], 1 if spreads is None else spreads[:, genes].mean(axis=0)
    start, end = extremes(within)
    columns = {
        "participation": within[end, np.arange(len(genes))] - within[start, np.arange(len(genes))],
        "standard_error": comparison.standard_errors(genes, start, end) * units,
        **by_condition(within),
        "p_change": pvalues[places],
        "q_change": qvalues[places],
    }
    changed = comparison.statistic >= rising[qvalues < q_threshold].min(initial=np.inf)
    # The smallest q-value is Simes's test of whether any gene changed.
    summary = {"activity_change": activity[0], "p_activity": activity[1], "p_participation": qvalues.min()}
    summary["n_changed"] = int(changed.sum())
    return _ranking(members, scores, genes, columns, changed, summary)


def _ranking(
    members: Members,
    scores: np.ndarray,
    genes: np.ndarray,
    columns: dict[str, np.ndarray],
    is_promising: np.ndarray,
    summary: dict[str, float],
) -> Ranking:
    is_known = np.zeros(len(scores), bool)
    is_known[members.known] = True
    # Further digits of an estimate would only swell the files.
    enrichment = members.recovery.enrichment(members.scores[genes]).astype(float).round(3)
    columns |= {"known": is_known[genes], "enrichment": enrichment}
    promising = np.flatnonzero(is_promising & ~is_known)
    columns = {"score": scores[genes], **columns}
    return Ranking(members.summary | summary, members.model, genes, columns, members.weights, scores, promising)

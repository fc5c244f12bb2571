"""Samples of a gene panel that lie undeclared among exomes."""

import numpy as np
from scipy import sparse, special

# No panel sample has more mutated genes.
MOST_ON_PANEL = 300
# Makes the genes that are often drivers, a fortieth of the exome, half of a panel of which nothing is known yet.
USUAL_GENE_ODDS = 40
# Until a panel has shown more genes than this, it is taken to hold as many further ones.
LEAST_UNSEEN_GENES = 100
# The exomes' drivers: genes beyond twice their rate, at this p-value.
DRIVER_P = 1e-3
# Membership settles in about ten rounds.
MOST_ROUNDS, SETTLED = 40, 0.02
# A quiet exome may have three drivers and nothing else, so that many shared genes prove nothing.
OWN_DRIVERS = 3
# A log likelihood ratio. Real exomes, also mixed or few, stay below 0.
LEAST_EVIDENCE = 5
# Mutations outside a panel's shared genes: its samples have under 2, few have 3 to 5, and exomes have more.
GAP_EDGES = (2, 3, 6)
FEWEST_EXOMES = 10


def panel_samples(mutated: sparse.csr_array, rates: np.ndarray, is_usual: np.ndarray) -> np.ndarray:
    """Rows of a samples × genes matrix that keep to a few genes. `is_usual` marks genes that panels often hold.

    The samples are split, by expectation and maximisation, into exomes, which draw their genes by the rates, and a
    class that draws from the genes of its other members.
    """
    burden, total, shares = mutated.sum(axis=1), mutated.sum(axis=0), rates / rates.sum()
    unseen = shares * (1 + USUAL_GENE_ODDS * is_usual)
    unseen /= unseen.sum()

    def gains(rows: sparse.csr_array, membership: np.ndarray) -> np.ndarray:
        """For each entry of `rows`, its log likelihood ratio of panel to exome. The exomes' drivers have none."""
        on_panel = membership @ rows
        in_exomes = total - on_panel
        is_driver = in_exomes > 1.5
        is_driver[is_driver] = (
            special.gammainc(in_exomes[is_driver], 2 * in_exomes.sum() * shares[is_driver]) < DRIVER_P
        )
        on_panel[is_driver] = 0
        # Witten and Bell's rule: a new gene is as likely as new genes have been so far.
        novelty = max(np.minimum(on_panel, 1).sum(), LEAST_UNSEEN_GENES)
        gene = rows.indices
        others = np.maximum(on_panel[gene] - np.repeat(membership, np.diff(rows.indptr)), 0)
        return np.log((others + novelty * unseen[gene]) / (on_panel.sum() + novelty) / shares[gene]) * ~is_driver[gene]

    members = np.flatnonzero((burden > 0) & (burden <= MOST_ON_PANEL))
    membership = np.ones(len(members))
    for _ in range(MOST_ROUNDS):
        rows, before = mutated[members], membership
        prior = special.logit(membership.sum() / (len(burden) + 1))
        membership = special.expit(prior + np.bincount(_row_of_entry(rows), gains(rows, membership), len(members)))
        is_settled = np.abs(membership - before).max(initial=0) < SETTLED
        members, membership = members[membership > SETTLED**2], membership[membership > SETTLED**2]
        if is_settled:
            break
    members = members[membership > 0.5]
    rows = mutated[members]
    elsewhere = (mutated @ (rows.sum(axis=0) < 2))[burden > 0]
    evidence = _evidence_beyond_drivers(rows, gains(rows, np.ones(len(members))), len(burden))
    return members if evidence > LEAST_EVIDENCE or _has_gap(elsewhere) else members[:0]


def _row_of_entry(rows: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))


def _evidence_beyond_drivers(rows: sparse.csr_array, gains: np.ndarray, n_samples: int) -> float:
    """The log likelihood ratio that the cohort holds a panel, without each member's most telling genes."""
    row = _row_of_entry(rows)
    gains = gains[np.lexsort((-gains, row))]
    could_drive = np.arange(len(row)) - rows.indptr[row] < OWN_DRIVERS
    by_member = np.bincount(row, np.where(could_drive, np.minimum(gains, 0), gains))
    prior_odds = special.logit(len(by_member) / (n_samples + 1))
    return float(np.logaddexp(0, prior_odds + by_member).sum() - n_samples * np.logaddexp(0, prior_odds))


def _has_gap(elsewhere: np.ndarray) -> bool:
    """Whether many samples have next to no mutations outside the shared genes, many have several, and few lie between.

    In quiet tumours a panel shows too few genes to be known by them, but exomes alone would leave no such gap.
    """
    on_panel, _, between, exomes = np.bincount(np.digitize(elsewhere, GAP_EDGES), minlength=4).tolist()
    return on_panel > max(3 * between, exomes / 2) and exomes > max(2 * between, FEWEST_EXOMES)

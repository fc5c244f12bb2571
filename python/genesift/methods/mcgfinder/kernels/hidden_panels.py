"""Samples of a gene panel that lie undeclared among exomes."""

import numpy as np
from scipy import sparse, special

# No panel sample has more mutated genes, and no panel a larger share of the exome.
MOST_ON_PANEL, LARGEST_PANEL_SHARE = 300, 0.15
# Fewer quiet exomes may share their rare drivers by chance.
FEWEST_ON_PANEL = 4
# Makes the genes that are often drivers, a fortieth of the exome, half of a panel of which nothing is known yet.
USUAL_GENE_ODDS = 40
# Until a panel has shown more genes than this, it is taken to hold as many further ones.
LEAST_UNSEEN_GENES = 100
# The exomes' drivers: genes beyond twice their rate, at this p-value.
DRIVER_P = 1e-3
# Membership settles in about ten rounds.
MOST_ROUNDS, SETTLED = 40, 0.02
# A suspect with a larger share of its mutations in genes of its own is a quiet exome with drivers.
MOST_ELSEWHERE = 1 / 3
# A quiet exome may have three drivers and nothing else, so that many genes which exomes have too prove nothing.
OWN_DRIVERS = 3
# A log likelihood ratio that real exomes do not reach, also where they are few, quiet or mixed.
LEAST_EVIDENCE = 6
# Mutations outside a panel's shared genes: its samples have under 2, few have 3 to 5, and exomes have more.
GAP_EDGES = (2, 3, 6)
FEWEST_EXOMES = 10


def panel_samples(mutated: sparse.csr_array, rates: np.ndarray, is_usual: np.ndarray) -> np.ndarray:
    """Rows of a samples × genes matrix that keep to a few genes. `is_usual` marks genes that panels often hold."""
    burden, total, shares = mutated.sum(axis=1), mutated.sum(axis=0), rates / rates.sum()
    suspects = _suspects(mutated, shares, is_usual)
    is_shared = mutated[suspects].sum(axis=0) > 1
    suspects = suspects[mutated[suspects] @ ~(is_shared | is_usual) <= MOST_ELSEWHERE * burden[suspects]]
    rows = mutated[suspects]
    is_mixed = FEWEST_ON_PANEL <= len(suspects) < np.count_nonzero(burden)
    if not is_mixed or shares[rows.sum(axis=0) > 0].sum() > LARGEST_PANEL_SHARE:
        return suspects[:0]
    gains = _gains(rows, np.ones(len(suspects)), total, shares, is_usual)
    in_exomes = (total > rows.sum(axis=0))[rows.indices]
    evidence = _evidence_beyond_drivers(rows, gains, in_exomes, len(burden))
    return suspects if evidence > LEAST_EVIDENCE or _has_gap((mutated @ ~is_shared)[burden > 0]) else suspects[:0]


def _suspects(mutated: sparse.csr_array, shares: np.ndarray, is_usual: np.ndarray) -> np.ndarray:
    """The samples that draw their genes from each other's and not by the rates, by expectation and maximisation."""
    burden, total = mutated.sum(axis=1), mutated.sum(axis=0)
    members = np.flatnonzero((burden > 0) & (burden <= MOST_ON_PANEL))
    membership = np.ones(len(members))
    for _ in range(MOST_ROUNDS):
        rows, before = mutated[members], membership
        gains = np.bincount(_row_of_entry(rows), _gains(rows, membership, total, shares, is_usual), len(members))
        membership = special.expit(special.logit(membership.sum() / (len(burden) + 1)) + gains)
        is_settled, stays = np.abs(membership - before).max(initial=0) < SETTLED, membership > SETTLED**2
        members, membership = members[stays], membership[stays]
        if is_settled:
            break
    return members[membership > 0.5]


def _gains(
    rows: sparse.csr_array, membership: np.ndarray, total: np.ndarray, shares: np.ndarray, is_usual: np.ndarray
) -> np.ndarray:
    """For each entry of `rows`, the log likelihood ratio of the other rows' panel to an exome. Drivers have none."""
    on_panel = membership @ rows
    in_exomes = total - on_panel
    is_driver = in_exomes > 1.5
    is_driver[is_driver] = special.gammainc(in_exomes[is_driver], 2 * in_exomes.sum() * shares[is_driver]) < DRIVER_P
    on_panel[is_driver] = 0
    # Witten and Bell's rule: a new gene is as likely as new genes have been so far.
    unseen = shares * (1 + USUAL_GENE_ODDS * is_usual)
    unseen *= max(np.minimum(on_panel, 1).sum(), LEAST_UNSEEN_GENES) / unseen.sum()
    gene = rows.indices
    others = np.maximum(on_panel[gene] - membership[_row_of_entry(rows)], 0)
    return np.log((others + unseen[gene]) / (on_panel.sum() + unseen.sum()) / shares[gene]) * ~is_driver[gene]


def _row_of_entry(rows: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))


def _evidence_beyond_drivers(rows: sparse.csr_array, gains: np.ndarray, in_exomes: np.ndarray, n_samples: int) -> float:
    """The log likelihood ratio that the cohort holds a panel, without each suspect's likeliest drivers."""
    row = _row_of_entry(rows)
    order = np.lexsort((-gains * in_exomes, row))
    could_drive = (np.arange(len(row)) - rows.indptr[row] < OWN_DRIVERS) & in_exomes[order]
    by_suspect = np.bincount(row, np.where(could_drive, np.minimum(gains[order], 0), gains[order]))
    prior_odds = special.logit(len(by_suspect) / (n_samples + 1))
    return float(np.logaddexp(0, prior_odds + by_suspect).sum() - n_samples * np.logaddexp(0, prior_odds))


def _has_gap(elsewhere: np.ndarray) -> bool:
    """Whether many samples have next to no mutations outside the shared genes, many have several, and few lie between.

    In quiet tumours a panel shows too few genes to be known by them, but exomes alone would leave no such gap.
    """
    on_panel, _, between, exomes = np.bincount(np.digitize(elsewhere, GAP_EDGES), minlength=4).tolist()
    return on_panel > max(3 * between, exomes / 2) and exomes > max(2 * between, FEWEST_EXOMES)

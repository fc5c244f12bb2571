"""What the catalogue's other cohorts say of this cohort's genes, and the weights that follow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.genes.background import MISSENSE
from genesift.genes.catalogue import Catalogue
from genesift.genes.names import match
from genesift.methods.mcgfinder.kernels.events import Events, paired

from .combination import driver_chance

# A gene that drives fewer cohorts than this, summing its chances, has no pattern worth testing.
LEAST_SELECTED = 0.05
# Three patients, of whom one may count in part. Residues with two are mostly passengers.
LEAST_SPOT_CARRIERS = 2.75
# Added to a gene's mutations, so that a few do not rule out the other kinds.
PRIOR_MISSENSE, PRIOR_TRUNCATING = 2.0, 1.0
LEAST_NAMED_CHANCE = 0.5

# The share of the weight that the catalogue leaves alone. With less, weak drivers that it lacks are lost.
FLAT_SHARE = 0.45
# What a gene that no cohort shows counts as, in cohorts; and the most that counts, since more would be wasted.
UNSEEN, MOST_SELECTED = 0.001, 4.0
# What a cohort counts for that shares no driver with this one. One that shares all counts about 1.
LEAST_LIKENESS = 0.03
# Over the number of genes: a gene with a smaller p-value is called anyway, and leaves its weight to the others.
CERTAIN_P = 1e-3


@dataclass(frozen=True)
class Knowledge:
    """Genes are numbered as in the background.

    Attributes
    ----------
    cohorts, chance
        The cohorts in use, and cohorts × genes: the chance of being a driver there.
    truncating_share, spot_share
        Of a gene's driver mutations, the share that truncates it, and the share at each of its spots.
    spot_gene, spot_amino_acid, spot_carriers
        As in the catalogue, summed over the cohorts in use.
    by_residue, by_position
        The spot, indexed by the pair of gene and place.
    """

    cohorts: np.ndarray
    chance: np.ndarray
    truncating_share: np.ndarray
    spot_gene: np.ndarray
    spot_amino_acid: np.ndarray
    spot_carriers: np.ndarray
    spot_share: np.ndarray
    by_residue: pd.Series
    by_position: pd.Series

    @property
    def selected(self) -> np.ndarray:
        """The number of cohorts that each gene is expected to drive."""
        return self.chance.sum(axis=0)

    def spot_of(self, events: Events) -> np.ndarray:
        """The spot of each missense mutation, or -1. The base comes first, since transcripts number residues apart."""
        found = np.full(len(events), -1)
        missense = np.flatnonzero((events.effect == MISSENSE) & np.isin(events.gene, self.spot_gene))
        for places, place in ((self.by_residue, events.residue), (self.by_position, events.position)):
            spot = places.reindex(paired(events.gene[missense], place[missense]), fill_value=-1).to_numpy()
            rows, spot = missense[spot >= 0], spot[spot >= 0]
            agrees = (events.amino_acid[rows] == self.spot_amino_acid[spot]) | (events.amino_acid[rows] == 0)
            found[rows[agrees]] = spot[agrees]
        return found

    def showing_cohorts(self) -> np.ndarray:
        """For each gene, the cohorts that it probably drives, as text."""
        shows = self.chance >= LEAST_NAMED_CHANCE
        text = np.full(shows.shape[1], "", object)
        for gene in np.flatnonzero(shows.any(axis=0)):
            text[gene] = ", ".join(self.cohorts[shows[:, gene]])
        return text


def consult(catalogue: Catalogue, used: np.ndarray, genes: np.ndarray, with_spots: bool) -> Knowledge:
    """`used` marks the catalogue's cohorts to learn from."""
    position = match(catalogue.genes, genes)

    def by_gene(values: np.ndarray) -> np.ndarray:
        spread = np.zeros((*values.shape[:-1], len(genes)))
        spread[..., position[position >= 0]] = values[..., position >= 0]
        return spread

    chance = by_gene(catalogue.chance[used])
    missense, truncating = (
        by_gene((catalogue.chance * excess)[used].sum(axis=0)) for excess in (catalogue.missense, catalogue.truncating)
    )
    gene, carriers = position[catalogue.spot_gene], catalogue.spot_carriers[used].sum(axis=0)
    is_kept = with_spots & (gene >= 0) & (carriers >= LEAST_SPOT_CARRIERS) & (chance.sum(axis=0)[gene] > LEAST_SELECTED)
    # A spot is known because it was mutated, so its first carrier says nothing.
    at_spot = carriers[is_kept] - 1
    missense = np.maximum(missense, np.bincount(gene[is_kept], at_spot, len(genes)))
    total = missense + PRIOR_MISSENSE + truncating + PRIOR_TRUNCATING

    def indexed(places: np.ndarray) -> pd.Series:
        spot, place = places[is_kept[places[:, 0]]].T
        spots = pd.Series(np.cumsum(is_kept)[spot] - 1, paired(gene[spot], place))
        return spots[~spots.index.duplicated()]

    return Knowledge(
        cohorts=catalogue.cohorts[used],
        chance=chance,
        truncating_share=(truncating + PRIOR_TRUNCATING) / total,
        spot_gene=gene[is_kept],
        spot_amino_acid=catalogue.spot_amino_acid[is_kept],
        spot_carriers=carriers[is_kept],
        spot_share=at_spot / total[gene[is_kept]],
        by_residue=indexed(catalogue.residues),
        by_position=indexed(catalogue.positions),
    )


def catalogue_weights(knowledge: Knowledge, pvalues: np.ndarray, network: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Factors for the `network` weights. The products average at most 1 over the genes that are not yet certain."""
    if not knowledge.selected[tested].any():
        return np.ones(len(tested))
    favour = np.minimum(_selected_in_like_cohorts(knowledge, pvalues) + UNSEEN, MOST_SELECTED)
    # Known drivers are each other's neighbours, so for them the network says less that is new.
    favour /= np.sqrt(network)
    is_open = tested & (pvalues > CERTAIN_P / tested.sum())
    mean = (favour * network)[is_open if is_open.any() else tested].sum() / tested.sum()
    return FLAT_SHARE + (1 - FLAT_SHARE) * favour / mean


def _selected_in_like_cohorts(knowledge: Knowledge, pvalues: np.ndarray) -> np.ndarray:
    """As `selected`, with each cohort weighted by the share of its drivers that this one has, the gene itself aside."""
    # A gene that drives many cancers says little of likeness.
    telling = knowledge.chance / (1 + knowledge.selected)
    shared = telling * driver_chance(pvalues)
    likeness = LEAST_LIKENESS + (shared.sum(axis=1, keepdims=True) - shared) / (telling.sum(axis=1, keepdims=True) + 1)
    return (knowledge.chance * likeness).sum(axis=0) / likeness.mean(axis=0)

"""Gains and losses among a matrix's entries: each is one event, which hits a run of neighbouring genes."""

import numpy as np

# A table of copy number lacks a few of a segment's genes.
WIDEST_GAP = 3
# Genes of one family lie together and mutate alike: in 24 cohorts of TCGA, mutations alone make runs of up to 54.
CERTAIN_LENGTH, CERTAIN_CHANCE = 100, 1e-9
# About this share of true mutations is lost with the segments.
LIKELY_CHANCE = 0.01


def runs(sample: np.ndarray, gene: np.ndarray, places: np.ndarray, among: np.ndarray) -> np.ndarray:
    """A number for each entry, the same for a run of genes that are neighbours `among` these.

    `places` holds each gene's chromosome and start. A gene with -1 there is in no run.
    """
    rank = np.zeros(len(places), np.int64)
    rank[among[np.lexsort(places[among].T[::-1])]] = np.arange(len(among))
    order = np.argsort(sample.astype(np.int64) << 32 | rank[gene], kind="stable")
    sample, gene, chromosome = sample[order], gene[order], places[gene[order], 0]
    follows = (np.diff(sample) == 0) & (np.diff(chromosome) == 0) & (np.diff(rank[gene]) <= WIDEST_GAP)
    run = np.zeros(len(order), np.int64)
    run[order[1:]] = np.cumsum(~follows | (chromosome[1:] < 0))
    return run


def in_segments(sample: np.ndarray, gene: np.ndarray, value: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Which entries are changes of copy number. `places` has every gene of the genome.

    One certain segment shows that the matrix holds copy number. Then every unlikely run is a segment, and may hold its
    sample's genes without a place. A count above its run's is a mutation as well.
    """
    run = runs(sample, gene, places, np.arange(len(places)))
    length = np.bincount(run)[run]

    def chance(n_events: np.ndarray) -> np.ndarray:
        return (1 - (1 - np.minimum(n_events[sample] / len(places), 1)) ** WIDEST_GAP) ** (length - 1)

    if (
        not (length >= CERTAIN_LENGTH).any()
        or chance(np.bincount(sample))[length >= CERTAIN_LENGTH].min() > CERTAIN_CHANCE
    ):
        return np.zeros(len(run), bool)
    is_placed = places[gene, 0] >= 0
    found = chance(np.bincount(sample, is_placed / length)) < LIKELY_CHANCE
    found |= ~is_placed & (np.bincount(sample, found)[sample] > 0)
    lowest = np.full(len(run), np.inf)
    np.minimum.at(lowest, run, value)
    return found & (value == lowest[run])

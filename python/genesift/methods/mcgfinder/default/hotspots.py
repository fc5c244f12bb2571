"""Evidence from places: the same change in several patients, and different changes close together."""

import numpy as np
import pandas as pd

from genesift.genes.background import MISSENSE, SILENT, Background
from genesift.methods.mcgfinder.kernels.events import Events, representatives

from .passengers import BURDEN_RATIOS, Passengers
from .tails import SMALLEST, any_of, negative_binomial_tail

# A patient with over this many times the usual burden counts as a part of a carrier.
FULL_CARRIER_BURDEN = 3.0
# The chance that a site recurs, over the sites per residue, before the cohort is seen: substitutions, then indels.
PRIOR_REPEAT_FACTOR = (0.7, 7.0)
PRIOR_REPEATS = 10.0
PRIOR_REPEATS_OF_CHANGE = 2.0
# A site that has recurred is likelier to do so again.
LATER_REPEAT_FACTOR = 1.5

# Artefacts, germline variants and fragile sites add scale·k^-power to the chance of k or more carriers.
ARTEFACT_SCALES = 10 ** np.arange(-4, 0.01, 0.25)
ARTEFACT_POWERS = np.arange(1.5, 5.01, 0.25)
PRIOR_SCALE = (2e-3, 2e-2)
PRIOR_POWER = 4.0
SCALE_SPREAD, POWER_SPREAD = 1.5, 0.7
# Without silent sites to learn from, as for indels, the null is the sites of typical genes less the most recurrent.
SPARED_SITES = 5
LEAST_SILENT_SHARE = 0.05

WINDOWS = (0, 3, 12, 50)
# The windows overlap, so trying them all costs less than four independent tests.
EFFECTIVE_WINDOWS = 2.5
# Gamma shape of the passenger rate along a protein.
LOCAL_SHAPE = 3.0


def protein_lengths(events: Events, background: Background) -> np.ndarray:
    lengths = background.residues.copy()
    np.maximum.at(lengths, events.gene, events.residue)
    return np.maximum(lengths, 1)


def hotspot_pvalues(events: Events, passengers: Passengers, lengths: np.ndarray) -> np.ndarray:
    """Test each gene's most surprising number of carriers of one change, given the sites that are mutated."""
    events = events[events.site >= 0]
    share = np.minimum(FULL_CARRIER_BURDEN / BURDEN_RATIOS, 1)[passengers.stratum_of(events)]
    sites = events[representatives(events)]
    carriers = np.round(np.bincount(events.site, share)[sites.site]).clip(1)
    passenger_sites = passengers.by_stratum(MISSENSE).sum(axis=1)
    density = passenger_sites / max(passenger_sites.sum(), SMALLEST) / lengths

    tails = np.ones(len(sites))
    for is_indel in (False, True):
        rows = np.flatnonzero(sites.is_indel == is_indel)
        count, change = carriers[rows], sites.context[rows] * (not is_indel)
        repeat = _repeat_chance(count > 1, density[sites.gene[rows]] * len(rows), change, PRIOR_REPEAT_FACTOR[is_indel])
        null = np.flatnonzero(sites.effect[rows] == SILENT)
        if len(null) < LEAST_SILENT_SHARE * len(rows):
            null = np.flatnonzero(passengers.typical[sites.gene[rows]])
            null = null[np.argsort(-count[null], kind="stable")[SPARED_SITES:]]
        scale, power = _artefact_tail(count[null], repeat[null], PRIOR_SCALE[is_indel])
        again = np.flatnonzero(count > 1)
        tails[rows[again]] = sum(_carrier_tail(count[again] + more, repeat[again], scale, power) for more in (0, 1)) / 2
    changing = sites.effect != SILENT
    best = np.ones(len(lengths))
    np.minimum.at(best, sites.gene[changing], tails[changing])
    return any_of(best, np.bincount(sites.gene[changing], minlength=len(lengths))).clip(SMALLEST)


def clustering_pvalues(events: Events, lengths: np.ndarray) -> np.ndarray:
    """Test the fullest window along each protein. `events` are independent, so each change counts once."""
    events = events[(events.effect == MISSENSE) & (events.residue > 0)]
    places = np.sort(events.gene.astype(np.int64) << 32 | events.residue)
    n_sites, best = np.bincount(events.gene, minlength=len(lengths)), np.ones(len(lengths))
    for width in WINDOWS:
        fullest = np.zeros(len(lengths), int)
        following = np.searchsorted(places, places + width, "right") - np.arange(len(places)) - 1
        np.maximum.at(fullest, places >> 32, following)
        genes = np.flatnonzero(fullest)
        mean = (n_sites[genes] - 1) * np.minimum((width + 1) / lengths[genes], 1)
        mid_p = negative_binomial_tail(fullest[genes] + np.c_[[0, 1]], mean, LOCAL_SHAPE).mean(axis=0)
        best[genes] = np.minimum(best[genes], any_of(mid_p, n_sites[genes] - fullest[genes]))
    return any_of(best, EFFECTIVE_WINDOWS).clip(SMALLEST)


def commonest_residues(events: Events, n_genes: int) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's residue that the most patients have changed, such as R273, and their number: "" and 0 below two."""
    events = events[(events.effect != SILENT) & (events.residue > 0)]
    place, places = pd.factorize(events.gene.astype(np.int64) << 32 | events.residue)
    count, letter = np.bincount(place), np.zeros(len(places), int)
    np.maximum.at(letter, place, events.amino_acid)
    recurrent = np.flatnonzero(count > 1)
    recurrent = recurrent[np.lexsort((places[recurrent], -count[recurrent], places[recurrent] >> 32))]
    genes, first = np.unique(places[recurrent] >> 32, return_index=True)
    best = recurrent[first]
    labels, counts = np.full(n_genes, "", object), np.zeros(n_genes, int)
    pairs = zip(letter[best].tolist(), (places[best] & 0xFFFFFFFF).tolist(), strict=True)
    labels[genes] = [f"{chr(code) if chr(code).isalpha() else 'X'}{residue}" for code, residue in pairs]
    counts[genes] = count[best]
    return labels, counts


def _repeat_chance(repeated: np.ndarray, density: np.ndarray, change: np.ndarray, prior_factor: float) -> np.ndarray:
    """The chance that a passenger site has a second carrier, learnt from the other sites with the same change."""
    odds = density * (repeated.sum() + PRIOR_REPEATS) / (density.sum() + PRIOR_REPEATS / prior_factor)
    others = np.bincount(change, repeated)[change] - repeated
    odds *= (others + PRIOR_REPEATS_OF_CHANGE) / (np.bincount(change, odds)[change] + PRIOR_REPEATS_OF_CHANGE)
    return odds / (1 + odds)


def _carrier_tail(count: np.ndarray, repeat: np.ndarray, scale: np.ndarray, power: np.ndarray) -> np.ndarray:
    """The chance of `count` or more carriers, for counts from 2."""
    later = np.minimum(LATER_REPEAT_FACTOR * repeat, (1 + repeat) / 2)
    return (1 - scale * 2**-power) * repeat * later ** (count - 2) + scale * count**-power


def _artefact_tail(count: np.ndarray, repeat: np.ndarray, prior_scale: float) -> tuple[np.ndarray, np.ndarray]:
    """The most probable scale and power, given passenger sites. Only three or more carriers bear on them."""
    scale, power = (grid.reshape(-1, 1) for grid in np.meshgrid(ARTEFACT_SCALES, ARTEFACT_POWERS))
    belief = -((np.log(scale / prior_scale) / SCALE_SPREAD) ** 2 + ((power - PRIOR_POWER) / POWER_SPREAD) ** 2) / 2
    # Sites with the same count and nearly the same chance are worked out together.
    often = count > 2
    cells = np.column_stack([count[often], np.round(np.log(repeat[often] + SMALLEST) - 0.05, 1)])
    cells, n_sites = np.unique(cells, axis=0, return_counts=True)
    tails = [_carrier_tail(cells[:, 0] + more, np.exp(cells[:, 1]), scale, power) for more in (0, 1)]
    likelihood = np.log(tails[0] - tails[1]) @ n_sites + (~often).sum() * np.log1p(-scale * 3**-power).ravel()
    best = np.argmax(belief.ravel() + likelihood)
    return scale[best], power[best]

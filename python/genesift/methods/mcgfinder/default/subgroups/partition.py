"""From the mixture's parts to subgroups: those that are large enough, and differ in more than sequencing explains."""

import numpy as np
from scipy import special

from .mixture import Mixture, Tumours

# The mixture may have more parts than there are subgroups, for outliers and artefacts.
SPARE_PARTS = 2
# The log Bayes factor by which two subgroups' lesions differ: "very strong" on Kass and Raftery's scale.
LEAST_EVIDENCE = 5.0
# In standard deviations of the kinds. Cutting one cloud of tumours in two gives halves 2.7 apart.
LEAST_SEPARATION = 4.0
# Loads this many times apart are of another order. Cutting a widely spread cancer in two gives 4.
LOAD_RATIO = 5
# Enough to tell a stability of 0.9 from 0.6. Two thirds is the share of patients that a bootstrap draws, but
# without its repeats, which would pass for structure.
RESAMPLES, RESAMPLED_SHARE = 10, 2 / 3


def partition(tumours: Tumours, least: float, most: int) -> np.ndarray:
    """Subgroups × patients: the chance of belonging. The largest subgroup is first, and none has under `least`.

    The patients of a part that is no subgroup go to those that suit them best.
    """
    if most == 1:
        return np.ones((1, len(tumours)))
    mixture = Mixture(tumours)
    likelihoods = mixture.log_likelihoods(mixture.search(most + SPARE_PARTS))
    chances = special.softmax(likelihoods, axis=0)
    sizes = np.bincount(chances.argmax(axis=0), minlength=len(chances))
    members, kept = np.equal.outer(np.arange(len(sizes)), chances.argmax(axis=0)), list[int]()
    # Those with the most lesions first: a part of failed samples is like every other, and must not stand for them.
    order = np.lexsort((-sizes, -chances @ tumours.lesions.sum(axis=1)))
    for part in order[sizes[order] >= min(least, sizes.max())]:
        twins = [each for each in kept if not _differ(mixture, tumours, chances[[each, part]], members[[each, part]])]
        # Nearly empty samples that several subgroups could hold stay apart, since none of them has a claim.
        own, *others = _loads(tumours, members[[part, *twins]])
        if len(kept) < most and (not twins or (len(twins) > 1 and min(others) >= LOAD_RATIO * own)):
            kept.append(part)
    odds = likelihoods[kept]
    sizes = np.bincount(odds.argmax(axis=0), minlength=len(kept))
    return special.softmax(odds[np.argsort(-sizes, kind="stable")], axis=0)


def stability(tumours: Tumours, membership: np.ndarray, least: float, most: int) -> np.ndarray:
    """Each subgroup's mean Jaccard index with its best match, when the whole search is repeated on a subsample."""
    # A fixed seed: the patients' order follows from their mutations, so the result is the cohort's own.
    rng, n_drawn = np.random.default_rng(0), round(RESAMPLED_SHARE * len(tumours))
    indices = []
    for _ in range(RESAMPLES):
        drawn = np.sort(rng.permutation(len(tumours))[:n_drawn])
        again = partition(tumours.of(drawn), RESAMPLED_SHARE * least, most).argmax(axis=0)
        indices.append(jaccard(membership[drawn], again, membership.max() + 1).max(axis=1))
    return np.mean(indices, axis=0)


def hypermutated(tumours: Tumours, members: np.ndarray) -> np.ndarray:
    """For each row of `members`: most of its tumours are, and its load is far above that of another row."""
    loads = _loads(tumours, members)
    return (loads >= LOAD_RATIO * loads.min()) & (members @ (tumours.is_hypermutated - 0.5) > 0)


def jaccard(first: np.ndarray, second: np.ndarray, n_first: int) -> np.ndarray:
    """The overlap of each subgroup of one membership with each of another."""
    both = np.zeros((n_first, second.max() + 1))
    np.add.at(both, (first, second), 1)
    return both / np.maximum(both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both, 1)


def _loads(tumours: Tumours, members: np.ndarray) -> np.ndarray:
    return np.array([np.median(tumours.load[each]) for each in members])


def _differ(mixture: Mixture, tumours: Tumours, chances: np.ndarray, members: np.ndarray) -> bool:
    """Whether two parts differ by hypermutation, in their lesions, or clearly in their kinds."""
    if hypermutated(tumours, members).any():
        return True
    loads = _loads(tumours, members)
    chances, members = chances[np.argsort(loads)], members[np.argsort(loads)]
    _, carriers, sequenced, counts, _ = mixture.totals(chances)
    evidence = _lesion_evidence(mixture, carriers, sequenced, loads.max() / loads.min())
    return evidence > LEAST_EVIDENCE or _kinds_part(tumours.kinds, members, counts)


def _lesion_evidence(mixture: Mixture, carriers: np.ndarray, sequenced: np.ndarray, load_ratio: float) -> float:
    """Shallow sequencing misses drivers as it misses passengers, so the richer part is first thinned to match."""
    due = carriers[1] @ (sequenced[0] / (sequenced[1] + 1))
    carriers = carriers * [[1], [np.clip((carriers[0].sum() + 1) / (due + 1), 1 / load_ratio, 1)]]
    apart = mixture.lesion_evidence(carriers, sequenced).sum(axis=0)
    factors = apart - mixture.lesion_evidence(carriers.sum(axis=0), sequenced.sum(axis=0))
    return float((np.logaddexp(factors, 0) - np.log(2)).sum())


def _kinds_part(kinds: np.ndarray, members: np.ndarray, counts: np.ndarray) -> bool:
    """Whether the two parts' tumours lie in separate clouds, along the axis that tells their kinds apart."""
    members = members & kinds.any(axis=1)
    if not members.any(axis=1).all():
        return False
    axis = np.log((counts[0] + 1) / (counts[1] + 1))
    first, second = (kinds[each] @ axis / kinds[each].sum(axis=1) for each in members)
    return bool(first.mean() - second.mean() > LEAST_SEPARATION * np.sqrt((first.var() + second.var()) / 2))

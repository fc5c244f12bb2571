"""A mixture of tumours by their lesions, kinds of mutation and burden, with as many parts as the data support.

In each part a lesion is a Bernoulli variable, the kinds are multinomial and the log burden is normal. The log
likelihood is linear in a tumour's features, so each step of EM is two matrix products.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

# A part's rates are drawn toward the cohort's, as by this many patients, or mutations for the kinds.
PRIOR_PATIENTS, PRIOR_MUTATIONS = 2.0, 10.0
# Tumours of one subtype differ in their processes, so however many mutations one has, they count as at most these.
MOST_MUTATIONS = 15.0
# Of the log burden within a part. It keeps a cohort with few, tied counts from splitting along the ties.
LEAST_VARIANCE = 0.2
# That of a lesion in one patient of fifty, the smallest subgroup.
RARE_VARIANCE = 0.02
# Enough rounds of EM to tell a promising split from a poor one.
TRIAL_ROUNDS = 4
# EM has settled when a round moves less than this share of the patients. One that creeps on is left at 50.
SETTLED, MOST_ROUNDS = 0.002, 50


@dataclass(frozen=True)
class Tumours:
    """One row for each patient.

    Attributes
    ----------
    lesions
        The chance that it has each lesion as a driver; 0 where that was not sequenced.
    territory, covers
        Its row of `covers`, which is territories × lesions.
    kinds
        Its mutations of each kind. All 0 where the input does not say.
    burden
        The logarithm of its burden over the usual one.
    load
        Its mutations for each exome sequenced.
    """

    lesions: np.ndarray
    territory: np.ndarray
    covers: np.ndarray
    kinds: np.ndarray
    burden: np.ndarray
    load: np.ndarray
    is_hypermutated: np.ndarray

    def __len__(self) -> int:
        return len(self.territory)

    def of(self, patients: np.ndarray) -> "Tumours":
        rows = {name: values[patients] for name, values in vars(self).items() if name != "covers"}
        return Tumours(**rows, covers=self.covers)


class Mixture:
    """`chances` is parts × patients throughout: how likely each patient is to belong to each part."""

    def __init__(self, tumours: Tumours) -> None:
        self.covers = tumours.covers.astype(float)
        kinds = tumours.kinds * MOST_MUTATIONS / (MOST_MUTATIONS + tumours.kinds.sum(axis=1, keepdims=True))
        blocks = [np.eye(len(self.covers))[tumours.territory], tumours.lesions, kinds, tumours.burden[:, None]]
        self.features = np.hstack(blocks)
        ends = np.cumsum([block.shape[1] for block in blocks])
        self._blocks = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self._squares = tumours.burden @ tumours.burden

        _, carriers, sequenced, counts, _ = self.totals(np.ones((1, len(tumours))))
        self.rates, shares = (carriers[0] + 0.5) / (sequenced[0] + 1), (counts[0] + 0.5) / (counts + 0.5).sum()
        self._pooled = self.lesion_evidence(carriers[0], sequenced[0])
        self._prior_counts = PRIOR_MUTATIONS * shares
        # Each feature in units of its noise, for the axes along which to split. A rare lesion must not count for more.
        noise = np.sqrt(self.rates * (1 - self.rates) + RARE_VARIANCE)
        kinds = (kinds - kinds.sum(axis=1, keepdims=True) * shares) / np.sqrt(shares * MOST_MUTATIONS)
        self._residuals = [
            (tumours.lesions - self.covers[tumours.territory] * self.rates) / noise,
            np.column_stack([kinds, tumours.burden / np.sqrt(max(tumours.burden.var(), LEAST_VARIANCE))]),
        ]

    def search(self, most_parts: int) -> np.ndarray:
        """Split one part at a time, for as long as that raises the evidence. No random start is needed."""
        chances = np.ones((1, len(self.features)))
        best = self.evidence(chances)
        while len(chances) < most_parts:
            trials = self._splits(chances)
            for _ in range(TRIAL_ROUNDS):
                trials = self._round(trials)
            split = self._settled(trials[self.evidence(trials).argmax()])
            if (evidence := self.evidence(split)) <= best:
                break
            chances, best = split, evidence
        return chances

    def totals(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For each part: its size, each lesion's carriers and patients sequenced, each kind's count, and its burden."""
        sums = (chances.reshape(-1, chances.shape[-1]) @ self.features).reshape(*chances.shape[:-1], -1)
        territories, carriers, counts, burden = (sums[..., block] for block in self._blocks)
        return territories.sum(axis=-1), carriers, territories @ self.covers, counts, burden[..., 0]

    def lesion_evidence(self, carriers: np.ndarray, sequenced: np.ndarray) -> np.ndarray:
        """The log likelihood of each lesion's counts, averaged over the prior of its rate."""
        had, lacked = PRIOR_PATIENTS * self.rates, PRIOR_PATIENTS * (1 - self.rates)
        return special.betaln(carriers + had, sequenced - carriers + lacked) - special.betaln(had, lacked)

    def evidence(self, chances: np.ndarray) -> np.ndarray:
        """The variational lower bound of the log marginal likelihood, up to a constant.

        A lesion has a rate for each part or one for all, at even odds, so those that mark nothing cost little.
        """
        sizes, carriers, sequenced, counts, burden = self.totals(chances)
        n_parts, n_patients = chances.shape[-2:]
        lesions = np.logaddexp(self.lesion_evidence(carriers, sequenced).sum(axis=-2), self._pooled).sum(axis=-1)
        kinds = _log_beta(counts + self._prior_counts) - _log_beta(self._prior_counts)
        burdens = -(n_patients * _spread(self._variance(sizes, burden)) + np.log1p(sizes).sum(axis=-1)) / 2
        # Any numbering of the parts is the same partition.
        partition = _log_beta(sizes + 1) - _log_beta(np.ones(n_parts)) + special.gammaln(n_parts + 1)
        entropy = special.entr(chances).sum(axis=(-2, -1))
        return lesions + kinds.sum(axis=-1) + burdens + partition + entropy

    def log_likelihoods(self, chances: np.ndarray) -> np.ndarray:
        """Of each patient in each part, with the parts' shares, rates and burdens fitted to `chances`."""
        sizes, carriers, sequenced, counts, burden = self.totals(chances)
        differs = special.expit(self.lesion_evidence(carriers, sequenced).sum(axis=-2, keepdims=True) - self._pooled)
        rates = self.rates + differs * (carriers - self.rates * sequenced) / (sequenced + PRIOR_PATIENTS)
        counts, lacks = counts + self._prior_counts, np.log1p(-rates)
        mean = burden / (sizes + 1)
        slope = mean / np.maximum(self._variance(sizes, burden), LEAST_VARIANCE)[..., None]
        weights = [
            (np.log(sizes + 1e-9) - slope * mean / 2)[..., None] + lacks @ self.covers.T,
            np.log(rates) - lacks,
            np.log(counts / counts.sum(axis=-1, keepdims=True)),
            slope[..., None],
        ]
        return (np.concatenate(weights, axis=-1).reshape(sizes.size, -1) @ self.features.T).reshape(chances.shape)

    def _variance(self, sizes: np.ndarray, burden: np.ndarray) -> np.ndarray:
        return (self._squares - (burden**2 / (sizes + 1)).sum(axis=-1)) / len(self.features)

    def _round(self, chances: np.ndarray) -> np.ndarray:
        odds = self.log_likelihoods(chances)
        odds -= odds.max(axis=-2, keepdims=True)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=-2, keepdims=True)
        return odds

    def _settled(self, chances: np.ndarray) -> np.ndarray:
        for _ in range(MOST_ROUNDS):
            previous, chances = chances, self._round(chances)
            if np.abs(chances - previous).sum() < 2 * SETTLED * chances.shape[1]:
                break
        return chances

    def _splits(self, chances: np.ndarray) -> np.ndarray:
        """Trials × parts × patients: each part cut along the main axis of its lesions, and of its other features."""
        trials, membership = [], chances.argmax(axis=0)
        for part in np.unique(membership):
            for residuals in filter(np.size, self._residuals):
                own = residuals[membership == part]
                centred = own - own.mean(axis=0)
                axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
                trial = np.vstack([chances, chances[part] * (residuals @ axis > _cut(own @ axis))])
                trial[part] -= trial[-1]
                trials.append(trial)
        return np.array(trials)


def _log_beta(counts: np.ndarray) -> np.ndarray:
    return special.gammaln(counts).sum(axis=-1) - special.gammaln(counts.sum(axis=-1))


def _spread(variance: np.ndarray) -> np.ndarray:
    """Twice a patient's negative log likelihood under the best normal distribution that is wide enough."""
    allowed = np.maximum(variance, LEAST_VARIANCE)
    return np.log(allowed) + variance / allowed


def _cut(values: np.ndarray) -> float:
    """The threshold that leaves the least variance on its two sides."""
    ordered, below = np.sort(values), np.arange(1, len(values) + 1)
    between = np.cumsum(ordered - ordered.mean()) ** 2 / (below * np.maximum(len(values) - below, 1))
    return float(ordered[between.argmax()])

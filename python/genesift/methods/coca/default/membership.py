"""The one score by which the default preset ranks members. Models are blended, not chosen, so nothing tips it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesift.methods.coca.kernels.filters import Filter, tempered
from genesift.methods.coca.kernels.profiles import Profiles
from genesift.methods.coca.kernels.ranking import KnownSet
from genesift.methods.coca.kernels.regression import standardised
from genesift.methods.coca.kernels.significance import CoordinationTest

from .enrichment import RankDensities, Recovery
from .kernel import KernelSpace, describe_genes
from .linear import LinearSpace

# The broad score is the better guide down the list, and the fine score at its top. So the fine score sets in this many
# standard deviations up, and has that share of the score. Both were tuned on the recovery of hidden members.
ONSET, FINE_SHARE = 1.0, 0.7


@dataclass(frozen=True, eq=False)
class Members:
    """One set's score of every gene, and how well its `known` genes are recovered when held out.

    `signs` are the known genes', and `weights` the filter's over the samples.
    """

    known: np.ndarray
    scores: np.ndarray
    recovery: Recovery
    summary: dict[str, float]
    model: str
    filter: Filter
    weights: np.ndarray
    signs: np.ndarray


class Membership:
    """What all sets share. Unless `scaled`, a gene's size is the signal, and the linear filter alone ranks."""

    def __init__(self, profiles: Profiles, order: np.ndarray, *, scaled: bool, n_jobs: int) -> None:
        self._linear, self._basis = LinearSpace(profiles, scaled=scaled), profiles.basis
        self._densities, self._test = RankDensities(len(order)), CoordinationTest(profiles)
        self._kernel = KernelSpace(describe_genes(profiles), order, n_jobs) if scaled else None
        self.rows = self._linear.rows

    def scorer(self, sets: list[KnownSet]) -> Callable[[np.ndarray], list[Members]]:
        """Do the work that `sets` share, and return what scores those at some positions."""
        kernel = self._kernel
        similarities = kernel.mean_similarities([each.genes for each in sets]) if kernel else np.empty(0)

        def score(which: np.ndarray) -> list[Members]:
            batch, known = [sets[i] for i in which], [sets[i].genes for i in which]
            signs, linear, held_out = self._linear.fit(batch)
            # Blended scores take the similarities' place, which halves the memory that many sets need.
            scores = [similarities[i] for i in which] if kernel else list(linear)
            if kernel:
                broad, fine = kernel.scores(known, similarities[which])
                for i, row in enumerate(scores):
                    linear[i, known[i]] = held_out[i]
                    row[:] = _blend(broad[i], fine[i], linear[i], known[i])
                    held_out[i] = row[known[i]]
            recoveries = self._densities.recoveries(scores, known, held_out)
            return list(map(self._members, batch, signs, scores, recoveries, self._test.pvalues(known)))

        return score

    def signal(self, members: Members) -> np.ndarray:
        """The known genes' shared profile over the samples, tempered."""
        return tempered(standardised(self._basis @ (members.signs @ self.rows[members.known])))

    def _members(
        self, given: KnownSet, signs: np.ndarray, scores: np.ndarray, recovery: Recovery, pvalue: float
    ) -> Members:
        known, found = given.genes, self._linear.filter(given.genes, signs)
        model = "signed" if (signs == np.sign(given.weights)).all() else "unsigned"
        model = f"kernel; participation {model}" if self._kernel else f"{model}, unscaled"
        summary = {"auc": recovery.auc, "pvalue": pvalue}
        return Members(known, scores, recovery, summary, model, found, self._basis @ found.weights, signs)


def _blend(broad: np.ndarray, fine: np.ndarray, linear: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The linear score comes in as far as it puts held-out genes higher, by standard deviations beyond its error.

    That is seldom so, but the kernel does not see a small set off the leading axes.
    """
    by_kernel = FINE_SHARE * _softplus(fine - ONSET) + (1 - FINE_SHARE) * broad
    lead = linear[known].mean() - linear.mean() - max(fine[known].mean(), broad[known].mean()) - len(known) ** -0.5
    return by_kernel + min(lead, 1) * (linear - by_kernel) if lead > 0 else by_kernel


def _softplus(values: np.ndarray) -> np.ndarray:
    """log(1 + eˣ). NumPy's logaddexp is not vectorised, and ten times as slow."""
    return np.maximum(values, 0) + np.log(1 + np.exp(-np.abs(values)))

"""Every set's ranking and test, from prepared expression."""

from itertools import chain

import numpy as np

from ..options.coca import CocaOptions
from ..progress import track
from .default import DefaultPreset
from .paper import PaperPreset
from .parallel import in_threads, pieces
from .preparation import Prepared
from .profiles import profiles_of, side_by_side
from .ranking import Ranking, rank
from .significance import CoordinationTest


def rank_sets(
    data: Prepared, sets: list[np.ndarray], options: CocaOptions, seed: int
) -> tuple[list[Ranking], np.ndarray]:
    """The rankings, and the p-values. Sets hold positions in `data.genes`."""
    is_default = options.preset == "default"
    conditions = [
        profiles_of(data, group, center=options.center, scaled=is_default, seed=seed) for group in data.groups
    ]
    pooled = side_by_side(conditions)
    # One random order of all genes settles every draw, so that no set's result depends on another set.
    order = np.random.default_rng(seed).permutation(len(data.genes))
    place = np.argsort(order)
    sets = [known[np.argsort(place[known])] for known in sets]
    preset: DefaultPreset | PaperPreset
    if is_default:
        preset = DefaultPreset(conditions, pooled, sets, order, center=options.center, n_jobs=options.n_jobs)
    else:
        preset = PaperPreset(conditions, pooled, options, order, seed)
    test = CoordinationTest(pooled)
    top = len(data.genes) if options.top == "all" else options.top

    def work(which: np.ndarray) -> list[tuple[int, Ranking, float]]:
        batch = [sets[i] for i in which]
        rankings = [rank(fit, conditions, known, top) for fit, known in zip(preset.fit(batch), batch, strict=True)]
        return list(zip(which, rankings, test.pvalues(batch), strict=True))

    # Sets of one size share their array operations, and with the largest first the threads end together.
    by_size = np.argsort([-len(known) for known in sets], kind="stable")
    batches = in_threads(work, [by_size[part] for part in pieces(len(sets), preset.batch_size)], options.n_jobs)
    outcomes = sorted(track(chain.from_iterable(batches), "Ranking gene sets", len(sets)), key=lambda each: each[0])
    return [ranking for _, ranking, _ in outcomes], np.array([pvalue for _, _, pvalue in outcomes])

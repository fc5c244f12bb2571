"""What sets each subgroup apart, worked out once the drivers are known."""

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.genes.smoothing import Smoother
from genesift.methods.mcgfinder import subgroup_tables as tables
from genesift.methods.mcgfinder.default.passengers import Passengers
from genesift.methods.mcgfinder.default.subgroup_tests import component_pvalues
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.contingency import stratified_test
from genesift.methods.mcgfinder.kernels.subgroups import Subgroups
from genesift.methods.mcgfinder.options import McgfinderOptions

from .features import driver_chances, passenger_means

# A marker has twice the odds, and one patient in twenty. The test, with Bonferroni's correction, only filters:
# the gene may have shaped the subgroup.
MARKER_ODDS, MARKER_SHARE, MARKER_P = 2.0, 0.05, 0.05


def summarise(
    genes: pd.DataFrame,
    cohort: Cohort,
    passengers: Passengers,
    subgroups: Subgroups,
    links: sparse.csr_array,
    options: McgfinderOptions,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, dict[str, pd.DataFrame]]:
    """`genes`, which has the tested genes in order, with its component; samples; components; and further tables."""
    drivers = np.flatnonzero(cohort.tested)[genes["qvalue"].to_numpy() < options["q_threshold"]]
    drivers = np.union1d(drivers, subgroups.shaping)
    profiles = tables.profiles(cohort, subgroups, drivers, _marks(cohort, passengers, subgroups, drivers))
    smoother = Smoother(links, options["smoothing"])
    scores = np.array([smoother.solve(each.sum(), each @ subgroups.mutated) for each in subgroups.members])
    components = tables.components(cohort, scores, component_pvalues(cohort.counted, passengers, subgroups))
    further = {
        "subgroups": tables.overview(cohort, subgroups, profiles),
        "profiles": profiles,
        "carriers": tables.carriers(cohort, subgroups),
        "territories": tables.territories(cohort),
    }
    return tables.with_component(genes, profiles), tables.samples(cohort, subgroups), components, further


def _marks(cohort: Cohort, passengers: Passengers, subgroups: Subgroups, genes: np.ndarray) -> np.ndarray:
    """Subgroups × genes: commoner there than elsewhere as a driver, within panels."""
    covers, panel = cohort.coverage.covers[:, genes], cohort.coverage.panel
    chances = driver_chances(subgroups.mutated[:, genes].toarray(), covers[panel], passenger_means(passengers, genes))
    had, sequenced = np.zeros((2, len(covers), len(subgroups), len(genes)))
    np.add.at(had, (panel, subgroups.membership), chances)
    np.add.at(sequenced, (panel, subgroups.membership), covers[panel])
    had, lacked = had.round(), sequenced - had.round()
    cells = [had, had.sum(axis=1, keepdims=True) - had, lacked, lacked.sum(axis=1, keepdims=True) - lacked]
    n_tests = len(subgroups) * len(genes)
    tests = np.tile(np.arange(n_tests), len(covers))
    found = stratified_test(np.stack(cells, axis=-1).reshape(-1, 4).astype(int), tests, n_tests)
    marks = (found.pvalue * len(genes) < MARKER_P) & (found.log_odds > np.log(MARKER_ODDS))
    return marks.reshape(had.shape[1:]) & (had.sum(axis=0) >= MARKER_SHARE * sequenced.sum(axis=0))

"""The powers in the weights that best explain the cohorts' own p-values. No list of cancer genes enters."""

import numpy as np
import pandas as pd
from benchmarks.left_out import read_cohort
from scipy import optimize, special
from scripts.fit_background import GENES

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.genes.catalogue import builtin_catalogue
from genesift.genes.names import match
from genesift.genes.network import builtin_network
from genesift.io.networks.read import read_network
from genesift.io.options import NetworkOptions
from genesift.methods.mcgfinder.default.combination import STRENGTH, likelihood_ratio
from genesift.methods.mcgfinder.default.knowledge import UNSEEN, consult
from genesift.methods.mcgfinder.default.neighbours import links_among, support

from .known_genes import STRING, rewired


def fitted_powers() -> pd.DataFrame:
    catalogue = builtin_catalogue()
    tables = [gs.mcgfinder(read_cohort(code)).genes for code in catalogue.cohorts]
    pvalues = np.array([table["p_combined"].to_numpy()[match(GENES, table["gene"])] for table in tables])
    selected = [consult(catalogue, catalogue.cohorts != code, GENES, False).selected for code in catalogue.cohorts]
    string = read_network(STRING, complete(NetworkOptions), Account())
    networks = {"builtin": builtin_network(), "STRING": string, "rewired STRING": rewired(string)}
    rows = {}
    for name, network in networks.items():
        links = links_among(GENES, np.ones(len(GENES), bool), network, exact=False)
        factors = [(UNSEEN + known, support(links, own, known)) for own, known in zip(pvalues, selected, strict=True)]
        # A weight of odds^(1 / (1 − STRENGTH)) ranks genes by their posterior odds.
        rows[name] = _prior_slopes(np.log(factors), likelihood_ratio(pvalues)) / (1 - STRENGTH)
    return pd.DataFrame.from_dict(rows, "index", columns=["catalogue", "support"])


def _prior_slopes(features: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Maximum likelihood for a driver's prior log odds: an intercept for each cohort, plus slopes × features."""

    def loss(parameters):
        prior = special.expit(parameters[2:, None] + parameters[:2] @ features)
        mixture = 1 - prior + prior * ratios
        residual = prior * ratios / mixture - prior
        return -np.log(mixture).sum(), -np.r_[np.einsum("cfg,cg->f", features, residual), residual.sum(axis=1)]

    return optimize.minimize(loss, np.r_[0, 0, np.full(len(ratios), -7.0)], jac=True, method="L-BFGS-B").x[:2]

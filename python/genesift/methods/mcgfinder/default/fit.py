"""mCGfinder's default preset: from a cohort and a network to each gene's evidence and q-value."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.fdr import benjamini_hochberg
from genesift.core.progress import track
from genesift.genes.background import Background, builtin_background
from genesift.genes.catalogue import builtin_catalogue
from genesift.genes.network import Network
from genesift.io.mutations.gene_rates import read_gene_rates
from genesift.methods.mcgfinder.description import describe_default, left_out_note, silent_excess_note, unlinked_note
from genesift.methods.mcgfinder.inputs.cohort import prepare
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names
from genesift.methods.mcgfinder.tables import Fit
from genesift.results.columns.drivers import TABLES

from .calls import call_columns
from .combination import SHOWN, combined_pvalues
from .effects import effect_columns
from .evidence import own_evidence
from .knowledge import Knowledge, consult
from .neighbours import links_among
from .passengers import Passengers, fit_passengers
from .pattern import pattern_pvalues
from .recognition import shared_cohorts
from .residues import with_places
from .subgroups import Subgroups, carrying_components, component_pvalues, find_subgroups, subgroup_pvalues

# A network that links fewer of the tested genes is probably of another species.
LEAST_LINKED_SHARE = 0.01


def fit(adata: AnnData, network: Network, options: McgfinderOptions, account: Account) -> Fit:
    steps = track(range(4), "Testing genes", 4)
    next(steps)
    background = (
        builtin_background() if options["gene_rates"] is None else read_gene_rates(options["gene_rates"], account)
    )
    notes: list[str] = []
    cohort = prepare(adata, background, options, account, notes)
    tested = cohort.tested

    next(steps)
    passengers = fit_passengers(cohort, background)
    evidence = own_evidence(cohort, passengers, background, options)
    pvalues = dict(evidence.pvalues)

    next(steps)
    links = links_among(background.genes, tested, network, exact=not matches_names(options))
    mutated = cohort.mutations.matrix(cohort.n_patients, len(tested))
    first_pvalues = np.where(tested, combined_pvalues(pvalues), 1)
    subgroups = find_subgroups(mutated, first_pvalues, links, options)
    if options["subgroups"] and len(subgroups.scores) > 1:
        pvalues["subgroup"] = subgroup_pvalues(cohort.counted, passengers, subgroups)
    own = np.where(tested, combined_pvalues(pvalues), 1)

    next(steps)
    knowledge, consulted = _knowledge(adata, cohort, background, options)
    is_linked = np.count_nonzero(np.diff(links.indptr)) > LEAST_LINKED_SHARE * tested.sum()
    is_weighted = options["network_weights"] and is_linked
    effects, by_pattern = effect_columns(cohort, passengers), pattern_pvalues(cohort, passengers, evidence, knowledge)
    genes = pd.DataFrame(
        {
            "gene": cohort.genes,
            "component": carrying_components(mutated, passengers, subgroups.membership) + 1,
            **effects,
            "silent_excess": passengers.has_silent_excess,
            **{f"p_{kind}": pvalues.get(kind, np.nan) for kind in SHOWN},
            **call_columns(own, by_pattern, effects["n_carriers"], cohort, knowledge, links if is_weighted else None),
        }
    )[tested]
    is_called = genes["qvalue"] < options["q_threshold"]
    genes, places = with_places(genes, is_called, cohort.mutations, evidence.lengths, knowledge)
    components = _components(cohort, passengers, subgroups)
    next(steps, None)

    if options["network_weights"] and not is_linked:
        notes.append(unlinked_note(network, cohort))
    notes += left_out_note(consulted["left_out"]) + silent_excess_note(genes)
    facts = describe_default(
        cohort, pvalues, network if is_weighted else None, consulted, len(subgroups.scores), options
    )
    facts |= {
        "notes": notes,
        "n_patients": cohort.n_patients,
        "dispersion": float(passengers.dispersion),
        "catalogue": consulted,
    }
    return Fit(
        _in_order(genes, "genes"),
        _samples(cohort, subgroups),
        components,
        facts,
        {name: _in_order(rows, name) for name, rows in places.items()},
    )


def _knowledge(
    adata: AnnData, cohort: Cohort, background: Background, options: McgfinderOptions
) -> tuple[Knowledge, dict[str, list[str]]]:
    """What the catalogue says, and for the record its cohorts that were used and those that were left out."""
    catalogue = builtin_catalogue()
    is_on = np.full(len(catalogue.cohorts), options["catalogue"])
    is_shared = shared_cohorts(cohort, background, catalogue) if is_on.any() else is_on
    with_spots = options["hotspots"] and cohort.has_sites and "foreign_genome" not in adata.uns
    knowledge = consult(catalogue, is_on & ~is_shared, background.genes, with_spots)
    return knowledge, {"cohorts": knowledge.cohorts.tolist(), "left_out": catalogue.cohorts[is_shared].tolist()}


def _in_order(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[[column for column in TABLES[name] if column in table]]


def _samples(cohort: Cohort, subgroups: Subgroups) -> pd.DataFrame:
    """Each sample's component, and the first sample of its patient."""
    patient = cohort.patient_of_sample
    first = cohort.samples[np.unique(patient, return_index=True)[1]]
    return pd.DataFrame(
        {"sample": cohort.samples, "component": subgroups.membership[patient] + 1, "counted_with": first[patient]}
    )


def _components(cohort: Cohort, passengers: Passengers, subgroups: Subgroups) -> pd.DataFrame:
    pvalues = component_pvalues(cohort.counted, passengers, subgroups)[:, cohort.tested]
    n_components, n_genes = pvalues.shape
    return pd.DataFrame(
        {
            "gene": np.tile(cohort.genes[cohort.tested], n_components),
            "component": np.repeat(np.arange(n_components) + 1, n_genes),
            "score": subgroups.scores[:, cohort.tested].ravel(),
            "pvalue": pvalues.ravel(),
            "qvalue": benjamini_hochberg(pvalues.ravel()),
        }
    )

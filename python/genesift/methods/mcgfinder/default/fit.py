"""mCGfinder's default preset: from a cohort and a network to each gene's evidence and q-value."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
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
from .passengers import fit_passengers
from .pattern import pattern_pvalues
from .recognition import shared_cohorts
from .residues import with_places
from .subgroup_tests import subgroup_pvalues
from .subgroups.find import find_subgroups
from .subgroups.summary import summarise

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
    first_pvalues = np.where(tested, combined_pvalues(pvalues), 1)
    subgroups = find_subgroups(cohort, passengers, first_pvalues, network, options)
    if options["subgroups"] and len(subgroups) > 1:
        pvalues["subgroup"] = subgroup_pvalues(cohort.counted, passengers, subgroups)
    own = np.where(tested, combined_pvalues(pvalues), 1)

    next(steps)
    knowledge, consulted = _knowledge(adata, cohort, background, options)
    is_linked = np.count_nonzero(np.diff(links.indptr)) > LEAST_LINKED_SHARE * tested.sum()
    is_weighted = options["network_weights"] and is_linked
    effects = effect_columns(cohort, passengers, own)
    by_pattern = pattern_pvalues(cohort, passengers, evidence, knowledge)
    genes = pd.DataFrame(
        {
            "gene": cohort.genes,
            **effects,
            "silent_excess": passengers.has_silent_excess,
            **{f"p_{kind}": pvalues.get(kind, np.nan) for kind in SHOWN},
            **call_columns(own, by_pattern, effects["n_carriers"], cohort, knowledge, links if is_weighted else None),
        }
    )[tested]
    is_called = genes["qvalue"] < options["q_threshold"]
    genes, places = with_places(genes, is_called, cohort.mutations, evidence.lengths, knowledge)
    genes, samples, components, further = summarise(genes, cohort, passengers, subgroups, links, options)
    next(steps, None)

    if options["network_weights"] and not is_linked:
        notes.append(unlinked_note(network, cohort))
    notes += left_out_note(consulted["left_out"]) + silent_excess_note(genes)
    facts = describe_default(cohort, pvalues, network if is_weighted else None, consulted, len(subgroups), options)
    facts |= {
        "notes": notes,
        "n_patients": cohort.n_patients,
        "dispersion": float(passengers.dispersion),
        "catalogue": consulted,
    }
    further |= {name: _in_order(rows, name) for name, rows in places.items()}
    return Fit(_in_order(genes, "genes"), samples, components, facts, further)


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

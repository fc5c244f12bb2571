"""mCGfinder's default preset: from a cohort and a network to each gene's evidence and q-value."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.errors import examples
from genesift.core.fdr import benjamini_hochberg
from genesift.core.progress import track
from genesift.genes.background import MISSENSE, SILENT, Background, builtin_background
from genesift.genes.network import Network
from genesift.io.mutations.gene_rates import read_gene_rates
from genesift.methods.mcgfinder.description import describe_default
from genesift.methods.mcgfinder.inputs.cohort import prepare
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names
from genesift.methods.mcgfinder.tables import Fit

from .combination import SHOWN, combined_pvalues
from .hotspots import clustering_pvalues, commonest_residues, hotspot_pvalues, protein_lengths
from .neighbours import links_among, network_weights, supporting_neighbours
from .passengers import Passengers, expected_samples, fit_passengers
from .recurrence import recurrence_pvalues, truncating_pvalues
from .subgroups import Subgroups, carrying_components, component_pvalues, find_subgroups, subgroup_pvalues
from .tails import SMALLEST, any_of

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
    evidence = _evidence(cohort, passengers, background, options)

    next(steps)
    links = links_among(background.genes, tested, network, exact=not matches_names(options))
    mutated = cohort.mutations.matrix(cohort.n_patients, len(tested))
    first_pvalues = np.where(tested, combined_pvalues(evidence), 1)
    subgroups = find_subgroups(mutated, first_pvalues, links, options)
    if options["subgroups"] and len(subgroups.scores) > 1:
        evidence["subgroup"] = subgroup_pvalues(cohort.counted, passengers, subgroups)
    combined = np.where(tested, combined_pvalues(evidence), 1)

    next(steps)
    is_weighted = (
        options["network_weights"] and np.count_nonzero(np.diff(links.indptr)) > LEAST_LINKED_SHARE * tested.sum()
    )
    if options["network_weights"] and not is_weighted:
        notes.append(
            f"The network links almost none of the tested genes, so it gives no evidence. It has "
            f"{examples(network.genes, 3)}; the cohort has {examples(cohort.genes[tested], 3)}. Give a `network` with "
            "the same kind of names."
        )
    weights = network_weights(links, combined, tested) if is_weighted else np.ones(len(tested))
    genes = pd.DataFrame(
        {
            "gene": cohort.genes,
            "pvalue": any_of(combined, 1 / weights).clip(SMALLEST),
            "component": carrying_components(mutated, passengers, subgroups.membership) + 1,
            "n_mutated": cohort.n_mutated,
            "expected": expected_samples(cohort, passengers),
            **_counts(cohort),
            **{f"p_{kind}": evidence.get(kind, np.nan) for kind in SHOWN},
            "p_combined": combined,
            "network_weight": weights,
            "neighbours": supporting_neighbours(links, combined, cohort.genes) if is_weighted else "",
        }
    )[tested].reset_index(drop=True)
    genes.insert(2, "qvalue", benjamini_hochberg(genes["pvalue"].to_numpy()))
    components = _components(cohort, passengers, subgroups)
    next(steps, None)

    facts = describe_default(cohort, evidence, network if is_weighted else None, len(subgroups.scores), options)
    facts |= {"notes": notes, "n_patients": cohort.n_patients, "dispersion": float(passengers.dispersion)}
    return Fit(genes, _samples(cohort, subgroups), components, facts)


def _evidence(
    cohort: Cohort, passengers: Passengers, background: Background, options: McgfinderOptions
) -> dict[str, np.ndarray]:
    """The p-values of each kind of evidence that the input can give, the subgroups' aside."""
    mutations, counted = cohort.mutations, cohort.counted
    lengths = protein_lengths(mutations, background)
    evidence = {"recurrence": recurrence_pvalues(counted, passengers)}
    if options["truncating"] and (counted.effect > MISSENSE).any():
        evidence["truncating"] = truncating_pvalues(counted, passengers)
    if options["hotspots"] and (mutations.site >= 0).any():
        evidence["hotspot"] = hotspot_pvalues(mutations, passengers, lengths)
    if options["clustering"] and counted.residue.any():
        evidence["clustering"] = clustering_pvalues(counted, lengths)
    return evidence


def _counts(cohort: Cohort) -> dict[str, np.ndarray | float]:
    """A count that the input cannot give is missing, not 0."""
    gene, effect, n_genes = cohort.counted.gene, cohort.counted.effect, len(cohort.genes)
    hotspot, n_hotspot = commonest_residues(cohort.mutations, n_genes)
    n_sites, n_truncating, n_silent = (
        np.bincount(gene[rows], minlength=n_genes) for rows in (effect != SILENT, effect > MISSENSE, effect == SILENT)
    )
    return {
        "n_sites": n_sites if (cohort.mutations.site >= 0).any() else np.nan,
        "n_truncating": n_truncating if cohort.has_classes else np.nan,
        "n_silent": n_silent if n_silent.any() else np.nan,
        "hotspot": hotspot,
        "n_hotspot": n_hotspot if cohort.mutations.residue.any() else np.nan,
    }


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

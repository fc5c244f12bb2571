"""Which genes were sequenced in each sample: as declared, or as its mutations show."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.errors import InputError, examples
from genesift.genes.background import MISSENSE, Background
from genesift.genes.catalogue import builtin_catalogue
from genesift.genes.names import match
from genesift.methods.mcgfinder.kernels.coverage import EXOME_SHARE, Coverage, filtered_out, is_partial
from genesift.methods.mcgfinder.kernels.events import Events, incidence
from genesift.methods.mcgfinder.kernels.hidden_panels import panel_samples

# Panels tend to hold the genes whose chances of driving the catalogue's cohorts add up to this.
USUAL_ON_PANELS = 0.2


def declared_coverage(adata: AnnData, samples: pd.Index, background: Background, exact: bool) -> Coverage:
    """Row 0 is for the samples without a panel."""
    covers, panel = [np.ones(len(background.genes), bool)], np.zeros(len(samples), int)
    if "panels" in adata.uns and "panel" in adata.obs:
        for name, genes in adata.uns["panels"].groupby("panel", observed=True)["gene"]:
            panel[(adata.obs["panel"].loc[samples] == name).to_numpy()] = len(covers)
            covers.append(np.isin(np.arange(len(background.genes)), match(genes, background.genes, exact)))
    return Coverage(np.array(covers), panel)


def apparent_territory(
    events: Events, samples: pd.Series, listed: np.ndarray, background: Background, notes: list[str]
) -> np.ndarray:
    """The genes that the samples of these `events` were sequenced for. `samples` is indexed by patient."""
    mutated = incidence(samples.index.to_numpy()[events.carrier], events.gene, (samples.index.max() + 1, len(listed)))
    counts, rates = mutated.sum(axis=0), background.rates[:, MISSENSE]
    judged = background.well_measured & ~filtered_out(counts, rates * background.well_measured, background.residues)
    choices = (np.ones_like(listed), listed)
    territory = next((each for each in choices if not _too_wide(each & judged, counts, rates)), counts > 0)
    catalogue = builtin_catalogue()
    usual = match(catalogue.genes[catalogue.chance.sum(axis=0) > USUAL_ON_PANELS], background.genes)
    is_usual = np.isin(np.arange(len(rates)), usual)
    if rates[territory].sum() > EXOME_SHARE * rates.sum() and len(narrow := panel_samples(mutated, rates, is_usual)):
        names = samples.loc[narrow].sort_values()
        raise InputError(
            f"At least {len(names):,} samples ({examples(names)}) have mutations in the same few genes "
            "only, as with a gene panel, while others span the exome. The panel's genes would pass for drivers. "
            "Declare it with `panels` and `sample_panels`, or analyse these samples apart. If all are whole exomes, "
            "set `sequenced` to exome."
        )
    if not territory.all():
        notes.append(
            f"The mutations keep to {territory.sum():,} genes, as with a gene panel or a filtered list, so only these "
            "are tested, against each other. Declare the panel with `panels`, or set `sequenced` to exome."
        )
    return territory


def _too_wide(genes: np.ndarray, counts: np.ndarray, rates: np.ndarray) -> bool:
    return bool(genes.any()) and is_partial(counts[genes], rates[genes])

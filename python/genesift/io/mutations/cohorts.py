"""Settle a cohort: who was sequenced, for which genes, and what else is known about them."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.barcodes import most_specific
from genesift.core.errors import InputError, examples
from genesift.genes.names import match
from genesift.io.options import MutationOptions
from genesift.io.samples import read_by_sample, read_samples, warn_of_samples
from genesift.io.tables.headings import find
from genesift.io.tables.text import as_index

from .category_codes import Coded
from .left_out import leave_out_rows
from .panels import EXOME, NO_PANEL, panel_table, read_panels, read_sample_panels


def settled(adata: AnnData, options: MutationOptions, account: Account) -> AnnData:
    """Apply `samples`, `panels` and `clinical` to an AnnData of our own making."""
    panels = {} if options["panels"] is None else read_panels(options["panels"])
    listed = None if options["samples"] is None else _listed(adata, options["samples"])
    assigned = _assigned_panels(adata, listed, panels, options)
    if listed is not None:
        adata = _with_samples(adata, listed, account)
    elif assigned:
        sequenced = {sample for sample, panel in assigned.items() if panel != NO_PANEL}
        adata = _with_samples(adata, sorted({*adata.obs_names, *sequenced}), account)
    if options["clinical"] is not None:
        clinical = read_by_sample(options["clinical"], list(adata.obs_names), "clinical", account)
        if "patient" not in {*clinical, *adata.obs} and (at := find(list(clinical), "Patient_ID")) is not None:
            clinical["patient"] = clinical.iloc[:, at]
        adata.obs = adata.obs.assign(**clinical.rename(columns={"panel": "clinical_panel"}))
    if assigned is not None:
        _declare_panels(adata, assigned, panels, account)
    return adata


def own_spellings(names: Iterable[str], samples: Iterable[str]) -> dict[str, str]:
    """The names, keyed by how `samples` spell them. A TCGA barcode stands for a longer or shorter form of itself."""
    names, samples = list(names), list(samples)
    found = {sample: names[at] for sample, at in zip(samples, most_specific(samples, names), strict=True) if at >= 0}
    rest = sorted({*names} - {*found.values()})
    for name, at in zip(rest, most_specific(rest, samples), strict=True):
        found.setdefault(samples[at] if at >= 0 else name, name)
    return found


def _listed(adata: AnnData, source: Any) -> list[str]:
    listed = sorted(own_spellings(read_samples(source), adata.obs_names))
    unlisted = adata.obs_names.difference(as_index(listed))
    if len(unlisted) == adata.n_obs:
        raise InputError(
            f"`samples` lists none of the samples that have mutations. It has {examples(listed) or 'no names'}; the "
            f"mutations have {examples(adata.obs_names)}. Use the same names in both."
        )
    warn_of_samples(unlisted, "have mutations but are not in `samples`, and are left out")
    return listed


def _with_samples(adata: AnnData, samples: list[str], account: Account) -> AnnData:
    """Exactly these samples. Those that are new have no mutation."""
    names = as_index(samples)
    rows, gone = adata.obs_names.get_indexer(names), adata.obs_names.difference(names)
    kept = np.flatnonzero(rows >= 0)
    account.read("mutations", "samples", len(names) - len(kept))
    account.leave_out("mutations", "samples", "not among the listed samples", len(gone), gone)
    pick = sparse.csr_matrix((np.ones(len(kept)), (kept, rows[kept])), shape=(len(names), adata.n_obs))
    layers = {name: (pick @ adata.layers[name]).sorted_indices() for name in {"silent"} & set(adata.layers)}
    obs = adata.obs.astype({name: "boolean" for name in adata.obs if adata.obs[name].dtype == bool})
    obs = obs.reindex(names)
    if "panels" in adata.uns and "panel" in obs:
        obs["panel"] = pd.Categorical(obs["panel"].astype(object).fillna(""))
    result = AnnData((pick @ adata.X).sorted_indices(), obs, adata.var, adata.uns, layers=layers)
    if "mutations" in result.uns:
        _drop_rows(result, result.uns["mutations"]["sample"].isin(gone).to_numpy(), "sample is not listed", account)
    return result


def _assigned_panels(
    adata: AnnData, listed: list[str] | None, panels: dict[str, list[str]], options: MutationOptions
) -> dict[str, str] | None:
    """The panel of each sample, or None if no panel is declared."""
    source = options["sample_panels"]
    if source is None and options["panels"] is None:
        return None
    if source is None and len(panels) != 1:
        raise InputError(f"`panels` holds {len(panels)} panels. Set `sample_panels` to say which each sample had.")
    if source is None or (isinstance(source, str) and not os.path.exists(source) and not {".", "/"} & set(source)):
        panel = next(iter(panels)) if source is None else source
        return dict.fromkeys(listed or adata.obs_names, panel)
    named = read_sample_panels(source)
    assigned = {sample: named[name] for sample, name in own_spellings(named, listed or adata.obs_names).items()}
    if not assigned.keys() & set(adata.obs_names):
        raise InputError(
            f"`sample_panels` names none of the samples. It has {examples(assigned) or 'no rows'}; the mutations have "
            f"{examples(adata.obs_names)}. Use the same names in both."
        )
    return assigned


def _declare_panels(adata: AnnData, assigned: dict[str, str], panels: dict[str, list[str]], account: Account) -> None:
    """Store the panels. A call outside its sample's panel is left out: the other samples had no chance of one."""
    absent = [sample for sample in adata.obs_names if sample not in assigned]
    warn_of_samples(absent, "are not in `sample_panels`, and are taken for whole exomes")
    of_sample = pd.Categorical(
        ["" if assigned.get(name, EXOME) in (NO_PANEL, EXOME) else assigned[name] for name in adata.obs_names]
    )
    adata.obs["panel"] = of_sample
    adata.uns["panels"] = panel_table(panels, set(of_sample.categories) - {""})
    rows = adata.uns.get("mutations")
    # The stored mutations may name genes that the user has since removed.
    genes = adata.var_names if rows is None else adata.var_names.append(pd.Index(list(rows["gene"].unique()))).unique()
    everything = np.ones(len(genes), bool)
    covers = np.array([match(genes, panels[name]) >= 0 if name else everything for name in of_sample.categories])
    n_entries = adata.X.nnz
    for matrix in (adata.X, *([adata.layers["silent"]] if "silent" in adata.layers else [])):
        matrix.data *= covers[np.repeat(of_sample.codes, np.diff(matrix.indptr)), matrix.indices]
        matrix.eliminate_zeros()
    if n_entries and not adata.X.nnz:
        raise InputError(
            f"No mutation lies within its sample's panel. The panels have {examples(adata.uns['panels']['gene'])}; the "
            f"mutations have {examples(adata.var_names)}. Check `panels`."
        )
    if rows is None:
        account.read("mutations", "entries", n_entries)
        account.leave_out("mutations", "entries", "outside the sample's panel", n_entries - adata.X.nnz)
        return
    covered = covers[of_sample.codes[adata.obs_names.get_indexer(rows["sample"])], genes.get_indexer(rows["gene"])]
    _drop_rows(adata, ~covered, "outside the sample's panel", account, "gene")


def _drop_rows(adata: AnnData, drop: np.ndarray, reason: str, account: Account, named_by: str = "sample") -> None:
    rows = adata.uns["mutations"]
    leave_out_rows(account, reason, Coded.of_categories(rows[named_by][drop]), Coded.of_categories(rows["gene"][drop]))
    adata.uns["mutations"] = rows[~drop].reset_index(drop=True)

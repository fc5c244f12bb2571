"""From an AnnData to what the tests need: each patient's mutations in the background's genes."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account, leave_out_genes
from genesift.core.barcodes import parse_barcode
from genesift.core.errors import InputError, examples
from genesift.genes.background import Background
from genesift.genes.names import match
from genesift.genes.places import genome_order
from genesift.io.tables.headings import key
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import (
    Events,
    from_entries,
    from_rows,
    incidence,
    independent,
    merged,
    numbered_by_content,
    per_value,
)
from genesift.methods.mcgfinder.kernels.patients import find_patients
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names

from .sequenced import apparent_territory, declared_coverage
from .untested import often_mutated_note

# Human MAFs have over 90% of their mutations in known genes, and those of other species far fewer.
LEAST_KNOWN_SHARE = 0.6
# A short list of genes may well be mostly mutated.
MANY_GENES = 1000
# Funcotator writes __UNKNOWN__, R writes NA, and TCGA writes [Not Available].
NO_PATIENT = {"", "na", "nan", "null", "none", "unknown", "missing", "notavailable", "notapplicable", "notreported"}


def prepare(
    adata: AnnData, background: Background, options: McgfinderOptions, account: Account, notes: list[str]
) -> Cohort:
    """What the user should know of the cohort is added to `notes`."""
    samples = adata.obs_names.sort_values()
    entries = sparse.coo_array(sparse.csr_array(adata.X) > 0)
    _check_sparse(entries)
    exact = options["gene_rates"] is not None and not matches_names(options)
    gene_of_column = match(adata.var_names, background.genes, exact)
    _count_unknown_genes(adata, entries, gene_of_column, options, account, notes)
    listed = np.isin(np.arange(len(background.genes)), gene_of_column)

    events, has_classes = _events(adata, samples, entries, gene_of_column, background, exact, notes)
    removed = np.bincount(events.gene, minlength=len(listed)).astype(bool) & ~listed
    related, by_sharing = _related(adata, samples, events, background)
    if options["merge_patients"]:
        notes += _merging_note(samples, related, by_sharing)
    coverage = declared_coverage(adata, samples, background, exact)
    patient = numbered_by_content(
        related if options["merge_patients"] else np.arange(len(samples)), events, coverage.panel
    )
    mutations = merged(events, patient)
    undeclared = events[(np.bincount(patient, coverage.panel) == 0)[patient[events.carrier]]]
    if options["sequenced"] == "listed":
        coverage.covers[0] = listed | removed
    elif options["sequenced"] == "auto" and len(undeclared):
        # Merged or not, a patient's samples share their genes without being a panel.
        coverage.covers[0] = apparent_territory(
            undeclared, samples.to_series(related), listed | removed, background, notes
        )
    unsequenced = adata.var_names[(gene_of_column >= 0) & ~coverage.sequenced[gene_of_column]]
    leave_out_genes(account, adata, "sequenced in no sample", unsequenced)
    return Cohort(
        genes=_spellings(adata.var_names, gene_of_column, entries, background),
        tested=coverage.sequenced & ~removed,
        samples=samples.to_numpy(object),
        patient_of_sample=patient,
        coverage=coverage.merged(patient),
        mutations=mutations,
        counted=independent(mutations),
        n_mutated=events.matrix(len(samples), len(listed)).count_nonzero(axis=0),
        has_classes=has_classes,
    )


def _check_sparse(entries: sparse.coo_array) -> None:
    n_samples, n_genes = entries.shape
    share = np.median(np.bincount(entries.row, minlength=n_samples)) / n_genes
    if n_genes > MANY_GENES and share > 0.5:
        raise InputError(
            f"A typical sample has {share:.0%} of the {n_genes:,} genes mutated, so these are not somatic mutations. "
            "They may be expression counts, which are COCA's input. Give a MAF, or a matrix with 0 for no mutation."
        )


def _count_unknown_genes(
    adata: AnnData,
    entries: sparse.coo_array,
    gene_of_column: np.ndarray,
    options: McgfinderOptions,
    account: Account,
    notes: list[str],
) -> None:
    n_mutated = pd.Series(np.bincount(entries.col, minlength=adata.n_vars), adata.var_names)
    unknown = n_mutated[gene_of_column < 0].sort_index().sort_values(ascending=False, kind="stable")
    is_builtin = options["gene_rates"] is None
    if unknown.sum() > (1 - LEAST_KNOWN_SHARE) * n_mutated.sum():
        cause = f"{unknown.sum() / n_mutated.sum():.0%} of the mutations are in genes that"
        raise InputError(
            f"{cause} are not human protein-coding genes ({examples(unknown.index)}), so their passenger rates are "
            "unknown. Set `gene_rates` to a table of every gene and its coding length or passenger rate."
            if is_builtin
            else f"{cause} `gene_rates` lacks ({examples(unknown.index)}). Give it every gene, under the same names."
        )
    reason = "not a known protein-coding gene" if is_builtin else "not in the gene rates"
    leave_out_genes(account, adata, reason, unknown.index)
    notes += often_mutated_note(unknown, adata.n_obs, reason)
    if is_builtin and "foreign_genome" in adata.uns:
        notes.append(
            f"The mutations are not on a human genome ({adata.uns['foreign_genome']}), so the rates of the human genes "
            "of the same names stood in. Set `gene_rates` to this species' own."
        )


def _events(
    adata: AnnData,
    samples: pd.Index,
    entries: sparse.coo_array,
    gene_of_column: np.ndarray,
    background: Background,
    exact: bool,
    notes: list[str],
) -> tuple[Events, bool]:
    """The mutations of known genes, and whether they have classes."""
    sample_of_row = samples.get_indexer(adata.obs_names)
    if (rows := adata.uns.get("mutations")) is not None:
        row, column = (
            per_value(rows["sample"], adata.obs_names.get_indexer),
            per_value(rows["gene"], adata.var_names.get_indexer),
        )
        changing = (row >= 0) & (column >= 0) & (rows["variant_class"] != "Silent").to_numpy()
        if not (incidence(row[changing], column[changing], adata.shape) != entries).nnz:
            gene = gene_of_column[column]
            # Genes that the user took out still inform the background: they may have been picked by their counts.
            if (column < 0).any():
                gene = per_value(rows["gene"], lambda names: match(names, background.genes, exact))
            kept = (row >= 0) & (gene >= 0)
            return from_rows(rows[kept], sample_of_row[row[kept]], gene[kept]), True
        notes.append(
            "The AnnData's matrix or names no longer agree with its mutation table, so only the matrix is used."
        )
        silent = sparse.coo_array(adata.shape)
    else:
        silent = sparse.coo_array(sparse.csr_array(adata.layers.get("silent", adata.shape)) > 0)
    row, gene = np.r_[entries.row, silent.row], gene_of_column[np.r_[entries.col, silent.col]]
    known = np.flatnonzero(gene >= 0)
    return from_entries(sample_of_row[row[known]], gene[known], known >= entries.nnz), False


def _spellings(
    names: pd.Index, gene_of_column: np.ndarray, entries: sparse.coo_array, background: Background
) -> np.ndarray:
    """Of several spellings of one gene, the one with the most mutated samples."""
    columns = pd.DataFrame({"name": names, "gene": gene_of_column, "n": np.bincount(entries.col, minlength=len(names))})
    columns = columns[gene_of_column >= 0]
    rivals = columns[columns["gene"].duplicated(keep=False)].sort_values(["n", "name"])
    columns = columns.drop(rivals.index[rivals["gene"].duplicated(keep="last")])
    genes = background.genes.astype(object)
    genes[columns["gene"]] = columns["name"]
    return genes


def _related(adata: AnnData, samples: pd.Index, events: Events, background: Background) -> tuple[np.ndarray, bool]:
    """Each sample's patient, and whether shared mutations showed any that the labels did not."""
    stated = adata.obs["patient"].loc[samples] if "patient" in adata.obs else [None] * len(samples)
    labels = pd.factorize(np.array([_patient_label(*pair) for pair in zip(samples, stated, strict=True)], object))[0]
    # Only mutations without a site can be copy number, and looking up the genes' places is slow.
    places = genome_order(background.genes) if (events.site < 0).any() else np.empty((0, 2), int)
    patient = find_patients(labels, events, places)
    return patient, patient.max() < labels.max()


def _merging_note(samples: pd.Index, patient: np.ndarray, by_sharing: bool) -> list[str]:
    if not patient.any():
        raise InputError(
            f"All {len(samples):,} samples ({examples(samples, 3)}) come from one patient, by their labels or the "
            "mutations they share, so no gene can recur. Add other patients. If these are different people, correct "
            "the patient column, or turn `merge_patients` off."
        )
    if not len(several := samples[np.bincount(patient)[patient] > 1]):
        return []
    how = ", some recognised by the mutations they share" if by_sharing else ""
    return [
        f"{len(several):,} samples ({examples(several, 3)}) come from patients with several samples{how}. "
        f"Each of the {patient.max() + 1:,} patients counts once."
    ]


def _patient_label(sample: str, stated: object) -> str:
    if not pd.isna(stated) and key(stated) not in NO_PATIENT:
        return f"patient {stated}"
    barcode = parse_barcode(sample)
    return f"patient {barcode.patient}" if barcode else f"sample {sample}"

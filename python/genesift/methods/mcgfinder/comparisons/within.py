"""A result's genes against each other, and against the groups of a clinical column."""

import dataclasses
import warnings

import numpy as np
import pandas as pd
from scipy import special

from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.core.fdr import benjamini_hochberg
from genesift.genes.names import match
from genesift.io.tables.headings import GENE_HEADINGS
from genesift.io.tables.read import read_names
from genesift.methods.mcgfinder.kernels.comparison import Traits, compare_groups, compare_pairs
from genesift.methods.mcgfinder.kernels.contingency import Association
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names
from genesift.results import McgfinderResult
from genesift.results.clinical import annotation, annotation_column, by_patient, is_grouping, levels_of

from .associations import associations
from .carriers import Patients

# Their 4,950 pairs take a few seconds in the largest cohorts.
MOST_DRIVERS = 100
INTERVAL = special.ndtri(0.975)

_TEST = "by Fisher's exact test within strata of panel and burden (mid-p; Benjamini-Hochberg correction)"
_PAIRS = f"Pairs of genes were tested for exclusion and co-occurrence {_TEST}."
_ASSOCIATIONS = (
    "Each subgroup was compared with the other patients in every clinical column, by Fisher's exact test or the "
    "rank-sum test, with Benjamini-Hochberg correction."
)


def with_comparisons(result: McgfinderResult, options: McgfinderOptions) -> McgfinderResult:
    """The result with its pairs, groups and associations."""
    notes, patients = list(result.run["notes"]), Patients.of(result)
    rows = _compared(result, options, notes)
    names, genes, burden = result.genes["gene"].to_numpy(object)[rows], patients.traits(rows), patients.burden()
    pairs, groups, linked = _pairs_table(names, genes, burden, patients.territory), result.groups, associations(result)
    methods = [_PAIRS] * (len(pairs) > 0) + [_ASSOCIATIONS] * (len(linked) > 0)
    if (column := options["groups"]) is not None:
        labels = _groups(result, column, notes).reindex(patients.names)
        if labels.nunique() > 1:
            passengers = patients.burden(~result.genes["significant"].to_numpy())
            found = compare_groups(genes, members_of(labels), burden, passengers, patients.territory)
            groups = groups_table(names, genes, labels, found)
            methods.append(f"Genes were compared between each group of {column} and the others {_TEST}.")
    run = result.run | {"notes": notes, "compared": list(names), "methods": [*result.run["methods"], *methods]}
    return dataclasses.replace(result, pairs=pairs, groups=groups, associations=linked, run=run)


def _pairs_table(names: np.ndarray, genes: Traits, burden: np.ndarray, panel: np.ndarray) -> pd.DataFrame:
    found, pairs = compare_pairs(genes, burden, panel), np.triu_indices(len(names), 1)
    table = {
        "gene": names[pairs[0]],
        "other": names[pairs[1]],
        "n_both": _together(genes.has, genes.has)[pairs],
        "expected": found.expected,
        "log_odds": found.log_odds,
        "pvalue": found.pvalue,
        "qvalue": benjamini_hochberg(found.pvalue),
        "n_samples": _together(genes.has | genes.lacks, genes.has | genes.lacks)[pairs],
    }
    return pd.DataFrame(table).sort_values("pvalue", kind="stable", ignore_index=True)


def members_of(labels: pd.Series) -> Traits:
    """`labels` has each patient's group, or is missing."""
    codes, levels = levels_of(labels)
    members = codes[:, None] == np.arange(len(levels))
    return Traits(members, ~members & (codes >= 0)[:, None])


def groups_table(names: np.ndarray, genes: Traits, labels: pd.Series, found: Association) -> pd.DataFrame:
    """Gene by gene, the one that differs most first."""
    levels, members = levels_of(labels)[1], members_of(labels).has
    table = {
        "gene": np.repeat(names, len(levels)),
        "group": np.tile(np.array(levels, object), len(names)),
        "n_mutated": _together(genes.has, members).ravel(),
        "n_samples": _together(genes.has | genes.lacks, members).ravel(),
        "log_odds": found.log_odds,
        "log_odds_low": found.log_odds - INTERVAL * found.standard_error,
        "log_odds_high": found.log_odds + INTERVAL * found.standard_error,
        "pvalue": found.pvalue,
        "qvalue": benjamini_hochberg(found.pvalue),
    }
    best = np.repeat(found.pvalue.reshape(-1, len(levels)).min(axis=1), len(levels))
    return pd.DataFrame(table).take(np.argsort(best, kind="stable")).reset_index(drop=True)


def _together(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first.T.astype(float) @ second).astype(int)


def _compared(result: McgfinderResult, options: McgfinderOptions, notes: list[str]) -> np.ndarray:
    """Rows of `genes`, the most often mutated first."""
    counts = result.genes["n_mutated"].to_numpy()
    if options["compare"] is None:
        rows = np.flatnonzero(result.genes["significant"])
        if len(rows) > MOST_DRIVERS:
            notes.append(f"The {MOST_DRIVERS} most often mutated drivers were compared. Choose others in `compare`.")
        return rows[np.argsort(-counts[rows], kind="stable")][:MOST_DRIVERS]
    names = np.array(read_names(options["compare"], GENE_HEADINGS), object)
    rows = match(names, result.genes["gene"], exact=not matches_names(options))
    if (rows < 0).all():
        raise InputError(
            f"None of the genes in `compare` ({examples(names) or 'an empty list'}) was tested. Name them as the "
            f"mutations do, such as {examples(result.genes['gene'], 3)}."
        )
    if (rows < 0).any():
        _warn(f"Not compared, since they are not among the tested genes: {examples(names[rows < 0], 20)}.", notes)
    rows = np.unique(rows[rows >= 0])
    return rows[np.argsort(-counts[rows], kind="stable")]


def _groups(result: McgfinderResult, column: str, notes: list[str]) -> pd.Series:
    """Each patient's group."""
    values = annotation_column(annotation(result.clinical, result.samples["sample"]), column, "groups")
    if values.nunique() > 1 and not is_grouping(values):
        raise InputError(
            f"`groups` needs a column with a few values, and {column} has {values.nunique():,} "
            f"({examples(values.dropna().unique(), 3)}). Cut it into groups, or choose another."
        )
    labels = by_patient(values, result.samples)
    if n_without := labels.isna().sum():
        notes.append(f"In no group of {column}, for having no value or several: {n_without:,} of the patients.")
    if labels.nunique() < 2:
        _warn(f"No genes were compared by {column}: its patients do not fall into two groups.", notes)
    return labels


def _warn(message: str, notes: list[str]) -> None:
    notes.append(message)
    warnings.warn(message, GenesiftWarning, stacklevel=2)

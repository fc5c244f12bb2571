"""Which genes, set and annotation a figure shows."""

import numbers
from collections.abc import Iterable

import numpy as np
import pandas as pd
from natsort import natsorted

from ..errors import InputError, examples
from ..results import CocaResult, McgfinderResult

MOST_GROUPS = 30
_FALLBACK_GENES = 10


def checked_count(name: str, value: int, least: int = 1) -> int:
    if not isinstance(value, numbers.Real) or not value >= least or value % 1 != 0:
        raise InputError(f"`{name}` must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def as_names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(dict.fromkeys(names))


def threshold_text(result: McgfinderResult | CocaResult) -> str:
    return f"q < {result.run['parameters']['q_threshold']:g}"


def leading_genes(result: McgfinderResult, genes: str | Iterable[str] | None, top: int) -> tuple[pd.DataFrame, str]:
    """The rows of the genes to show, and a title that says what they are."""
    top = checked_count("top", top)
    table = result.genes
    kept = table[table["gene"].isin(result.mutations["gene"]) | (table["n_mutated"] == 0)]
    if genes is not None:
        names = as_names(genes)
        positions = pd.Index(kept["gene"]).get_indexer(names)
        if not names or (positions < 0).any():
            absent = examples(name for name, position in zip(names, positions, strict=True) if position < 0)
            raise InputError(
                f"The result keeps the mutations of its leading genes only, such as {examples(kept['gene'])}. "
                f"Choose `genes` among those. Not among them: {absent or 'an empty list'}."
            )
        return kept.iloc[positions], "Chosen genes"
    n_drivers, threshold = len(result.drivers), threshold_text(result)
    if n_drivers == 0:
        shown = kept.head(min(top, _FALLBACK_GENES))
        return shown, f"No gene at {threshold}: the first {len(shown)} by rank"
    shown = kept[kept["significant"]].head(top)
    if len(shown) < n_drivers:
        return shown, f"The first {len(shown)} of {n_drivers:,} genes at {threshold}"
    return shown, f"{n_drivers:,} {'gene' if n_drivers == 1 else 'genes'} at {threshold}"


def chosen_set(result: CocaResult, gene_set: str | None) -> str:
    """The set that was asked for, or the best supported."""
    ranked = result.ranked_sets["gene_set"]
    if gene_set is None:
        return ranked.iloc[0]
    if (ranked == gene_set).any():
        return gene_set
    reasons = result.sets.loc[result.sets["gene_set"] == gene_set, "skipped"]
    cause = f"was not ranked ({reasons.iloc[0]})" if len(reasons) else "is not in the result"
    raise InputError(f"The gene set {gene_set} {cause}. Choose `gene_set` among those ranked: {examples(ranked)}.")


def annotation(clinical: pd.DataFrame, samples: pd.Series) -> pd.DataFrame:
    """The annotation of `samples`, row by row."""
    return clinical.set_index(clinical["sample"].astype(str)).drop(columns="sample").reindex(samples.astype(str))


def annotation_column(table: pd.DataFrame, name: str, option: str) -> pd.Series:
    """A column as floats where it holds only numbers, or else as ordered groups. Blank and infinite are missing."""
    if name not in table:
        remedy = f"Choose `{option}` among: {examples(table, 20)}." if table.shape[1] else "They have none."
        raise InputError(f"The samples have no annotation named {name}. {remedy}")
    values = table[name].mask(table[name].astype(str) == "")
    # Numbered clusters are groups, not amounts.
    if isinstance(values.dtype, pd.CategoricalDtype) and (values.cat.ordered or values.nunique() <= MOST_GROUPS):
        return values
    text = values.astype(str).mask(values.isna())
    parsed = pd.to_numeric(text, errors="coerce").astype(float)
    if parsed.count() == text.count():
        return parsed.where(np.isfinite(parsed))
    return text.astype(pd.CategoricalDtype(natsorted(text.dropna().unique())))

"""Which genes and set a figure shows."""

import numbers
from collections.abc import Iterable

import pandas as pd

from genesift.core.errors import InputError, examples
from genesift.results import CocaResult, McgfinderResult

_FALLBACK_GENES = 10


def checked_count(name: str, value: int, least: int = 1) -> int:
    if not isinstance(value, numbers.Real) or not value >= least or value % 1 != 0:
        raise InputError(f"`{name}` must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def as_names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(dict.fromkeys(names))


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
    n_drivers, threshold = len(result.drivers), result.threshold_text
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

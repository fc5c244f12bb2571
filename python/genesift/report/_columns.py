"""How the page shows a column: its heading, and what its cells are."""

# A column that is not here is headed by its own name, in words.
_HEADINGS = {
    "pvalue": "p-value",
    "qvalue": "q-value",
    "component": "Subgroup",
    "n_samples": "Samples",
    "n_patients": "Patients",
    "n_mutated": "Mutated",
    "n_carriers": "Patients",
    # mCGfinder's genes
    "q_alone": "q-value, this cohort alone",
    "ratio": "Times expected",
    "ratio_missense": "Missense, times expected",
    "ratio_truncating": "Truncating, times expected",
    "n_missense": "With missense",
    "n_truncating": "With truncating",
    "n_silent": "With silent",
    "n_sites": "Different changes",
    "n_hotspot": "At the hotspot",
    "p_recurrence": "Recurrence, p",
    "p_truncating": "Truncating, p",
    "p_hotspot": "Hotspots, p",
    "p_clustering": "Clustering, p",
    "p_subgroup": "Subgroups, p",
    "p_combined": "Own evidence, p",
    "p_catalogue": "Known pattern, p",
    "catalogue_cohorts": "Other cohorts",
    "n_catalogue": "In other cohorts",
    "variant_class": "Mutation",
    # Its subgroups and comparisons
    "label": "Description",
    "burden": "Median mutated genes",
    "n_mutated_genes": "Mutated genes",
    "counted_with": "Same patient as",
    "share_elsewhere": "Share elsewhere",
    "marks": "Marker",
    "column": "Clinical feature",
    "level": "Value",
    "n": "Patients",
    "other": "Other gene",
    "n_both": "Have both",
    "log_odds": "Log odds ratio",
    "n_genes": "Genes tested",
    "n_drivers": "Genes called",
    "n_cohorts": "Cohorts that call it",
    # COCA
    "n_known": "Known genes",
    "n_found": "In the data",
    "n_candidates": "Candidates",
    "auc": "Recovery (AUC)",
    "p_change": "Change, p",
    "q_change": "Change, q",
    "p_activity": "Activity change, p",
    "q_activity": "Activity change, q",
    "p_participation": "Any gene changes, p",
    "q_participation": "Any gene changes, q",
    "n_changed": "Genes changed",
    "skipped": "Not ranked because",
}
_BOUNDS = {"_low": ", from", "_high": ", to"}

# The card that a cell opens. The cells of LISTS hold several genes.
OPENS = {"gene": "gene", "other": "gene", "component": "subgroup", "gene_set": "set", "sample": "sample"}
LISTS = ("neighbours", "markers", "drivers", "first_genes")
SHARES = ("share", "share_elsewhere", "probability", "C>A", "C>G", "C>T", "T>A", "T>C", "T>G", "indels")


def heading(column: str) -> str:
    for ending, bound in _BOUNDS.items():
        if column.endswith(ending):
            return heading(column.removesuffix(ending)) + bound
    return _HEADINGS.get(column, column[:1].upper() + column[1:].replace("_", " "))

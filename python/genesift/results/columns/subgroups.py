"""The columns of mCGfinder's tables of samples, subgroups and comparisons."""

# The kinds of mutation: substitutions by the pyrimidine of the base pair, and indels.
KINDS = ("C>A", "C>G", "C>T", "T>A", "T>C", "T>G", "indels")

_GENE, _SUBGROUP = {"gene": "The gene."}, {"component": "The subgroup."}
_QVALUE = {"qvalue": "The p-value, adjusted for all the table's tests."}

TABLES = {
    "samples": {
        "sample": "The sample.",
        "component": "Its subgroup, from 1.",
        "probability": "The chance that it belongs there.",
        "counted_with": "The sample that stands for a patient with several.",
        "territory": "The patient's genes in `territories`, or 0 if all were sequenced.",
        "n_mutated_genes": "Genes with a protein-changing mutation.",
    },
    "components": {
        **_GENE,
        **_SUBGROUP,
        "score": "The share of the subgroup in which the gene is mutated, smoothed over the network.",
        "pvalue": "The chance of as many mutations in the subgroup.",
        "qvalue": "The p-value, adjusted for testing many genes.",
    },
    "subgroups": {
        "component": "The subgroup, largest first.",
        "label": "What sets it apart.",
        "n_samples": "Its samples.",
        "n_patients": "Its patients.",
        "stability": "How well resampling finds it again, from 0 to 1.",
        "markers": "The drivers that mark it.",
        "burden": "The median number of mutated genes.",
        **{kind: f"The share of {kind} among its passengers." for kind in KINDS},
    },
    "profiles": {
        **_SUBGROUP,
        "gene": "A driver, or a gene that shaped the subgroups.",
        "lesion": "The genes that counted as one with it.",
        "n_mutated": "The subgroup's patients that have it.",
        "n_samples": "Those sequenced for it.",
        "share": "The share that have it.",
        "share_elsewhere": "That share in the other subgroups.",
        "marks": "Whether it marks the subgroup, beyond its passengers.",
    },
    "associations": {
        "column": "The clinical column.",
        "level": "One of its values; blank for numbers.",
        **_SUBGROUP,
        "n": "The subgroup's patients with this value.",
        "n_samples": "Those with any value.",
        "share": "The share with this value.",
        "median": "The median, for numbers.",
        "elsewhere": "The share or median in the other subgroups.",
        "pvalue": "The chance of as large a difference.",
        **_QVALUE,
    },
    "pairs": {
        **_GENE,
        "other": "The other gene.",
        "n_both": "Patients that have both.",
        "expected": "How many would, by burden and panel alone.",
        "log_odds": "The log odds ratio, negative for exclusion.",
        "pvalue": "The chance of as large a departure, either way.",
        **_QVALUE,
        "n_samples": "Patients sequenced for both.",
    },
    "groups": {
        **_GENE,
        "group": "The group, which is compared with all others.",
        "n_mutated": "Its patients that have the gene.",
        "n_samples": "Those sequenced for it.",
        "log_odds": "The log odds ratio at equal burden and panel.",
        "log_odds_low": "The lower end of its 95% interval.",
        "log_odds_high": "The upper end.",
        "pvalue": "The chance of as large a difference, either way.",
        **_QVALUE,
    },
    "carriers": {"gene": "A tested gene.", "sample": "The sample that stands for a patient who has it."},
    "territories": {"territory": "A set of sequenced genes, from 1.", "gene": "One of them."},
    "copy_number": {
        "gene": "One of the leading genes.",
        "sample": "A sample with a change in its copy number, which no test uses.",
        "variant_class": "The change, as the input names it.",
    },
}

"""The columns of mCGfinder's tables of samples and subgroups."""

TABLES = {
    "samples": {
        "sample": "The sample.",
        "component": "Its subgroup, from 1.",
        "counted_with": "The sample that stands for a patient with several.",
        "n_mutated_genes": "Genes with a protein-changing mutation.",
    },
    "components": {
        "gene": "The gene.",
        "component": "The subgroup.",
        "score": "The share of the subgroup in which the gene is mutated, smoothed over the network.",
        "pvalue": "The chance of as many mutations in the subgroup.",
        "qvalue": "The p-value, adjusted for testing many genes.",
    },
}

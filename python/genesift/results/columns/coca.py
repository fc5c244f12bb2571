"""The columns of COCA's tables."""

TABLES = {
    "genes": {
        "gene_set": "The set.",
        "gene": "The gene, as the input spells it.",
        "rank": "The gene's place in its set, best first.",
        "score": "What the genes are ranked by.",
        "participation": "The gene's signed loading on the set's direction over samples. With two conditions, its "
        "change from the first to the second.",
        "standard_error": "The standard error of the participation.",
        "known": "Whether the gene was given as a member of the set.",
        "participation_first": "The participation in the first condition.",
        "participation_second": "The participation in the second condition.",
        "n_ranked": "Genes that were ranked, of which the table may list only the first.",
    },
    "sets": {
        "gene_set": "The set, in the order given.",
        "n_known": "Genes in the set.",
        "n_found": "Those of them that are in the data.",
        "auc": "How well known genes are recovered when held out: 0.5 is chance, 1 is perfect.",
        "pvalue": "The chance that random genes of the same levels are as coordinated.",
        "qvalue": "The p-value, adjusted for testing many sets.",
        "significant": "Whether the q-value is below the run's threshold.",
        "model": "The filter that ranked the set.",
        "skipped": "Why the set was not ranked.",
    },
    "samples": {
        "gene_set": "The set.",
        "sample": "The sample.",
        "weight": "The sample's part in the filter that gives the participation.",
        "activity": "The known genes' shared profile in this sample.",
        "condition": "The sample's condition.",
    },
    "profiles": {
        "gene": "A leading gene of one of the best sets.",
        "sample": "The sample.",
        "value": "Prepared expression, for heatmaps.",
    },
}

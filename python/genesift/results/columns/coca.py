"""The columns of COCA's tables."""

TABLES = {
    "genes": {
        "gene_set": "The set.",
        "gene": "The gene, as the input spells it.",
        "rank": "The gene's place in its set, best first.",
        "score": "What genes rank by: likeness to the known genes, or with conditions the change.",
        "participation": "The gene's signed part in the set's pattern over samples. With conditions, its change: "
        "second less first, or of more, highest less lowest.",
        "standard_error": "Of the participation, over known genes or bootstraps: no test. Beside p_change, its spread "
        "under shuffled labels.",
        "known": "Whether the gene was given as a member of the set.",
        "participation_first": "The participation in the first condition.",
        "participation_second": "The same in the second. Further ones follow as participation_3 and so on.",
        "p_change": "The chance of such a change in participation if the conditions do not differ.",
        "q_change": "That p-value, adjusted for the set's many genes.",
        "enrichment": "How many times likelier than a random gene it is to be a member.",
        "candidate": "Worth an experiment: a new gene of a coordinated set, enriched or with conditions changed.",
        "unspecific": "Whether it is also a candidate of many unrelated sets in this run.",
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
        "model": "What ranked the set. Unsigned: the known genes' signs were found from the data.",
        "activity_change": "The change in mean activity: second condition less first, or highest less lowest.",
        "p_activity": "The chance of such a change in activity if the conditions do not differ.",
        "q_activity": "That p-value, adjusted for testing many sets.",
        "n_changed": "Genes whose participation changes, at the run's threshold.",
        "n_candidates": "The set's candidates, listed or not.",
        "depth_correlation": "The activity's correlation with sequencing depth, where the values show that.",
        "follows_depth": "Whether depth explains most of the activity.",
        "skipped": "Why the set was not ranked.",
    },
    "samples": {
        "gene_set": "The set.",
        "sample": "The sample.",
        "weight": "The sample's part in the filter that gives the participation.",
        "activity": "The known genes' signed mean z-score, in standard deviations over all samples.",
        "condition": "The sample's condition.",
    },
    "scores": {
        "gene_set": "One of the best supported sets.",
        "gene": "Every gene that was ranked.",
        "score": "Its score.",
    },
    "profiles": {
        "gene": "A leading gene of one of the best sets.",
        "sample": "The sample.",
        "value": "Prepared expression, for heatmaps.",
    },
}

"""The columns of mCGfinder's tables of genes."""

TABLES = {
    "genes": {
        "gene": "The gene, as the input spells it.",
        "rank": "The gene's place, best first.",
        "pvalue": "The chance of evidence as strong. By default, adjusted by the network weight.",
        "qvalue": "The p-value, adjusted for testing many genes.",
        "significant": "Whether the q-value is below the run's threshold.",
        "component": "The subgroup of samples that carries the gene.",
        "n_mutated": "Samples in which the gene is mutated.",
        "expected": "Mutated samples that the background predicts.",
        "n_sites": "Different protein changes, with at most one of each class from a patient.",
        "n_truncating": "Those of them that are nonsense, splice-site or frameshift mutations.",
        "n_silent": "Different silent mutations. They raise the expected count.",
        "hotspot": "The residue that is changed most often.",
        "n_hotspot": "The mutations at that residue.",
        "p_recurrence": "More different changes than passengers explain.",
        "p_truncating": "A larger share of them truncating.",
        "p_hotspot": "The same change in more patients than at passenger sites.",
        "p_clustering": "Different missense changes close together in the protein.",
        "p_subgroup": "Mutations gathered in one subgroup, found without this gene.",
        "p_combined": "All the gene's own evidence, before the network.",
        "network_weight": "Above 1 where the gene's links and neighbours speak for it. The mean is 1.",
        "neighbours": "Network neighbours that are probably drivers, the strongest first.",
    },
    "mutations": {
        "gene": "One of the leading genes.",
        "sample": "A sample in which it is mutated, or was not sequenced.",
        "variant_class": 'The MAF class; "Mutated" for a matrix, and "Not sequenced" off a panel.',
    },
    "edges": {"gene_a": "One of the leading genes.", "gene_b": "Its neighbour in the network."},
}

import numpy as np
import pandas as pd
import pytest

import genesift as gs

GENES = ["KMT2D", "TP53", "KRAS", "PTEN", "EGFR", "BRAF", "NRAS", "AKT1"]
NETWORK = pd.DataFrame({"gene_a": GENES, "gene_b": np.roll(GENES, 1)})


@pytest.fixture
def matrix():
    names = ["MLL2", *GENES[1:]]
    values = np.random.default_rng(0).random((len(names), 40)) < 0.1
    values[0, :30] = True
    return pd.DataFrame(values.astype(int), names, [f"s{i:02}" for i in range(40)])


@pytest.mark.parametrize(("cohort", "least_jaccard"), [("BRCA", 0.99), ("LAML", 0.95)])
def test_the_authors_output_is_reproduced(scorecard, cohort, least_jaccard):
    found = scorecard("paper", f"agreement('{cohort}', REFERENCE / '{cohort}.matrix.txt.gz')")
    assert found["samples"] == 1
    assert found["score_error"] < 1e-9
    assert found["log10p_error"] < 0.05
    assert found["jaccard"] >= least_jaccard


def test_own_network_takes_names_as_written_and_names_what_is_lost(matrix):
    result = gs.mcgfinder(matrix, preset="paper", network=NETWORK)
    assert result.genes.set_index("gene").n_mutated["KMT2D"] == 0
    assert any("MLL2" in note and "`match_names`" in note for note in result.run["notes"])
    assert result.account.query("outcome == 'not in the network'")["count"].tolist() == [1]


@pytest.mark.parametrize("options", [{"network": NETWORK, "match_names": True}, {}], ids=["asked", "builtin"])
def test_matched_genes_keep_the_users_spelling(matrix, options):
    genes = gs.mcgfinder(matrix, preset="paper", **options).genes
    assert (genes.gene[0], genes.n_mutated[0]) == ("MLL2", matrix.loc["MLL2"].sum())
    assert "KMT2D" not in set(genes.gene)


def test_two_spellings_of_a_gene_count_once_per_sample(matrix):
    matrix.loc["KMT2D"] = [0] * 20 + [1] * 20
    result = gs.mcgfinder(matrix, preset="paper", network=NETWORK, match_names=True, smoothing=0, max_components=1)
    assert result.genes.n_mutated[0] == 40
    assert result.components.score.max() == 1


def test_options_change_the_fit(small_maf):
    result = gs.mcgfinder(small_maf, preset="paper", least_share=0.4, max_components=2, q_threshold=1e-6)
    sizes = result.samples.component.value_counts().sort_index()
    assert len(sizes) <= 2
    assert sizes[1] >= 24
    assert result.genes.significant.equals(result.genes.qvalue < 1e-6)
    assert result.genes["rank"].tolist() == list(range(1, len(result.genes) + 1))


def test_order_of_rows_does_not_matter(matrix):
    first = gs.mcgfinder(matrix, preset="paper", network=NETWORK)
    second = gs.mcgfinder(matrix.iloc[::-1, ::-1], preset="paper", network=NETWORK.iloc[::-1, ::-1])
    for name in ("genes", "samples", "components"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)


def test_with_panels_only_genes_sequenced_everywhere_are_tested(matrix):
    adata = gs.read_maf(matrix)
    adata.obs["panel"] = pd.Categorical(["small"] * 20 + [""] * 20)
    adata.uns["panels"] = pd.DataFrame({"panel": "small", "gene": ["MLL2", "TP53", "KRAS"]})
    assert set(gs.mcgfinder(adata, preset="paper").genes.gene) == {"MLL2", "TP53", "KRAS"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"smoothing": -1}, "`smoothing` must be a number from 0 to"),
        ({"max_components": 1.5}, "whole number"),
        ({"preset": "best"}, "one of default, paper"),
        ({"smothing": 1}, "Did you mean `smoothing`"),
        ({"preset": "paper", "gene_rates": "rates.tsv"}, "paper preset does not use `gene_rates`"),
    ],
)
def test_bad_options_are_named(matrix, options, message):
    with pytest.raises(gs.InputError, match=message):
        gs.mcgfinder(matrix, **options)

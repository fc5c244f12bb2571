import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse, stats

from genesift import InputError, evaluate
from genesift.evaluate import expression_baselines, expression_statistics
from genesift.evaluate.scores import ranked

EDGES = pd.DataFrame(
    [("TP53", "MDM2"), ("TP53", "ATM"), ("ATM", "MDM2"), ("TP53", "KMT2C"), ("KRAS", "BRAF")], columns=["from", "to"]
)
MUTATED = {"TP53": "abc", "MLL3": "a", "KRAS": "bd", "TTN": "cd"}
FREQUENCY = pd.Series({"TP53": 0.75, "MDM2": 0, "ATM": 0, "MLL3": 0.25, "KRAS": 0.5, "BRAF": 0})


@pytest.fixture
def maf():
    rows = [(gene, sample, "Missense_Mutation") for gene, samples in MUTATED.items() for sample in samples]
    rows += [("TP53", "a", "Nonsense_Mutation"), ("KRAS", "a", "Silent")]
    return pd.DataFrame(rows, columns=["Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification"])


@pytest.fixture
def adjacency():
    matrix = pd.DataFrame(0.0, FREQUENCY.index, FREQUENCY.index)
    for a, b in EDGES.replace("KMT2C", "MLL3").to_numpy():
        matrix.loc[a, b] = matrix.loc[b, a] = 1
    return matrix.to_numpy()


@pytest.fixture
def expression():
    values = np.random.default_rng(0).normal(5, 1, (60, 12)).astype(np.float32).astype(float)
    return pd.DataFrame(values, [f"g{n}" for n in range(60)], [f"s{n}" for n in range(12, 0, -1)])


def column(table, genes, name="score"):
    return table.set_index("gene").loc[genes, name].to_numpy()


def test_frequency_counts_a_sample_once_and_ties_share_a_rank(maf):
    table = evaluate.mutation_frequency(maf)
    assert table.to_numpy().tolist() == [
        ["TP53", 1, 0.75, 3],
        ["KRAS", 2, 0.5, 2],
        ["TTN", 2, 0.5, 2],
        ["MLL3", 4, 0.25, 1],
    ]
    assert evaluate.mutation_frequency(maf, samples=list("abcdef"))["score"][0] == 0.5


def test_frequency_is_among_the_samples_sequenced_for_the_gene(maf):
    panels = {"small": ["TP53", "KRAS", "TTN"], "large": ["TP53", "KRAS", "TTN", "KMT2C"]}
    sample_panels = pd.DataFrame({"sample": list("abcd"), "panel": ["large", "small", "small", "small"]})
    table = evaluate.mutation_frequency(maf, panels=panels, sample_panels=sample_panels)
    assert column(table, ["MLL3", "TP53"]).tolist() == [1, 0.75]


@pytest.mark.parametrize("restart", [0.01, 0.45, 1])
def test_heat_diffusion_is_the_dense_formula(maf, adjacency, restart):
    expected = restart * np.linalg.solve(np.eye(6) - (1 - restart) * adjacency / adjacency.sum(axis=0), FREQUENCY)
    table = evaluate.heat_diffusion(maf, network=EDGES, restart=restart)
    np.testing.assert_allclose(column(table, [*FREQUENCY.index, "TTN"]), [*expected, 0.5], atol=1e-12)
    assert len(table) == 7


def test_kernel_diffusion_is_the_dense_formula(maf, adjacency):
    expected = linalg.expm(0.3 * (adjacency - np.diag(adjacency.sum(axis=0)))) @ FREQUENCY
    table = evaluate.kernel_diffusion(maf, network=EDGES, diffusion=0.3)
    np.testing.assert_allclose(column(table, FREQUENCY.index), expected)
    assert len(set(column(table, ["ATM", "MDM2"], "rank"))) == 1


def test_a_network_of_other_genes_is_refused(maf):
    with pytest.raises(InputError, match="Trp53"):
        evaluate.heat_diffusion(maf, network=pd.DataFrame({"from": ["Trp53"], "to": ["Mdm2"]}))


def test_scores_tie_despite_rounding_and_missing_ones_come_last():
    table = ranked(pd.DataFrame({"gene": list("abcde"), "score": [np.nan, 0.3, 0.1 + 0.2, np.inf, 0]}))
    assert table[["gene", "rank"]].to_numpy().tolist() == [["d", 1], ["b", 2], ["c", 2], ["e", 4], ["a", 5]]


def test_counts_are_scaled_and_logged_and_sparse_blocks_change_nothing(expression, monkeypatch):
    counts = (expression - 5).clip(lower=0).mul(1e6).round()
    expected = np.log2(counts / counts.sum() * 1e6 + 1).var(axis=1)
    monkeypatch.setattr(expression_baselines, "PASS_VALUES", 300)
    monkeypatch.setattr(expression_baselines, "BLOCK_VALUES", 100)
    adata = anndata.AnnData(counts.T)
    adata.X = sparse.csr_matrix(adata.X)
    for source in (counts, adata):
        np.testing.assert_allclose(column(evaluate.variance(source), counts.index), expected, rtol=1e-5)


def test_pca_correlation_for_each_set(expression):
    sets = {"first": expression.index[:8].tolist(), "small": ["g1"], "last": expression.index[-8:].tolist()}
    table = evaluate.pca_correlation(expression, sets)
    assert table["gene_set"].unique().tolist() == ["first", "last"]
    last = table[table["gene_set"] == "last"]
    values = expression.to_numpy()
    expected = expression_statistics.correlation(values, expression_statistics.principal_component(values[52:60]))
    np.testing.assert_allclose(column(last, expression.index, "correlation"), expected, atol=1e-6)
    assert set(last["gene"][last["known"]]) == set(sets["last"])
    assert last["correlation"].abs().is_monotonic_decreasing


def test_conditions_go_by_name_and_unlabelled_samples_are_left_out(expression):
    control, treated = expression.columns[6:11], expression.columns[:6]
    conditions = pd.Series(dict.fromkeys(control, "control") | dict.fromkeys(treated, "treated"))
    change = expression[treated].mean(axis=1) - expression[control].mean(axis=1)
    table = evaluate.fold_change(expression, conditions)
    np.testing.assert_allclose(column(table, expression.index, "log_fold_change"), change)
    assert table["gene"][0] == change.abs().idxmax()
    d = expression_statistics.moderated(
        expression_statistics.difference(expression[control].to_numpy(), expression[treated].to_numpy())
    )
    np.testing.assert_allclose(column(evaluate.sam(expression, conditions), expression.index, "statistic"), d)


def test_time_course_takes_an_annotation_column_and_no_more_freedom_than_times(expression):
    adata = anndata.AnnData(expression.T)
    adata.obs["hours"] = pd.Categorical(["0"] * 4 + ["12"] * 4 + ["6"] * 3 + [None])
    values = expression.to_numpy()
    expected = stats.f_oneway(values[:, :4], values[:, 4:8], values[:, 8:11], axis=1).pvalue
    table = evaluate.time_course(adata, "hours")
    np.testing.assert_allclose(column(table, expression.index, "pvalue"), expected)
    np.testing.assert_allclose(column(table, expression.index, "qvalue"), stats.false_discovery_control(expected))


@pytest.mark.parametrize(("times", "message"), [(["6h", "4d"] * 6, "plain numbers"), ([1] * 12, "two times")])
def test_unusable_times_are_named(expression, times, message):
    with pytest.raises(InputError, match=message):
        evaluate.time_course(expression, times)

"""gs.coca: its inputs, its tables, and what fixes its result."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from pandas.testing import assert_frame_equal
from scipy import stats
from threadpoolctl import threadpool_limits

import genesift as gs
from genesift.core.progress import progress_to
from made_expression import left_out, module, plain, planted, recovered

PRESETS = pytest.mark.parametrize("preset", ["default", "paper"])
OF_ALL_SETS = ["qvalue", "significant", "q_activity", "q_participation", "candidate", "unspecific", "n_candidates"]


def assert_same(first, second):
    for table in ("genes", "sets"):
        assert_frame_equal(plain(getattr(first, table)), plain(getattr(second, table)), check_exact=True)


def many_sets(values, count):
    rng = np.random.default_rng(0)
    return {f"set {i}": list(rng.choice(values.index, rng.choice([6, 20]), replace=False)) for i in range(count)}


@PRESETS
def test_the_tables(preset):
    sets = {"tiny": [*module(count=2), "absent"], "a/b": module(0), "other": module(1)}
    result = gs.coca(planted(), sets, preset=preset, top=50)
    assert result.sets[["gene_set", "n_known", "n_found"]].to_numpy().tolist() == [
        ["tiny", 3, 2],
        ["a/b", 20, 20],
        ["other", 20, 20],
    ]
    assert "fewer than 5" in result.sets["skipped"][0]
    assert result.sets["significant"].tolist() == [False, True, True]
    np.testing.assert_allclose(result.sets["qvalue"][1:], stats.false_discovery_control(result.sets["pvalue"][1:]))
    assert result.genes["rank"].tolist() == [*range(1, 51)] * 2
    assert result.genes["score"][:50].is_monotonic_decreasing
    assert min(recovered(result, 0, "a/b"), recovered(result, 1, "other")) >= 0.9
    assert len(result.samples) == 2 * 24
    assert "2 of them coordinated" in result.headline()
    assert "1 more could not be ranked" in repr(result)


def test_a_random_set_is_called_uncoordinated():
    assert "is not coordinated" in gs.coca(planted(), module(5)).headline()


@PRESETS
def test_the_order_of_genes_samples_and_members_changes_nothing(preset):
    values = planted(n_genes=900)
    values.iloc[800] = values.iloc[25]
    shuffled = values.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    first = gs.coca(values, module(), preset=preset, top="all")
    second = gs.coca(shuffled, module()[::-1], preset=preset, top="all")
    assert_same(first, second)
    assert second.samples["sample"].tolist() == shuffled.columns.tolist()
    weights = [plain(each.samples).set_index("sample")["weight"].sort_index() for each in (first, second)]
    assert weights[0].equals(weights[1])


@pytest.mark.parametrize(
    ("options", "n_sets"), [({}, 150), ({"conditions": list("ab") * 12}, 100), ({"preset": "paper"}, 9)]
)
def test_threads_and_other_sets_change_nothing(options, n_sets):
    values = planted(n_genes=2501)
    sets = many_sets(values, n_sets)
    serial = gs.coca(values, sets, **options, n_jobs=1)
    with threadpool_limits(2):
        assert_same(serial, gs.coca(values, sets, **options, n_jobs=3))
    for name in list(sets)[:: n_sets // 4]:
        alone = gs.coca(values, {name: sets[name]}, **options)
        for table in ("genes", "samples", "sets"):
            among, own = (
                plain(getattr(each, table)).drop(columns=OF_ALL_SETS, errors="ignore") for each in (serial, alone)
            )
            among = among[among["gene_set"] == name].reset_index(drop=True)
            assert_frame_equal(among, own, check_exact=True)


def test_the_seed_is_used_and_recorded():
    fresh = gs.coca(planted(), module(), preset="paper", rng=np.random.default_rng(5))
    assert_same(fresh, gs.coca(planted(), module(), preset="paper", rng=fresh.run["seed"]))
    assert not fresh.genes["score"].equals(gs.coca(planted(), module(), preset="paper").genes["score"])


def test_a_pool_narrows_the_background():
    whole, pooled = (gs.coca(planted(), module(), preset="paper", pool=pool) for pool in (None, 10))
    assert not whole.genes["score"].equals(pooled.genes["score"])
    assert_same(whole, gs.coca(planted(), module(), preset="paper", pool=5000))


def test_progress_counts_the_sets():
    steps = []
    with progress_to(lambda *step: steps.append(step)):
        gs.coca(planted(), many_sets(planted(), 7))
    assert ("Ranking gene sets", 7, 7) in steps


@pytest.mark.parametrize("kind", ["counts", "expected counts", "intensities"])
def test_unlogged_values_give_the_result_of_their_logs(kind):
    values = 2 ** planted() * np.linspace(10, 60, 24)
    if kind == "intensities":
        values -= 150
        logs = np.log2(values.clip(lower=0) + 1)
    else:
        values = values.round() if kind == "counts" else values
        logs = np.log2(values / values.sum() * min(values.sum().median(), 1e6) + 1)
    found, expected = (gs.coca(each, module(), preset="paper", top=40) for each in (values, logs))
    assert found.run["transform"] == ("log" if kind == "intensities" else "counts")
    assert (len(found.run["notes"]), expected.run["transform"]) == (1, "none")
    np.testing.assert_allclose(found.genes["score"], expected.genes["score"], rtol=0.01)


@pytest.mark.parametrize("total", [1, 100])
def test_fractions_and_percentages_give_the_result_of_counts_per_million(total):
    values = 4 ** planted()
    found, expected = (gs.coca(values / values.sum() * each, module()) for each in (total, 1e6))
    np.testing.assert_allclose(found.genes["score"], expected.genes["score"], atol=0.01)


def test_logs_beside_unlogged_samples_are_refused_but_a_shallow_library_is_not():
    mixed = planted()
    mixed["s00003"] = 2 ** mixed["s00003"]
    with pytest.raises(gs.InputError, match=r"not on one scale: 23 .* 1 .*\(s00003\)"):
        gs.coca(mixed, module())
    assert len(gs.coca(mixed, module(), transform="log").samples) == 24
    counts = 2 ** planted()
    counts["s00003"] = (counts["s00003"] / 500).round()
    assert gs.coca(counts, module()).run["transform"] == "counts"


def test_statistics_beside_the_samples_are_no_samples():
    values = planted()
    table = values.assign(baseMean=2 ** values.mean(axis=1), log2FoldChange=values["s00000"] - 7, padj=0.5, width=900)
    pd.testing.assert_frame_equal(gs.coca(table, module()).genes, gs.coca(values, module()).genes)


def test_misspelt_samples_in_the_conditions_get_a_warning():
    conditions = pd.Series(list("ab") * 12, planted().columns).rename({"s00003": "S-3"})
    with pytest.warns(gs.GenesiftWarning, match=r"no condition.*\(S-3\): s00003"):
        gs.coca(planted(), module(), conditions=conditions)


def test_counts_left_unlogged_on_request_get_a_warning():
    with pytest.warns(gs.GenesiftWarning, match="look like counts"):
        gs.coca((2 ** planted()).round(), module(), transform="none")


def test_centred_values_are_never_logged():
    values = planted()
    result = gs.coca(100 * values.sub(values.mean(axis=1), axis=0), module())
    assert result.run["transform"] == "none"
    assert recovered(result) >= 0.9


def test_missing_values_take_the_genes_mean_and_unusable_genes_are_counted():
    values = planted().mask(np.random.default_rng(0).uniform(size=(400, 24)) < 0.05)
    clean = values.T.fillna(values.mean(axis=1)).T.drop(["g0000", "g0300"])
    values.loc["g0000"], values.iloc[300, 2:] = 3.3, np.nan
    before = values.copy()
    result = gs.coca(values, module(), preset="paper")
    assert left_out(result, "expression", "genes") == {"used": 398, "constant": 1, "mostly missing": 1}
    assert left_out(result, "known genes", "genes") == {"used": 19, "constant, mostly missing or seldom detected": 1}
    np.testing.assert_allclose(
        result.genes["score"], gs.coca(clean, module(), preset="paper").genes["score"], atol=0.01
    )
    assert values.equals(before)


def test_old_symbols_and_ids_match_and_the_datas_spelling_stays():
    names = ["MLL3", "ENSG00000141510.16", "KRAS", "EGFR", "PTEN"]
    values = planted().rename(index=dict(zip(module(count=5), names, strict=True)))
    result = gs.coca(values, ["KMT2C", "TP53", "3845", "EGFR", "PTEN", "MLL3"], top="all")
    assert result.sets["n_found"][0] == 5
    assert set(result.genes.loc[result.genes["known"], "gene"]) == set(names)


def two_groups():
    """Ten members that are not known leave the module in the treated samples."""
    values = planted(160, strength=2.5)
    values.iloc[30:40, 80:] = planted(80, seed=1).iloc[100:110].to_numpy()
    return values, pd.Series(["control"] * 80 + ["treated"] * 80, values.columns)


@PRESETS
def test_two_conditions_rank_by_the_change(preset):
    values, conditions = two_groups()
    result = gs.coca(values, module(), conditions=conditions, preset=preset, top="all")
    genes = result.genes
    assert set(genes["gene"][:10]) == set(values.index[30:40])
    assert (genes["participation"][:10] < 0).all()
    np.testing.assert_allclose(
        genes["participation"], genes.participation_second - genes.participation_first, atol=1e-6
    )
    of_known = genes[genes["known"]].filter(like="participation_").mean()
    # The paper's scale is the known genes' mean. The default's is a correlation, here 2.5 / √(2.5² + 1).
    np.testing.assert_allclose(of_known, 1 if preset == "paper" else 0.93, atol=1e-4 if preset == "paper" else 0.02)
    assert result.run["conditions"] == ["control", "treated"]
    assert result.samples["condition"].tolist() == conditions.tolist()


@PRESETS
def test_a_set_that_is_silent_in_one_condition_has_no_participation_there(preset):
    values, conditions = two_groups()
    values.iloc[:40, :80] = 0
    genes = gs.coca(values, module(), conditions=conditions, preset=preset).genes
    assert (genes["participation_first"] == 0).all()
    assert genes["gene"][:30].isin(module(count=30)).mean() > 0.9


def test_conditions_from_an_obs_column_keep_its_order_and_leave_blanks_out():
    values, conditions = two_groups()
    adata = AnnData(values.T, pd.DataFrame({"arm": pd.Categorical(conditions, ["treated", "control"])}, values.columns))
    adata.obs.loc["s00003", "arm"] = np.nan
    result = gs.coca(adata, module(), conditions="arm")
    assert (result.genes["participation"][:10] > 0).all()
    assert left_out(result, "expression", "samples") == {"used": 159, "no condition": 1}
    assert result.samples["condition"].tolist() == conditions.drop("s00003").tolist()


@pytest.mark.parametrize(
    ("values", "genes", "options", "message"),
    [
        (planted(), ["TP53", "KRAS"], {}, "0 of the 2 known genes.*TP53, KRAS.*g0000, g0001"),
        (planted(), [name.upper() for name in module()], {}, "G0000.*g0000.*letter case"),
        (planted(), module(count=4), {}, "fewer than 5.*`min_genes`"),
        (planted(), list(planted().index), {}, "no background"),
        (planted(2), module(), {}, "at least 3 samples.*s00000, s00001"),
        (planted() * np.nan, module(), {}, "g0000"),
        (planted() * 0, module(), {}, "400 are constant"),
        (planted().mask(planted() < 4, -999), module(), {}, "-999.*missing value"),
        (planted() - 7, module(), {"transform": "counts"}, "some are negative"),
        (planted(), module(), {"conditions": list("abc") * 8, "preset": "paper"}, r"exactly two.*\(a, b, c\)"),
        (planted(), module(), {"conditions": ["a"] * 24}, r"at least two.*\(a\)"),
        (planted(), module(), {"conditions": ["a"] * 22 + ["b"] * 2}, "in the condition b"),
        (planted().mul([0] * 12 + [1] * 12), module(), {"conditions": [0] * 12 + [1] * 12}, "within the condition 0"),
        (planted(), module(), {"top": 0}, "`top` must be"),
        (planted(), module(), {"rng": -1}, "seed must be"),
        (planted(), "muscle contractio", {}, "Did you mean: muscle contraction"),
    ],
)
def test_unusable_input_is_explained(values, genes, options, message):
    with pytest.raises(gs.InputError, match=message):
        gs.coca(values, genes, **options)


@PRESETS
@pytest.mark.parametrize("n_samples", [3, 2100])
def test_the_fewest_genes_run(preset, n_samples):
    result = gs.coca(planted(n_samples, 80).iloc[30:50], module(1, 3), preset=preset, min_genes=3)
    assert len(result.genes) == 20
    assert np.isfinite(result.genes[["score", "participation", "standard_error"]]).all(axis=None)
    assert result.sets[["auc", "pvalue"]].stack().between(0, 1).all()


def test_human_sets_on_mouse_data_are_refused_though_a_few_symbols_match(shared_data):
    with pytest.raises(gs.InputError, match=r"9 of the 4,384 known genes.*letter case"):
        gs.coca(shared_data / "expression/deng_mouse_embryo.tsv.gz", shared_data / "genesets/hallmark_v7.0.gmt")


def test_a_low_overlap_is_shown():
    with pytest.warns(gs.GenesiftWarning, match=r"20 of the 5,020 known genes.*other0.*g0000"):
        gs.coca(planted(), module() + [f"other{i}" for i in range(5000)])


def test_go_sets_by_name_and_id():
    (name, genes), *_ = gs.go_sets("Muscle Contraction").items()
    assert name == "muscle contraction (GO:0006936)"
    assert {"MYH3", "TNNT1", "ACTA1"} < set(genes)
    assert set(gs.go_sets("striated muscle contraction").popitem()[1]) < set(genes)
    assert gs.go_sets("GO:0006936") == gs.go_sets(name) == {name: genes}
    assert len(gs.go_sets("GO:0006936, GO:0006941")) == 2
    assert {10 <= len(each) <= 500 for each in gs.go_sets("GO").values()} == {True}


def test_the_demo_data_finds_muscle_genes_that_the_set_lacks():
    result = gs.coca(gs.datasets.myoblasts(), "GO:0006941")
    assert {"MYL11", "ACTC1", "MYOG", "CKM", "MYLPF", "TNNI1", "MYH2", "ENO3", "ACTA1"} & set(result.overview()["gene"])
    assert "Gene Ontology" in result.run["methods"][0]

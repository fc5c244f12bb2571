"""Cohorts as they really come: none of their quirks may make a call, or hide a clear driver."""

import numpy as np
import pandas as pd
import pytest

import genesift as gs
from driver_cases import GENE, SAMPLE, as_matrix, called, names, passengers, planted, row, run
from genesift.genes.background import MISSENSE, builtin_background

DRIVER = "KMT2C"


@pytest.fixture(scope="module")
def cohort():
    return pd.concat([passengers(), planted(DRIVER, names(40))], ignore_index=True)


@pytest.fixture(scope="module")
def result(cohort):
    return gs.mcgfinder(cohort)


@pytest.fixture(scope="module")
def panel():
    background = builtin_background()
    return sorted(
        {
            DRIVER,
            *background.genes[background.rates[:, MISSENSE] > np.quantile(background.rates[:, MISSENSE], 0.6)][::20],
        }
    )


@pytest.fixture(scope="module")
def on_panel(panel):
    """150 samples that were sequenced for the panel only."""
    rows = pd.concat([passengers(150, 250), planted(DRIVER, names(100))], ignore_index=True)
    return rows[rows[GENE].isin(panel)].assign(**{SAMPLE: "P" + rows[SAMPLE]})


def test_row_order_and_duplicate_rows_change_nothing(cohort, result):
    again = run(cohort.sample(frac=1, random_state=1), cohort.iloc[::3])
    for table in ("genes", "samples", "components"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(result, table), check_exact=True)


def test_the_samples_names_change_nothing(cohort):
    shared = [planted(gene, names(6, 7 * turn + 1), 50) for turn, gene in enumerate(builtin_background().genes[::1000])]
    rows = pd.concat([cohort, *shared], ignore_index=True)
    new = dict(zip(names(150), np.random.default_rng(0).permutation(names(150)), strict=True))
    result, renamed = run(rows), run(rows.assign(**{SAMPLE: rows[SAMPLE].map(new)}))
    pd.testing.assert_frame_equal(renamed.genes, result.genes, check_exact=True)


def test_old_and_new_symbols_are_one_gene_in_the_commoner_spelling(cohort, result):
    renamed = cohort.copy()
    renamed.loc[renamed.index[renamed[GENE] == DRIVER][5:], GENE] = "MLL3"
    again = gs.mcgfinder(renamed)
    assert DRIVER not in set(again.genes["gene"])
    assert row(again, "MLL3").equals(row(result, DRIVER))


@pytest.mark.parametrize("shape", [lambda rows: rows, as_matrix], ids=["maf", "matrix"])
def test_unlabelled_copies_of_a_patient_count_once(cohort, shape):
    tumours = cohort[cohort[SAMPLE].isin(names(3, 100))]
    copies = [tumours.sample(frac=0.8, random_state=n).assign(**{SAMPLE: tumours[SAMPLE] + f"x{n}"}) for n in range(8)]
    source = shape(pd.concat([cohort, *copies], ignore_index=True))
    result = gs.mcgfinder(source)
    assert called(result) == {DRIVER}
    assert result.run["n_patients"] == 150
    assert (result.samples["counted_with"] == result.samples["sample"].str[:4]).all()
    assert gs.mcgfinder(source, merge_patients=False, sequenced="exome").run["n_patients"] == 174


@pytest.mark.parametrize("shape", [lambda rows: rows, as_matrix], ids=["maf", "matrix"])
def test_copies_that_hold_most_of_the_mutations_count_once(shape):
    hypermutator = passengers(150, 250).query(f"{SAMPLE} in {names(8)}")
    copies = [hypermutator.assign(**{SAMPLE: f"copy{n}"}) for n in range(4)]
    result = gs.mcgfinder(shape(pd.concat([passengers(20), *copies], ignore_index=True)))
    assert result.run["n_patients"] == 21
    assert len(result.genes) == len(builtin_background().genes)
    assert not called(result)


@pytest.mark.parametrize("labelled_by", ["barcode", "column"])
def test_labelled_samples_of_a_patient_count_once(labelled_by):
    if labelled_by == "barcode":
        extra = planted("ADSL", [f"TCGA-AA-0001-0{kind}A" for kind in range(1, 10)])
    else:
        extra = planted("ADSL", names(9, 500)).assign(Patient_ID="one")
    result = run(passengers(), extra)
    assert not called(result)
    assert result.run["n_patients"] == 151


@pytest.mark.parametrize("placeholder", ["NA", "__UNKNOWN__", "."])
def test_samples_of_unknown_patients_stay_apart(cohort, result, placeholder):
    found = run(cohort.assign(case_id=cohort[SAMPLE].mask(cohort[SAMPLE].isin(names(40)), placeholder)))
    pd.testing.assert_frame_equal(found.genes, result.genes)


def test_a_cohort_of_one_patient_is_refused(cohort):
    with pytest.raises(gs.InputError, match=r"one patient.*`merge_patients`"):
        run(cohort.assign(case_id="study 1"))


@pytest.mark.parametrize("shape", [lambda rows: rows, as_matrix], ids=["maf", "matrix"])
def test_hypermutated_samples_make_no_calls(cohort, shape):
    heavy = passengers(10, 4000)
    heavy[SAMPLE] = "H" + heavy[SAMPLE]
    rng, genes = np.random.default_rng(0), builtin_background().genes[::50]
    repeats = [
        planted(gene, rng.choice(heavy[SAMPLE].unique(), rng.integers(1, 9), False), 77, "Frame_Shift_Del")
        for gene in genes
    ]
    assert called(gs.mcgfinder(shape(pd.concat([cohort, heavy, *repeats], ignore_index=True)))) == {DRIVER}


def test_a_burst_in_one_tumour_makes_no_call():
    assert not called(run(passengers(), planted("ADSL", ["S001"] * 30)))


def test_counts_in_a_matrix_mean_mutated(cohort):
    counts, binary = (gs.mcgfinder(matrix) for matrix in (as_matrix(cohort) * 3, as_matrix(cohort).clip(upper=1)))
    pd.testing.assert_frame_equal(counts.genes, binary.genes)
    assert called(binary) == {DRIVER}
    assert binary.genes[["n_silent", "n_truncating", "p_hotspot"]].isna().all(axis=None)


def test_expression_counts_are_refused():
    counts = pd.DataFrame(
        np.random.default_rng(0).poisson(2, (2000, 12)), builtin_background().genes[::10][:2000], names(12)
    )
    with pytest.raises(gs.InputError, match="not somatic mutations"):
        gs.mcgfinder(counts)


def test_a_maf_of_three_columns_without_silent_rows_is_enough(cohort):
    result = run(cohort.query("Variant_Classification != 'Silent'")[[GENE, SAMPLE, "Variant_Classification"]])
    assert called(result) == {DRIVER}
    assert result.genes["p_truncating"].notna().all()
    assert result.genes[["p_hotspot", "p_clustering"]].isna().all(axis=None)


def test_a_subset_of_samples_is_the_smaller_cohort(cohort):
    kept = names(100)
    subset, smaller = gs.mcgfinder(gs.read_maf(cohort)[kept[::-1]]), run(cohort[cohort[SAMPLE].isin(kept)])
    pd.testing.assert_frame_equal(subset.genes, smaller.genes)


def test_genes_filtered_by_their_counts_make_no_calls(cohort, result):
    adata = gs.read_maf(cohort)
    kept = adata.var_names[np.asarray(adata.X.sum(axis=0)).ravel() >= 3]
    subset = gs.mcgfinder(adata[:, kept])
    assert called(subset) == {DRIVER}
    assert set(subset.genes.query("n_mutated > 0")["gene"]) == set(kept)
    assert row(subset, DRIVER)["p_recurrence"] == row(result, DRIVER)["p_recurrence"]
    assert called(gs.mcgfinder(as_matrix(cohort).loc[kept])) == {DRIVER}


def test_renamed_samples_fall_back_to_the_matrix(cohort):
    adata = gs.read_maf(cohort)
    adata.obs_names = "new " + adata.obs_names
    result = gs.mcgfinder(adata)
    assert called(result) == {DRIVER}
    assert "only the matrix" in result.run["notes"][0]


def test_a_declared_panel_is_tested_against_itself(on_panel, panel):
    result = run(on_panel, panels={"ours": panel})
    assert sorted(result.genes["gene"]) == panel
    assert called(result) == {DRIVER}


@pytest.mark.parametrize("n_samples", [25, 150])
@pytest.mark.parametrize("shape", [lambda rows: rows, as_matrix], ids=["maf", "matrix"])
def test_an_undeclared_panel_is_recognised(on_panel, panel, shape, n_samples):
    result = gs.mcgfinder(shape(on_panel[on_panel[SAMPLE].str[1:].isin(names(n_samples))]))
    assert set(result.genes["gene"]) <= set(panel)
    assert called(result) == {DRIVER}
    assert "gene panel" in result.run["notes"][0]


def test_the_user_can_say_what_was_sequenced(on_panel, cohort):
    assert len(run(on_panel, sequenced="exome").genes) == len(builtin_background().genes)
    assert len(run(cohort, sequenced="listed").genes) == cohort[GENE].nunique()


def test_panels_among_exomes_must_be_declared(cohort, on_panel, panel):
    with pytest.raises(gs.InputError, match=r"samples \(PS0.*`sample_panels`"):
        run(cohort, on_panel)
    assigned = dict.fromkeys(on_panel[SAMPLE], "ours") | dict.fromkeys(cohort[SAMPLE], "WES")
    for rows in (on_panel, on_panel.query("Variant_Classification != 'Silent'")):
        result = run(cohort, rows, panels={"ours": panel}, sample_panels=assigned)
        assert called(result) == {DRIVER}
        on = result.genes["gene"].isin(panel) & (result.genes["gene"] != DRIVER)
        assert result.genes["expected"][on].sum() == pytest.approx(result.genes["n_mutated"][on].sum(), rel=0.1)


def test_a_small_panel_among_quiet_exomes_must_be_declared():
    exomes = passengers(60, 12)
    genes = ["TP53", "KRAS", "PTEN", "APC", "EGFR", "BRAF", "NRAS", "IDH1"]
    on_panel = [planted(gene, names(15, 200 + 12 * at)) for at, gene in enumerate(genes)]
    with pytest.raises(gs.InputError, match=r"samples \(S200.*`sample_panels`"):
        run(exomes, *on_panel)


def test_a_few_panel_samples_among_quiet_exomes_must_be_declared(panel):
    on_panel = passengers(150, 1000).query(f"{GENE} in {panel[:60]} and {SAMPLE} in {names(20, 101)}")
    with pytest.raises(gs.InputError, match=r"samples \(S1.*`sample_panels`"):
        run(passengers(60, 12), on_panel)


def test_unmerged_copies_of_patients_are_no_panel():
    exomes = passengers(60, 12)
    copies = exomes[exomes[SAMPLE] < "S09"]
    assert run(exomes, copies.assign(**{SAMPLE: copies[SAMPLE] + "b"}), merge_patients=False).run["n_patients"] == 68


def test_a_panels_drivers_do_not_raise_its_background(panel):
    genes, rng = panel[:60], np.random.default_rng(0)
    plain = passengers(150, 1000).query(f"{GENE} in {genes} and Variant_Classification != 'Silent'")
    drivers = [planted(gene, rng.choice(names(150), 70, replace=False)) for gene in genes[::3]]
    before, after = (run(plain, *more, panels={"ours": genes}) for more in ([], drivers))
    assert after.genes["expected"].sum() == pytest.approx(before.genes["expected"].sum(), rel=0.2)
    assert called(after) <= set(genes[::3])
    assert len(called(after)) >= 15


def test_a_strong_hotspot_is_called_on_a_panel_full_of_repeats(panel):
    rng, genes = np.random.default_rng(0), panel[:50]
    repeats = [
        planted(gene, rng.choice(names(400), min(rng.zipf(2), 14), replace=False), residue)
        for gene in genes
        for residue in rng.choice(np.arange(1, 400), 10, replace=False)
    ]
    assert called(run(*repeats, planted(genes[7], names(70), 401), merge_patients=False)) == {genes[7]}


@pytest.mark.parametrize("share", [0.4, 1])
def test_an_exome_without_its_longest_genes_is_an_exome(share):
    background = builtin_background()
    longest = background.genes[np.argsort(-background.residues)[:300]]
    rows = passengers(150, 250)
    result = run(rows[~rows[GENE].isin(pd.Series(longest).sample(frac=share, random_state=0))])
    assert len(result.genes) == len(background.genes)
    assert not called(result)


def test_a_handful_of_genes_is_a_panel():
    result = run(*(planted(gene, names(25, 20 * turn + 1)) for turn, gene in enumerate(["PAH", "HGD", "ASL"])))
    assert len(result.genes) == 3
    assert not called(result)


def test_a_large_panel_is_no_exome():
    rows = passengers(150, 250)
    assert "gene panel" in run(rows[rows[GENE].isin(builtin_background().genes[::4])]).run["notes"][0]


def test_exomes_with_few_passengers_are_no_panel():
    rows = gs.evaluate.simulate_cohort(400, burden=8).mutations
    assert len(gs.mcgfinder(as_matrix(rows.astype(object))).genes) == len(builtin_background().genes)


def test_the_smallest_cohort_runs():
    genes = ["PAH", "HGD", "ASL", "OTC", "GAA", "IDS", "GLA", "ASS1", "FAH", "TTN"]
    result = run(*(planted(gene, [sample]) for gene, sample in zip(genes, names(10), strict=True)))
    assert not called(result)
    assert result.genes[["pvalue", "expected"]].notna().all(axis=None)


@pytest.fixture(scope="module")
def mouse(cohort):
    return cohort.assign(**{GENE: "m" + cohort[GENE]})


@pytest.fixture(scope="module")
def lengths():
    background = builtin_background()
    return pd.Series(3 * background.residues, "m" + background.genes)


def test_another_species_is_asked_for_lengths(mouse):
    with pytest.raises(gs.InputError, match=r"not human.*`gene_rates`"):
        gs.mcgfinder(mouse)


def test_lengths_serve_as_a_series_or_a_file(mouse, lengths, tmp_path):
    result = gs.mcgfinder(mouse, gene_rates=lengths)
    assert called(result) == {"m" + DRIVER}
    assert "links almost none" in result.run["notes"][-1]
    lengths.to_csv(tmp_path / "bare.tsv", sep="\t", header=False)
    table = pd.DataFrame({"chromosome": 1, "length": lengths.to_numpy(), "gene": lengths.index})
    table[::-1].to_csv(tmp_path / "wide.csv", index=False)
    for name in ("bare.tsv", "wide.csv"):
        pd.testing.assert_frame_equal(gs.mcgfinder(mouse, gene_rates=tmp_path / name).genes, result.genes)


@pytest.mark.parametrize(
    ("rates", "message"),
    [
        ({"mTTN": -1, "mPAH": 2}, "positive numbers.*mTTN"),
        ({"mTTN": "long", "mPAH": 2}, "positive numbers.*mTTN"),
        ({"mTTN": 0}, "every sequenced gene"),
        ({"TTN": 3, "PAH": 2}, "`gene_rates` lacks"),
        (pd.DataFrame({"gene": ["a"], "x": [1], "y": [2]}), "named rate or length"),
    ],
)
def test_unusable_rates_are_refused(mouse, rates, message):
    with pytest.raises(gs.InputError, match=message):
        gs.mcgfinder(mouse, gene_rates=rates)

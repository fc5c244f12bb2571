import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

import genesift as gs
from driver_cases import GENE, SAMPLE, names, passengers, planted
from genesift import GenesiftWarning, InputError, pl
from genesift.cli import genesift
from genesift.methods.mcgfinder.comparisons.across import compare_cohorts, genes_by_cohort

SAMPLES = names(150)


@pytest.fixture(scope="module")
def rows():
    """TP53 goes with ATRX in the first 60 patients, and excludes CIC. ADSL is mutated throughout."""
    genes = {"TP53": SAMPLES[:60], "ATRX": SAMPLES[:50], "CIC": SAMPLES[60:130], "ADSL": SAMPLES[::4]}
    return pd.concat([passengers(), *(planted(*each) for each in genes.items())], ignore_index=True)


@pytest.fixture(scope="module")
def clinical():
    rng, is_first = np.random.default_rng(0), np.arange(150) < 60
    table = {
        "sample": SAMPLES,
        "type": np.where(is_first, "astrocytoma", "other"),
        "age": rng.normal(60 - 20 * is_first, 10),
        "sex": rng.choice(["F", "M"], 150),
        "grade": np.resize([1, 2, np.nan], 150),
        "note": [f"seen on day {day}" for day in range(150)],
        "site": "brain",
    }
    return pd.DataFrame(table)


@pytest.fixture(scope="module")
def result(rows, clinical):
    return gs.mcgfinder(rows, clinical=clinical, groups="type")


def calls(table, *columns):
    called = table[table["qvalue"] < 0.05]
    return {(*sorted(each[list(columns)]), np.sign(each["log_odds"])) for _, each in called.iterrows()}


def test_pairs_exclude_or_accompany(result):
    assert calls(result.pairs, "gene", "other") == {("ATRX", "TP53", 1), ("CIC", "TP53", -1), ("ATRX", "CIC", -1)}
    carriers = result.mutations.groupby("gene")["sample"].agg(set)
    for pair in result.pairs.itertuples():
        assert pair.n_both == len(carriers[pair.gene] & carriers[pair.other])
        assert np.sign(pair.n_both - pair.expected) == np.sign(pair.log_odds)


def test_genes_differ_between_groups(result):
    own = result.groups[result.groups["group"] == "astrocytoma"]
    assert calls(own, "gene") == {("TP53", 1), ("ATRX", 1), ("CIC", -1)}
    assert own.set_index("gene").loc["TP53", ["n_mutated", "n_samples"]].tolist() == [60, 60]
    assert own["log_odds"].between(own["log_odds_low"], own["log_odds_high"]).all()


def test_subgroups_are_tested_against_each_usable_column(result, clinical):
    table, is_second = result.associations, (result.samples["component"] == 2).to_numpy()
    assert set(table["column"]) == {"type", "age", "sex", "grade"}
    assert set(table["column"][table["qvalue"] < 0.05]) == {"type", "age"}
    age = table.query("column == 'age' and component == 2").iloc[0]
    assert age["median"] == clinical["age"][is_second].median()
    expected = stats.mannwhitneyu(clinical["age"][is_second], clinical["age"][~is_second], method="asymptotic")
    assert age["pvalue"] == pytest.approx(expected.pvalue)
    grade = table.query("column == 'grade' and level == '1' and component == 2").iloc[0]
    assert (grade["n"], grade["n_samples"]) == (
        (clinical["grade"][is_second] == 1).sum(),
        clinical["grade"][is_second].count(),
    )


def test_a_patient_counts_once_and_not_where_its_samples_disagree(rows, clinical):
    copies = rows[rows[SAMPLE].isin(SAMPLES[:10])].assign(**{SAMPLE: lambda table: table[SAMPLE] + "b"})
    second = clinical[:10].assign(sample=lambda table: table["sample"] + "b", type=["astrocytoma"] * 7 + ["other"] * 3)
    result = gs.mcgfinder(pd.concat([rows, copies]), clinical=pd.concat([clinical, second]), groups="type")
    assert set(result.pairs["n_samples"]) == {150}
    assert set(result.groups["n_samples"]) == {57, 90}
    assert any(note.endswith(": 3 of the patients.") for note in result.run["notes"])


def test_compare_names_the_genes_and_groups_may_be_in_the_maf(rows):
    rows = rows.assign(arm=np.where(rows[SAMPLE] < "S076", "a", "b"))
    with pytest.warns(GenesiftWarning, match="Not compared.*NOSUCH"):
        result = gs.mcgfinder(rows, compare=["TTN", "TP53", "NOSUCH", "MLL2"], groups="arm")
    assert set(result.groups["gene"]) == {"TTN", "TP53", "KMT2D"}
    assert len(result.pairs) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "age"}, "a few values"),
        ({"groups": "stage"}, "stage"),
        ({"compare": ["NOSUCH"]}, "None of the genes"),
        ({"groups": "type", "preset": "paper"}, "does not use `groups`"),
    ],
)
def test_comparisons_that_cannot_be_made_are_named(rows, clinical, options, message):
    with pytest.raises(InputError, match=message):
        gs.mcgfinder(rows, clinical=clinical, **options)


def test_groups_that_are_panels_are_not_compared(rows):
    genes = list(rows[GENE].value_counts().index)
    panels, assigned = {"a": genes, "b": genes[1:]}, pd.DataFrame({"sample": SAMPLES, "panel": ["a"] * 60 + ["b"] * 90})
    result = gs.mcgfinder(
        rows[(rows[GENE] != genes[0]) | (rows[SAMPLE] <= "S060")], panels=panels, sample_panels=assigned, groups="panel"
    )
    assert result.groups["log_odds"].isna().all()
    assert set(result.groups["pvalue"]) == {1}
    with pytest.raises(InputError, match="No groups were compared"):
        pl.groups(result)


def test_the_command_writes_the_tables(rows, clinical, result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows.to_csv("cohort.maf", sep="\t", index=False)
    clinical.to_csv("clinical.tsv", sep="\t", index=False)
    (tmp_path / "genes.txt").write_text("\n".join(result.drivers["gene"]))
    line = "mcgfinder cohort.maf --clinical clinical.tsv --groups type --compare genes.txt -o out --no-report"
    assert CliRunner().invoke(genesift, line.split(), catch_exceptions=False).exit_code == 0
    for name in ("pairs", "groups", "associations"):
        np.testing.assert_allclose(pd.read_csv(f"out/{name}.tsv", sep="\t")["pvalue"], getattr(result, name)["pvalue"])
    stored = gs.read_result("out")
    for name in ("subgroups", "profiles", "pairs", "carriers"):
        pd.testing.assert_frame_equal(
            getattr(stored, name), getattr(result, name), check_dtype=False, check_categorical=False
        )


@pytest.fixture(scope="module")
def halves(rows):
    return {"early": rows[rows[SAMPLE] <= "S060"], "late": rows[rows[SAMPLE] > "S060"]}


def test_cohorts_are_compared_as_groups_are(halves, result):
    results = {name: gs.mcgfinder(part) for name, part in halves.items()}
    table, groups = compare_cohorts(results), result.groups.replace({"astrocytoma": "early", "other": "late"})
    both = table.merge(groups, on=["gene", "group"])
    assert len(both) == 8
    for column in ("n_mutated", "n_samples", "log_odds", "pvalue"):
        np.testing.assert_allclose(both[f"{column}_x"], both[f"{column}_y"])
    genes = genes_by_cohort(results).set_index("gene")
    assert genes["n_cohorts"].to_dict() == {"ADSL": 2, "TP53": 1, "ATRX": 1, "CIC": 1}
    assert genes.loc["TP53", ["early_n_mutated", "early_share"]].tolist() == [60, 1]
    drawn = pl.groups(gs.mcgfinder_cohorts(halves, n_jobs=1))
    assert drawn.axes[0].get_title("left") == "late against early: 3 of 4 genes at q < 0.05"
    assert compare_cohorts({"early": results["early"]}).empty


def test_a_panel_is_compared_with_exomes_on_the_genes_that_it_has(halves, rows):
    panel = [gene for gene in rows[GENE].value_counts().index[:400] if gene != "ATRX"]
    late = halves["late"][halves["late"][GENE].isin(panel)]
    results = {
        "early": gs.mcgfinder(halves["early"]),
        "late": gs.mcgfinder(late, panels={"small": panel}, samples=SAMPLES[60:]),
    }
    table = compare_cohorts(results).query("group == 'late'")
    assert calls(table, "gene") == {("TP53", -1), ("CIC", 1)}
    assert table.set_index("gene").loc["ATRX", ["n_samples", "pvalue"]].tolist() == [0, 1]
    assert genes_by_cohort(results).set_index("gene").loc["ATRX", "late_n_mutated":].isna().all()

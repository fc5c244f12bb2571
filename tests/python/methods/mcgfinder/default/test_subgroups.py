import numpy as np
import pandas as pd
import pytest

import genesift as gs
from driver_cases import GENE, SAMPLE, as_matrix, names, passengers, planted, row, run

FIRST, SECOND = names(90), names(40, 91)


def two_subtypes():
    """IDH1 or IDH2 with CIC; TP53 with ATRX; and 20 patients with neither. ADSL is mutated throughout."""
    return pd.concat(
        [
            passengers(),
            planted("IDH1", FIRST[:70]),
            planted("IDH2", FIRST[70:]),
            planted("CIC", FIRST[::3] + FIRST[1::3]),
            planted("TP53", SECOND),
            planted("ATRX", SECOND[:34]),
            planted("ADSL", names(150)[::4]),
        ],
        ignore_index=True,
    )


@pytest.fixture(scope="module")
def result():
    return gs.mcgfinder(two_subtypes())


def members(result, number):
    return set(result.samples["sample"][result.samples["component"] == number])


def test_subgroups_are_found_and_described(result):
    assert members(result, 1) >= set(FIRST)
    assert members(result, 2) == set(SECOND)
    first, second = result.subgroups.head(2).itertuples()
    assert first.label.startswith("IDH1, CIC")
    assert (second.label, second.markers, second.n_samples) == ("TP53, ATRX", "TP53, ATRX", 40)
    assert "Subgroup 2: TP53, ATRX (40 patients" in repr(result)
    assert second.stability > 0.9
    assert result.samples.set_index("sample")["probability"][SECOND].min() > 0.9
    assert result.subgroups.loc[:, "C>A":"indels"].sum(axis=1).to_numpy() == pytest.approx(1)


def test_a_gene_belongs_only_to_a_subgroup_that_it_marks(result):
    assert result.genes.dropna(subset="component").set_index("gene")["component"].to_dict() == {
        **dict.fromkeys(["IDH1", "IDH2", "CIC"], 1),
        **dict.fromkeys(["TP53", "ATRX"], 2),
    }
    assert row(result, "ADSL")["significant"]
    profile = result.profiles.set_index(["component", "gene"]).loc[2, "ATRX"]
    assert (profile["n_samples"], profile["share"]) == (40, profile["n_mutated"] / 40)


def test_the_network_joins_genes_of_one_lesion_unless_smoothing_is_off(result):
    assert set(result.profiles["lesion"]) == {"", "IDH1/IDH2"}
    assert set(gs.mcgfinder(two_subtypes(), smoothing=0).profiles["lesion"]) == {""}


def test_names_and_order_change_nothing(result):
    renamed = dict(zip(names(150), np.random.default_rng(0).permutation(names(150)), strict=True))
    rows = two_subtypes().sample(frac=1, random_state=0)
    other = gs.mcgfinder(rows.assign(**{SAMPLE: rows[SAMPLE].map(renamed)}))
    for table in ("subgroups", "profiles", "pairs"):
        pd.testing.assert_frame_equal(getattr(other, table), getattr(result, table))
    assert members(other, 2) == {renamed[name] for name in members(result, 2)}


def test_a_matrix_has_subgroups_but_no_kinds():
    result = gs.mcgfinder(as_matrix(two_subtypes()))
    number = result.subgroups.set_index("label")["component"]["TP53, ATRX"]
    assert members(result, number) == set(SECOND)
    assert result.subgroups["C>T"].isna().all()


def test_truncating_rows_alone_are_enough():
    result = gs.mcgfinder(two_subtypes().assign(Variant_Classification="Nonsense_Mutation"))
    assert "TP53, ATRX" in set(result.subgroups["label"])


def test_a_gene_is_not_tested_in_the_subgroup_that_it_shaped():
    # Either gene alone makes no subgroup, so neither can be found gathered in one.
    alone = run(passengers(), planted("TP53", SECOND), planted("ATRX", SECOND))
    assert members(alone, 2) >= set(SECOND)
    assert min(row(alone, gene)["p_subgroup"] for gene in ("TP53", "ATRX")) > 0.01


def test_one_driver_makes_no_subgroup():
    result = run(passengers(), planted("ADSL", names(60)))
    assert result.subgroups[["label", "n_patients"]].to_numpy().tolist() == [["all patients", 150]]
    assert result.genes["component"].isna().all()


def test_hypermutated_tumours_are_named_by_their_kinds():
    many = gs.evaluate.simulate_cohort(12, burden=900, n_drivers=0, subgroups=(), rng=1).mutations.astype(object)
    many.loc[::3, ["Variant_Classification", "Tumor_Seq_Allele2"]] = ["Frame_Shift_Del", "-"]
    assert run(passengers(), many).subgroups[["label", "n_patients"]].iloc[1].tolist() == ["hypermutated, indels", 12]


def test_a_panel_that_misses_drivers_and_indels_makes_no_subgroup():
    rows = pd.concat([passengers(150, 300), planted("TP53", names(150)[::2])])
    rows = pd.concat([rows, planted("KRAS", names(150)[::3]), planted("PTEN", names(150)[::5])])
    panel = [gene for gene in rows[GENE].value_counts().index[:1500] if gene not in ("TP53", "KRAS")]
    is_seen = rows[GENE].isin(panel) & (rows["Variant_Classification"] == "Missense_Mutation")
    sample_panels = pd.DataFrame({"sample": names(150), "panel": ["small"] * 75 + ["large"] * 75})
    panels = {"small": panel, "large": list(rows[GENE].unique())}
    result = run(rows[is_seen | ~rows[SAMPLE].isin(names(75))], panels=panels, sample_panels=sample_panels)
    assert len(result.subgroups) == 1
    assert result.profiles.set_index("gene")["n_samples"][["TP53", "PTEN"]].tolist() == [75, 150]


def test_gliomas_fall_into_their_three_known_types(shared_data):
    result = gs.mcgfinder(shared_data / "tcga/LGG.maf.gz")
    assert [label.split(", ")[:2] for label in result.subgroups["label"][:2]] == [["IDH1", "TP53"], ["IDH1", "CIC"]]
    assert result.subgroups["label"][2].endswith("no IDH1")
    assert row(result, "IDH2")["component"] == 2

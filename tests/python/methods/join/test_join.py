import dataclasses

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import genesift as gs
from genesift import GenesiftWarning, InputError
from genesift.cli import genesift
from genesift.core.barcodes import AMBIGUOUS, MATCHED, NO_MATCH, OTHER_TISSUE

P = "TCGA-A6-2685"


@pytest.mark.parametrize(
    ("samples", "among", "expected"),
    [
        (["s1", "s2"], ["s1", "s20"], ["s1", NO_MATCH]),
        ([f"{P}-01A-01R"], [P], [P]),
        ([P], [f"{P}-10A", f"{P}-01A-02D-1733-10"], [f"{P}-01A-02D-1733-10"]),
        ([f"{P}-01A-01R"], [f"{P}-01B-02D-1733-10"], [f"{P}-01B-02D-1733-10"]),
        (["tcga.a6.2685.01a.01r"], [f"{P}-01"], [f"{P}-01"]),
        ([f"{P}-11A", f"{P}-01A"], [P], [OTHER_TISSUE, P]),
        ([f"{P}-11A-01R"], [f"{P}-01A-01D"], [OTHER_TISSUE]),
        ([P], [f"{P}-10A"], [OTHER_TISSUE]),
        ([f"{P}-06A"], [f"{P}-01A"], [OTHER_TISSUE]),
        ([f"{P}-01A", f"{P}-06A"], [f"{P}-06", f"{P}-01"], [f"{P}-01", f"{P}-06"]),
        ([f"{P}-01A", f"{P}-06A"], [P], [AMBIGUOUS, AMBIGUOUS]),
        ([P], [f"{P}-01A", f"{P}-06A"], [AMBIGUOUS]),
        ([f"{P}-01A-11R", f"{P}-01B-11R"], [f"{P}-01B-02D"], [AMBIGUOUS, f"{P}-01B-02D"]),
        ([f"{P}-01A-11R", f"{P}-01A-21R"], [f"{P}-01A-02D"], [AMBIGUOUS, AMBIGUOUS]),
        ([P, f"{P}-01A"], [P], [P, AMBIGUOUS]),
        ([f"{P}-normal", f"{P}1"], [P], [NO_MATCH, NO_MATCH]),
    ],
)
def test_matching_samples(samples, among, expected):
    for order in (1, -1):
        table = gs.match_samples(samples[::order], among[::order])
        assert table["match"].where(table["outcome"] == MATCHED, table["outcome"]).tolist() == expected[::order]


@pytest.fixture(scope="module")
def drivers():
    """Subgroups of 20 and 14 patients, each with six drivers of its own; the rest have passengers alone."""
    mutated = np.random.default_rng(0).random((60, 300)) < 0.01
    mutated[:20, :6] = mutated[20:34, 6:12] = True
    genes = [f"g{number:03d}" for number in range(300)]
    matrix = pd.DataFrame(mutated.T.astype(int), genes, [f"TCGA-AA-{number:04d}" for number in range(60)])
    network = pd.DataFrame({"from": genes[:-1], "to": genes[1:]})
    return gs.mcgfinder(matrix, preset="paper", network=network, genes_in="rows", q_threshold=1e-6)


@pytest.fixture(scope="module")
def subgroup(drivers):
    return int(drivers.samples.set_index("sample").loc["TCGA-AA-0000", "component"])


@pytest.fixture(scope="module")
def expression():
    """Genes 100 to 109 follow the drivers everywhere, and 200 to 209 only in the first subgroup."""
    rng = np.random.default_rng(1)
    values, activity = rng.normal(size=(300, 60)), 3 * rng.normal(size=60)
    values[:12] += activity
    values[100:110] += activity
    values[200:210, :20] += activity[:20]
    table = pd.DataFrame(values, [f"g{n:03d}" for n in range(300)], [f"TCGA-AA-{n:04d}-01A-11R" for n in range(60)])
    return table.assign(**{"TCGA-AA-0000-11A-11R": rng.normal(size=300), "TCGA-ZZ-0000-01A": rng.normal(size=300)})


def leading(result, n):
    genes = result.genes[(result.genes["gene_set"] == "drivers") & ~result.genes["known"]]
    return sorted(genes["gene"][:n])


def test_driver_sets(drivers, subgroup):
    sets = gs.driver_sets(drivers)
    assert sorted(sets["drivers"]) == [f"g{n:03d}" for n in range(12)]
    assert sorted(sets[f"drivers of subgroup {subgroup}"]) == [f"g{n:03d}" for n in range(6)]


def test_drivers_guide_coca_in_every_sample(drivers, expression):
    result = gs.join(drivers, expression)
    assert leading(result, 10) == [f"g{n}" for n in range(100, 110)]
    pd.testing.assert_frame_equal(result.genes, gs.coca(expression, gs.driver_sets(drivers)).genes)
    assert result.run["mcgfinder"]["preset"] == "paper"


def test_a_subgroup_is_the_second_condition_and_every_sample_is_accounted_for(drivers, expression, subgroup):
    result = gs.join(drivers, expression, subgroup=subgroup)
    assert len(set(leading(result, 10)) & {f"g{n}" for n in range(200, 210)}) >= 8
    assert (result.genes.query("gene_set == 'drivers' and gene == 'g200'")["participation"] > 0).all()
    assert result.run["conditions"] == ["other subgroups", f"subgroup {subgroup}"]
    assert result.clinical.iloc[0].tolist() == ["TCGA-AA-0000-01A-11R", "TCGA-AA-0000", subgroup]
    counts = result.account.set_index(["input", "unit", "outcome"])["count"].sort_index()
    assert counts["matching to mutations", "samples"].to_dict() == {"used": 60, OTHER_TISSUE: 1, NO_MATCH: 1}
    assert (counts["expression", "samples"].sum(), counts["expression", "genes"].sum()) == (62, 300)


def test_versus_leaves_out_the_other_subgroups(drivers, expression, subgroup):
    sizes = drivers.samples["component"].value_counts()
    other = int(drivers.samples.set_index("sample").loc["TCGA-AA-0020", "component"])
    result = gs.join(drivers, expression, {"own": list(expression.index[100:110])}, subgroup=subgroup, versus=other)
    assert result.samples["condition"].value_counts().to_dict() == {
        f"subgroup {n}": sizes[n] for n in (subgroup, other)
    }
    assert result.sets["gene_set"].tolist() == ["own"]


def test_replicates_are_left_out_with_a_warning(drivers, expression, subgroup):
    doubled = expression.assign(**{"TCGA-AA-0001-01B-11R": expression.iloc[:, 1]})
    with pytest.warns(GenesiftWarning, match="Left out 2 expression samples"):
        result = gs.join(drivers, doubled, subgroup=subgroup)
    assert not result.samples["sample"].str.contains("AA-0001").any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subgroup": 9}, r"\d+ in subgroup 1"),
        ({"carriers": "absent"}, "Not among them: absent"),
        ({"carriers": "g000", "subgroup": 1}, "not both"),
        ({"versus": 1}, "`versus` needs"),
        ({"subgroup": 1, "conditions": "x"}, "not both"),
        ({"gene_sets": ["g001"]}, "nothing comes from mCGfinder"),
    ],
)
def test_options_that_cannot_work_are_named(drivers, expression, options, message):
    with pytest.raises(InputError, match=message):
        gs.join(drivers, expression, **options)


def test_inputs_that_cannot_be_joined_are_named(drivers, expression):
    with pytest.raises(InputError, match="No expression sample"):
        gs.join(drivers, expression.add_prefix("rna_"), subgroup=1)
    with pytest.raises(InputError, match="found 0 significant genes"):
        gs.join(dataclasses.replace(drivers, genes=drivers.genes.assign(significant=False)), expression)


def test_the_command_gives_pythons_result(drivers, expression, subgroup, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gs.write(drivers, "drivers", report=False)
    expression.to_csv("expression.tsv", sep="\t")
    line = f"join drivers expression.tsv --subgroup {subgroup} -o joined"
    assert CliRunner().invoke(genesift, line.split(), catch_exceptions=False).exit_code == 0
    expected = gs.join(drivers, expression, subgroup=subgroup)
    pd.testing.assert_frame_equal(gs.read_result("joined").genes, expected.genes, check_categorical=False)
    assert "mCGfinder analysis" in (tmp_path / "joined/report.html").read_text()


def test_colorectal_barcodes_of_three_lengths(shared_data):
    mafs = [shared_data / "tcga-firehose/COAD.maf.gz", shared_data / "tcga/READ.maf.gz"]
    mutated = set(pd.concat(pd.read_csv(maf, sep="\t", usecols=["Tumor_Sample_Barcode"]) for maf in mafs).iloc[:, 0])
    samples = pd.read_csv(shared_data / "expression/tcga_crc_samples.tsv", sep="\t")["sample"]
    matched = gs.match_samples(samples, mutated).dropna()
    assert len(matched) == 71
    assert (matched["sample"].str[:12] == matched["match"].str[:12]).all()


def test_the_carriers_of_genes_are_the_second_condition(drivers, expression):
    carried = drivers.mutations.query("gene in ['g000', 'g006']")["sample"].nunique()
    result = gs.join(drivers, expression, carriers=["g000", "g006"])
    assert result.run["conditions"] == ["non-carriers", "carriers of g000 or g006"]
    sizes = result.samples.drop_duplicates("sample")["condition"].value_counts()
    assert sizes.to_dict() == {"carriers of g000 or g006": carried, "non-carriers": 60 - carried}


def test_a_sample_off_the_panel_is_no_non_carrier(drivers, expression):
    blind = pd.DataFrame({"gene": "g000", "sample": ["TCGA-AA-0058", "TCGA-AA-0059"], "variant_class": "Not sequenced"})
    result = gs.join(
        dataclasses.replace(drivers, mutations=pd.concat([drivers.mutations, blind])), expression, carriers="g000"
    )
    assert set(result.left_out.query("reason == 'in neither group'")["name"].str[:12]) == set(blind["sample"])
    assert not result.samples["sample"].str[:12].isin(blind["sample"]).any()

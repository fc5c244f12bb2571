import numpy as np
import pandas as pd
import pytest

import genesift as gs
from driver_cases import as_matrix, names, passengers, planted


@pytest.fixture(scope="module")
def rows():
    parts = planted("GALT", names(20), 188), planted("GALT", names(3, 30), 60, "Nonsense_Mutation")
    return pd.concat([passengers(), *parts], ignore_index=True)


@pytest.fixture(scope="module")
def result(rows):
    return gs.mcgfinder(rows)


def test_each_residue_stands_at_its_number_of_patients(result):
    ax = gs.pl.lollipop(result).axes[0]
    missense, truncating = (line.get_xydata().tolist() for line in ax.lines)
    assert [188, 20] in missense
    assert truncating == [[60, 3]]
    assert [text.get_text() for text in ax.texts] == ["K188", "K60"]
    assert ax.get_title("left").startswith("GALT")


def test_a_gene_without_residues_is_refused(result, rows):
    with pytest.raises(gs.InputError, match=r"no residues of NOPE.*GALT"):
        gs.pl.lollipop(result, "NOPE")
    with pytest.raises(gs.InputError, match="MAF with protein changes"):
        gs.pl.lollipop(gs.mcgfinder(as_matrix(rows)))


def test_the_qq_plot_shows_the_cohorts_own_p_values(result):
    highest = max(line.get_ydata().max() for line in gs.pl.qq(result).axes[0].lines if line.get_marker() == "o")
    assert highest == pytest.approx(-np.log10(result.genes["p_combined"].min()))

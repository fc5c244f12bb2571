"""Gains and losses in a matrix are no mutations."""

import numpy as np
import pandas as pd
import pytest

from genesift import GenesiftWarning, read_maf
from genesift.core.account import Account
from genesift.genes.background import builtin_background
from genesift.genes.places import genome_order
from genesift.methods.mcgfinder.inputs.copy_number import without_segments
from reading_files import entries, outcomes


@pytest.fixture(scope="module")
def genome():
    genes = builtin_background().genes
    return genes[np.lexsort(genome_order(genes).T[::-1])][-5000:]


def test_segments_go_and_mutations_stay(genome):
    matrix = pd.DataFrame(0, [*genome, "MIR182"], ["lost", "plain"])
    matrix.iloc[np.r_[100:340:2, 900:903, 3000, 5000], 0] = 1
    matrix.iloc[110, 0] = 2
    matrix.iloc[[900, 1900, 2900], 1] = 1
    adata, account = read_maf(matrix), Account()
    with pytest.warns(GenesiftWarning, match=r"1 samples \(lost\), 123 entries"):
        kept = without_segments(adata, account)
    assert set(entries(kept)) == {
        ("lost", genome[110]),
        ("lost", genome[3000]),
        *(("plain", g) for g in genome[900:3000:1000]),
    }
    assert outcomes(account, "entries") == {"used": 5, "copy number": 123}
    assert (len(kept.uns["copy_number"]), adata.X.nnz) == (123, 128)


def test_the_most_mutated_tumours_have_no_segments(shared_data):
    adata = read_maf(shared_data / "tcga/UCS.maf.gz")
    del adata.uns["mutations"]
    assert without_segments(adata, Account()) is adata

"""Tables as R and pandas save them: with row numbers, after filtering, and with tallies."""

import numpy as np
import pandas as pd
import pytest

from genesift import read_maf
from genesift.core.account import Account
from genesift.io.gene_sets import read_gene_sets
from genesift.io.samples import read_conditions, read_samples
from reading_files import GENES, entries, outcomes, write

MATRIX = pd.DataFrame(np.tri(6, 4, dtype=int), GENES, ["a", "b", "c", "d"])
WITH_GAPS = [2, 9, 10, 12, 13, 14]  # All are Entrez ids too.
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("headings", [[""], ["X"], ["Unnamed: 0"], ["...1"], ["", "X"], ["", ""]])
@pytest.mark.parametrize("in_file", [True, False])
def test_row_numbers_of_a_filtered_matrix_are_neither_genes_nor_a_sample(tmp_path, headings, in_file):
    table = MATRIX.rename_axis("gene").reset_index()
    for heading in reversed(headings):
        table.insert(0, heading, WITH_GAPS, allow_duplicates=True)
    table.to_csv(path := tmp_path / "matrix.csv", index=False)
    assert entries(read_maf(path if in_file else table)) == entries(read_maf(MATRIX))


def test_row_numbers_do_not_name_samples(tmp_path):
    MATRIX.T.rename_axis("sample").reset_index().set_axis(WITH_GAPS[:4]).to_csv(path := tmp_path / "matrix.csv")
    assert entries(read_maf(path)) == entries(read_maf(MATRIX))
    assert read_samples(write(tmp_path / "samples.csv", '"","x"\n"2","a"\n"9","b"\n')) == ["a", "b"]


def test_entrez_ids_without_a_heading_stay_genes(tmp_path):
    MATRIX.set_axis(WITH_GAPS).assign(description="an enzyme").to_csv(path := tmp_path / "matrix.csv")
    assert set(read_maf(path).var_names) == set(map(str, WITH_GAPS))


def test_a_list_from_write_table_is_read(tmp_path):
    path = write(tmp_path / "list.txt", '"x"\n' + "".join(f'"{n}" "{gene}"\n' for n, gene in enumerate(GENES, 1)))
    assert read_gene_sets(path, Account()) == {"list": GENES}
    assert read_samples(path) == GENES


def test_a_series_of_numbers_by_gene_gives_its_genes():
    ranks = pd.Series(WITH_GAPS, GENES)
    assert read_gene_sets(ranks, Account()) == {"genes": GENES}
    assert read_gene_sets({"best": ranks < 10}, Account()) == {"best": GENES[:2]}
    assert read_gene_sets(ranks.reset_index(drop=True), Account()) == {"genes": list(map(str, WITH_GAPS))}


@pytest.mark.parametrize("labels", [["x", "", "y"], pd.Categorical(["x", "", "y"]), {"a": "x", "b": "", "c": "y"}])
def test_a_blank_condition_is_none(labels):
    assert read_conditions(labels, ["a", "b", "c"]).dropna().to_dict() == {"a": "x", "c": "y"}


def test_each_genes_count_and_frequency_are_no_samples():
    counts = np.random.default_rng(0).poisson(np.geomspace(0.02, 1, 60)[:, None], (60, 30))
    counts[:, 0] = np.random.default_rng(1).poisson(4, 60)
    matrix = pd.DataFrame(counts, [f"gene{n}" for n in range(60)], [f"s{n}" for n in range(30)]).clip(upper=1)
    adata = read_maf(matrix.assign(n=matrix.sum(axis=1), percent=(100 * matrix.mean(axis=1)).round()))
    assert entries(adata) == entries(read_maf(matrix))
    assert outcomes(adata, "samples") == {"used": 30, "a total, not a sample": 2}
    assert read_maf(matrix.assign(s0=counts[:, 0])).n_obs == 30

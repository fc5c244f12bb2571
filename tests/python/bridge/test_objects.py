"""R's objects in Python. tests/testthat/test-same-numbers.R holds R equal to the command line."""

import shutil

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from click.testing import CliRunner
from scipy import sparse

import genesift as gs
from genesift.cli import genesift
from genesift.door import from_r

pytestmark = [
    pytest.mark.skipif(shutil.which("R") is None, reason="needs R"),
    pytest.mark.filterwarnings("ignore::genesift.GenesiftWarning"),
]


@pytest.fixture(scope="module")
def r():
    return pytest.importorskip("rpy2.robjects").r


def assert_same_as_command_line(result, arguments, folder, columns):
    outcome = CliRunner().invoke(genesift, [*map(str, arguments), "-o", str(folder), "--no-report"])
    assert outcome.exit_code == 0, outcome.exception
    written = pd.read_csv(folder / "genes.tsv", sep="\t", keep_default_na=False)
    assert written["gene"].tolist() == result.genes["gene"].tolist()
    np.testing.assert_allclose(written[columns], result.genes[columns], rtol=1e-5)


def test_read_maf_opens_an_rds_file(shared_data):
    assert gs.read_maf(shared_data / "r-objects/laml.rds").n_obs == 193


@pytest.mark.parametrize(
    ("name", "n_samples", "preset"),
    [("laml.rds", 193, "default"), ("laml_gistic.rds", 200, "paper"), ("uvm_mc3.RDs", 80, "default")],
)
def test_a_live_maf_equals_its_file_on_the_command_line(r, shared_data, tmp_path, name, n_samples, preset):
    path = shared_data / "r-objects" / name
    # Without maftools, only rpy2's low-level interface can hold a MAF.
    maf = pytest.importorskip("rpy2.rinterface").baseenv["readRDS"](str(path))
    result = gs.mcgfinder(maf, preset=preset)
    assert len(result.samples) == n_samples
    assert_same_as_command_line(result, ["mcgfinder", path, "--preset", preset], tmp_path, ["pvalue", "qvalue"])


@pytest.mark.parametrize(("name", "preset"), [("eset.rds", "default"), ("eset_rebuilt.rda", "paper")])
def test_a_live_expression_set_equals_its_file_on_the_command_line(r, shared_data, tmp_path, name, preset):
    path = shared_data / "r-objects" / name
    eset = r("function(path) if (endsWith(path, 'rds')) readRDS(path) else get(load(path))")(str(path))
    known = r("function(eset) rownames(Biobase::exprs(eset))[101:120]")(eset)
    (tmp_path / "known.txt").write_text("\n".join(known))
    arguments = ["coca", path, "--genes", tmp_path / "known.txt", "--preset", preset, "--seed", 3]
    assert_same_as_command_line(gs.coca(eset, known, preset=preset, rng=3), arguments, tmp_path / "out", ["score"])


def test_a_maf_converts_to_what_its_file_gives(shared_data):
    converted = gs.to_anndata(shared_data / "r-objects" / "laml.rds")
    read = gs.read_maf(shared_data / "formats" / "tcga_laml.maf.gz")
    pd.testing.assert_frame_equal(converted.to_df(), read.to_df())
    pd.testing.assert_frame_equal(converted.to_df("silent"), read.to_df("silent"))
    assert converted.obs.loc["TCGA-AB-2802", "FAB_classification"] == "M4"


@pytest.mark.parametrize("name", ["se.rds", "se_sparse.rds"])
def test_a_summarized_experiment_converts_there_and_back(r, shared_data, name):
    experiment = r["readRDS"](str(shared_data / "r-objects" / name))
    adata = gs.to_anndata(experiment)
    assert adata.shape == (26, 500)
    assert sparse.issparse(adata.X) == ("sparse" in name)
    parts = "list(SummarizedExperiment::assay(x, 'x'), as.data.frame(SummarizedExperiment::colData(x)))"
    same = r(f"function(a, b) {{ parts <- function(x) {parts}; identical(parts(a), parts(b)) }}")
    assert same(experiment, gs.to_r(adata))[0]


def test_missing_values_and_odd_names_reach_r_and_return(r):
    obs = pd.DataFrame(
        {"text": ["NA", None], "whole": pd.array([None, 2], "Int32"), "flag": pd.array([True, None], "boolean")},
        index=["NA", "é"],
    )
    adata = AnnData(np.array([[1, np.nan, 3], [4, 5, 6]]), obs=obs, var=pd.DataFrame(index=["基因", "NA", "007"]))
    eset = gs.to_r(adata, "ExpressionSet")
    check = "identical(x$text, c('NA', NA)) && identical(x$whole, c(NA, 2L)) && identical(x$flag, c(TRUE, NA))"
    assert r(f"function(x) {check} && identical(Biobase::exprs(x)['NA', ], c('NA' = NA, '\\u00e9' = 5))")(eset)[0]
    back = gs.to_anndata(eset)
    pd.testing.assert_frame_equal(back.to_df(), adata.to_df())
    pd.testing.assert_frame_equal(back.obs, obs)
    pd.testing.assert_frame_equal(gs.to_anndata(gs.to_r(adata, "matrix")).to_df(), adata.to_df())


def test_a_result_reaches_r_and_returns(r):
    result = gs.mcgfinder(gs.evaluate.simulate_cohort(60).mutations, preset="paper")
    fit = gs.to_r(result)
    assert list(fit.rclass) == ["mcgfinder_result", "genesift_result"]
    back = from_r(fit, "table")
    assert back.run == result.run
    pd.testing.assert_frame_equal(back.genes, result.genes, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("method", ["mcgfinder", "coca"])
def test_a_result_that_a_cell_has_taken_apart_is_whole_again(r, tmp_path, method):
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri, pandas2ri

    if method == "coca":
        result = gs.coca(gs.datasets.myoblasts()[:40, :600], "muscle contraction")
    else:
        result = gs.mcgfinder(gs.evaluate.simulate_cohort(60).mutations)
    result.run["notes"] = ["One note."]
    held = gs.to_r(result)
    # The converters of `%R -o`.
    with (robjects.default_converter + numpy2ri.converter + pandas2ri.converter).context():
        apart = robjects.baseenv["identity"](held)

    assert from_r(apart, "table").run == from_r(held, "table").run
    assert (gs.pl.ranking if method == "coca" else gs.pl.oncoplot)(apart).axes
    for name, source in {"apart": apart, "whole": result}.items():
        gs.write(source, tmp_path / name, report=False)
    for table in (tmp_path / "whole").glob("*.tsv"):
        assert (tmp_path / "apart" / table.name).read_text() == table.read_text()


def test_gene_sets_of_one_gene_stay_sets(r):
    assert from_r(r("list(a = 'TP53', b = c('NA', 'KRAS'))"), "gene_sets") == {"a": ["TP53"], "b": ["NA", "KRAS"]}


def test_what_is_not_data_is_refused(r, tmp_path):
    with pytest.raises(gs.InputError, match="class function cannot be used"):
        gs.mcgfinder(r("function() 1"))
    (tmp_path / "text.rds").write_text("not R")
    with pytest.raises(gs.InputError, match="could not be read by R"):
        gs.mcgfinder(tmp_path / "text.rds")

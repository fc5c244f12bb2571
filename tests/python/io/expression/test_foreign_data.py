"""What is no sample or no gene is not taken for one, and the known genes show where the genes are."""

import anndata
import numpy as np
import pandas as pd
import pytest

from genesift import GenesiftWarning, InputError
from genesift.core.options import complete
from genesift.genes.go import go_sets
from genesift.io.expression.read import read_expression, read_with_sets
from genesift.io.options import ExpressionOptions
from reading_files import outcomes, write

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
GENES = sorted(set().union(*list(go_sets("go").values())[:40]))[:300]
KNOWN = GENES[10:22]
TISSUES = ["liver", "brain", "heart", "lung", "skin", "gut"]
LOGS = pd.DataFrame(RNG.normal(8, 2, (300, 1)) + RNG.normal(0, 0.7, (300, 6)), GENES, TISSUES).round(2)
SCALES = {"logs": LOGS, "counts": (2**LOGS).round(), "ratios": LOGS.sub(LOGS.mean(axis=1), axis=0).round(2)}
COUNTS = SCALES["counts"]
FOREIGN = {
    "tss": RNG.integers(10**4, 10**8, 300),
    "t": RNG.normal(0, 3, 300),
    "B": RNG.normal(-4, 2, 300),
    "gc": RNG.uniform(0.3, 0.7, 300),
    "seqnames": RNG.integers(1, 23, 300),
}


def read(source, **options):
    return read_expression(source, complete(ExpressionOptions, **options))


def with_sets(source, sets, **options):
    return read_with_sets(source, sets, complete(ExpressionOptions, **options))


@pytest.mark.parametrize("scale", ["logs", "counts"])
@pytest.mark.parametrize("names", [["tss"], ["t", "B"], ["gc"], list(FOREIGN)])
def test_columns_that_are_unlike_the_samples_are_left_out(scale, names, tmp_path):
    table = SCALES[scale].assign(**{name: FOREIGN[name] for name in names})
    for source in (table, write(tmp_path / "a.csv", table[names + TISSUES].to_csv())):
        with pytest.warns(GenesiftWarning, match=f"{names[0]}.*`all_columns`"):
            adata = read(source)
        assert adata.to_df().T.equals(SCALES[scale])
        assert outcomes(adata, "samples") == {"used": 6, "unlike the samples": len(names)}
    assert read(table, all_columns=True).n_obs == table.shape[1]


def test_a_ratio_that_is_infinite_for_some_genes_is_left_out():
    with pytest.warns(GenesiftWarning, match="unlike the samples: odds"):
        assert read(COUNTS.assign(odds=np.where(FOREIGN["t"] > 6, np.inf, FOREIGN["gc"]))).n_obs == 6


def test_among_log_ratios_only_another_scale_shows():
    assert read(SCALES["ratios"]).n_obs == 6
    table = SCALES["ratios"].assign(tss=FOREIGN["tss"], score=30 * SCALES["ratios"]["gut"])
    with pytest.warns(GenesiftWarning, match="tss, score"):
        assert list(read(table).obs_names) == TISSUES


def test_summaries_of_the_samples_are_no_samples():
    with pytest.warns(GenesiftWarning, match="mean_treated, RowSum"):
        assert read(LOGS.assign(mean_treated=LOGS.iloc[:, :3].mean(axis=1), RowSum=LOGS.sum(axis=1))).n_obs == 6
    assert read(LOGS.add_prefix("mean_")).n_obs == 6


def test_odd_samples_stay():
    assert read(COUNTS.assign(liver=COUNTS["liver"] * 300, gut=COUNTS["gut"] // 100)).n_obs == 6
    assert read(LOGS.assign(oocyte=RNG.permutation(LOGS["gut"]))).n_obs == 7
    for names in (
        [f"GSM{n}_{name}" for n, name in enumerate(TISSUES)],
        [f"rep{n}" for n in range(8, 14)],
        [f"TCGA-{letter}6-{letter}65{letter}" for letter in "ABCDEF"],
    ):
        assert read(LOGS.assign(gut=FOREIGN["t"]).set_axis(names, axis=1)).n_obs == 6


@pytest.mark.parametrize("scale", ["logs", "counts"])
def test_a_cell_of_another_type_stays_at_another_depth_or_if_it_mirrors_the_rest(scale):
    unrelated, mirrored = np.random.default_rng(1).permutation(LOGS["gut"]) + 2.5, 22 - LOGS["gut"]
    for cell in (unrelated, mirrored):
        logs = LOGS.assign(oocyte=cell)
        assert read(logs if scale == "logs" else (2**logs).round()).n_obs == 7


def test_a_genes_length_is_known_by_its_heading():
    lengths = dict.fromkeys(["len", "gene_size", "exonic_length"], COUNTS["gut"].to_numpy()[::-1])
    assert list(read(COUNTS.assign(full_length=COUNTS["gut"], **lengths)).obs_names) == [*TISSUES, "full_length"]


@pytest.mark.parametrize("least_count", [0, 10])
def test_a_genes_length_under_any_heading_is_no_sample_of_real_counts(shared_data, least_count):
    counts = pd.read_csv(shared_data / "expression/tcga_crc_rsem_counts.tsv.gz", sep="\t", index_col=0)
    counts = counts.iloc[:, -6:].set_axis(TISSUES, axis=1).loc[lambda rows: rows.mean(axis=1) >= least_count]
    lengths = np.random.default_rng(0).lognormal(7.7, 0.7, len(counts)).round()
    with pytest.warns(GenesiftWarning, match="unlike the samples: bp"):
        assert list(read(counts.assign(bp=lengths)).obs_names) == TISSUES


FORWARD = RNG.binomial(COUNTS["liver"].astype(int), 0.5)
STAR = pd.DataFrame({"a": COUNTS["liver"], "b": FORWARD, "c": COUNTS["liver"] - FORWARD + RNG.poisson(1, 300)})
ONE_SAMPLE = {
    "STAR": "N_unmapped\t9\t9\t9\n" + STAR.to_csv(sep="\t", header=False),
    "STAR with any header": STAR.assign(d=STAR["a"] / 7).to_csv(),
    "RSEM": COUNTS.iloc[:, :3].set_axis(["expected_count", "TPM", "FPKM"], axis=1).to_csv(),
    "two measures of each": COUNTS.add_suffix("_count").join(LOGS.add_suffix("_fpkm")).to_csv(),
    "long": COUNTS.rename_axis(index="gene", columns="tissue").stack().to_frame("x").assign(y=1, z=2).to_csv(),
}


@pytest.mark.parametrize("form", ONE_SAMPLE)
def test_measures_are_not_samples(form, tmp_path):
    with pytest.raises(InputError, match="one column for each"):
        read(write(tmp_path / "a.txt", ONE_SAMPLE[form]))


@pytest.mark.parametrize("form", ["MSTRG.{n}|{gene}", "{gene}|{n}", "ENSG{n:011}.3_{gene}", "{gene} ({n})"])
def test_an_id_joined_to_a_symbol(form):
    table = LOGS.set_axis([form.format(n=n, gene=gene) for n, gene in enumerate(GENES, 5000)])
    assert list(read(table).var_names) == list(read(table.T).var_names) == GENES
    assert list(with_sets(table, table.index[:9])[0].var_names) == list(table.index)


def test_the_known_genes_show_the_side():
    table = LOGS.set_axis([f"PRB{n}" for n in range(300)])
    for source in (table, table.T, anndata.AnnData(table)):
        assert list(with_sets(source, table.index[:9])[0].obs_names) == TISSUES


def test_the_known_genes_choose_the_column_of_names():
    ids, symbols = [f"ENSMUSG{n:011}" for n in range(300)], [gene.title() for gene in GENES]
    adata = anndata.AnnData(LOGS.T.to_numpy(), var=pd.DataFrame({"feature_name": symbols}, ids))
    for known, expected in ((symbols[:20], symbols), (ids[:20], ids), (KNOWN, symbols)):
        assert list(with_sets(adata, known)[0].var_names) == expected


@pytest.mark.parametrize("types", [("Gene Expression", "Antibody Capture"), ("GEX", "ADT")])
def test_an_antibody_does_not_replace_its_gene(types):
    var = pd.DataFrame({"symbol": ["CD4", "TP53", "CD4"], "kind": [types[0], *types]}, list("abc"))
    adata = read(anndata.AnnData(np.array([[1.0, 2, 900], [3, 4, 800]]), var=var))
    assert adata.to_df().to_dict("list") == {"CD4": [1, 3], "TP53": [2, 4]}
    assert outcomes(adata, "genes") == {"used": 2, "not gene expression": 1}


def test_positions_are_not_entrez_ids(tmp_path):
    for known in (range(19, 61), {"a": np.array([2.0, 9, 10])}, write(tmp_path / "a.txt", "19\n20\n21\n22\n")):
        with pytest.raises(InputError, match="positions among the 300 genes"):
            with_sets(LOGS, known)
    for known in (["2", "9", "10"], [2, 9, 7157]):
        assert list(with_sets(LOGS, known)[1]["genes"]) == list(map(str, known))
    assert with_sets(LOGS.set_axis(range(5, 305)), range(19, 61))[0].n_vars == 300


def test_geo_keeps_every_line_of_characteristics(tmp_path):
    rows = [
        ["!Sample_characteristics_ch1", "tissue: tumor", "tissue: normal"],
        ["!Sample_characteristics_ch1", "", "male"],
        ["!Sample_characteristics_ch1", "old", "young"],
        ["!Sample_characteristics_ch1", "drug: a", "drug: b"],
        ["!Sample_characteristics_ch1", "drug: c", ""],
        ["!Sample_characteristics_ch2", "tissue: pool", "tissue: pool"],
        *(["!series_matrix_table_begin"], ["ID_REF", "GSM1", "GSM2"], ["TP53", 1, 2], ["!series_matrix_table_end"]),
    ]
    assert read(write(tmp_path / "a.txt", rows)).obs.astype(object).fillna("").to_dict("list") == {
        "tissue": ["tumor", "normal"],
        "characteristics_ch1": ["", "male"],
        "characteristics_ch1 (2)": ["old", "young"],
        "drug": ["a", "b"],
        "drug (2)": ["c", ""],
        "tissue_ch2": ["pool", "pool"],
    }


@pytest.mark.parametrize("cells", [("0,5", "12.345"), ("0.5", "12,345"), ("0,5", "12\xa0345"), ("0.5", "12'345")])
def test_a_clinical_table_has_one_decimal_mark(cells, tmp_path):
    path = write(tmp_path / "a.csv", "sample;purity;cells\nliver;{};{}\nbone;1;1\n".format(*cells))
    adata = read(LOGS, clinical=path)
    assert adata.obs.dropna().to_dict("index") == {"liver": {"purity": 0.5, "cells": 12345}}
    assert outcomes(adata, "rows", "clinical") == {"used": 1, "not a sample of the data": 1}


def test_raw(tmp_path):
    adata = anndata.AnnData(LOGS.T)
    adata.raw = adata
    adata = adata[:, :5].copy()
    with anndata.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(tmp_path / "a.h5ad")
    for source in (adata, tmp_path / "a.h5ad"):
        assert (read(source).n_vars, read(source).uns["raw_genes"]) == (5, GENES)
        assert read(source, use_raw=True).to_df().equals(LOGS.T)
    with pytest.raises(InputError, match="Set only one"):
        read(adata, use_raw=True, layer="counts")


def test_a_samples_counts_are_not_entrez_ids(tmp_path):
    distinct = COUNTS.drop_duplicates("liver").astype(int)
    with pytest.raises(InputError, match="Add a column of names"):
        read(write(tmp_path / "a.csv", distinct.to_csv(index=False)))
    assert read(write(tmp_path / "a.csv", LOGS.set_axis(range(5, 305)).to_csv(index_label="Nummer"))).n_vars == 300

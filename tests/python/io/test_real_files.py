"""Files that other tools wrote, against counts made with the standard library and pandas."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from genesift import read_maf
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.expression.read import read_expression
from genesift.io.gene_sets import read_gene_sets
from genesift.io.networks.read import read_network
from genesift.io.options import ExpressionOptions, NetworkOptions
from genesift.io.samples import read_conditions
from reading_files import edges, entries, outcomes

CHANGING = {
    *["Frame_Shift_Del", "Frame_Shift_Ins", "In_Frame_Del", "In_Frame_Ins", "Missense_Mutation", "Nonsense_Mutation"],
    *["Nonstop_Mutation", "Splice_Site", "Translation_Start_Site"],
    *["missense_variant", "stop_gained", "splice_acceptor_variant", "frameshift_variant"],
    *["nonsynonymous SNV", "frameshift insertion", "frameshift deletion"],
}
# Old names that only their rows' places tell.
SETTLED = {"KIAA1529": "CCDC180", "NOTCH2NL": "NOTCH2NLA"}
MAF = ("Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification", "Start_Position", "Tumor_Seq_Allele2")
ICGC = ("icgc_sample_id", "gene_affected", "consequence_type", "chromosome_start", "mutated_to_allele")
ANNOVAR = ("Tumor_Sample_Barcode", "Gene.ensGene", "ExonicFunc.ensGene", "Start", "Alt")


def lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [line for line in file.read().splitlines() if line and not line.startswith("#")]


@pytest.mark.filterwarnings("ignore:45 of 269 mutations")
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("formats/APL_primary.maf.gz", MAF),
        ("formats/brca.maf.gz", MAF),
        ("formats/cbioportal_data_mutations_extended.maf", MAF),
        ("formats/gdc_masked.maf.gz", MAF),
        ("formats/tcga_laml.maf.gz", MAF),
        ("formats/vcf2maf_b38.maf", MAF),
        ("formats/simple_somatic_mutation.open.ESCA-CN.sample.tsv.gz", ICGC),
        ("formats/variants.hg19_multianno.txt", ANNOVAR),
        ("tcga/THYM.maf.gz", MAF),
    ],
)
def test_mutations(name, columns, shared_data):
    rows = [[row[column] for column in columns] for row in csv.DictReader(lines(shared_data / name), delimiter="\t")]
    rows = [[sample, SETTLED.get(gene, gene), *rest] for sample, gene, *rest in rows]
    changing = {(sample, gene, *site) for sample, gene, term, *site in rows if term.split(";")[0] in CHANGING}
    silent = {(sample, gene, *site) for sample, gene, term, *site in rows if term in ("Silent", "synonymous_variant")}
    adata = read_maf(shared_data / name)
    assert list(adata.obs_names) == sorted({row[0] for row in rows})
    assert entries(adata) == {mutation[:2]: 1 for mutation in changing}
    assert adata.layers["silent"].sum() == len(silent - changing)
    assert outcomes(adata, "rows")["used"] == len(adata.uns["mutations"]) == len(changing | silent)
    assert sum(outcomes(adata, "rows").values()) == len(rows)


@pytest.mark.filterwarnings("ignore:14 samples are not in")
def test_cbioportal_panels(shared_data):
    folder = shared_data / "formats"
    matrix = folder / "cbioportal_data_gene_panel_matrix.txt"
    adata = read_maf(folder / "cbioportal_data_mutations_extended.maf", panels=folder, sample_panels=matrix)
    expected = pd.read_csv(matrix, sep="\t", index_col=0)["mutations"].dropna().to_dict()
    assert adata.obs["panel"][adata.obs["panel"] != ""].to_dict() == expected
    for name, genes in adata.uns["panels"].groupby("panel")["gene"]:
        assert set(genes) == set(lines(folder / f"cbioportal_data_gene_panel_{name.lower()}.txt")[-1].split()[1:])


def test_clinical_annotation(shared_data):
    path = shared_data / "formats/tcga_laml_annot.tsv"
    obs = read_maf(shared_data / "formats/tcga_laml.maf.gz", samples=path, clinical=path).obs
    expected = pd.read_csv(path, sep="\t", index_col=0).sort_index()
    assert list(obs.index) == list(expected.index)
    assert obs["FAB_classification"].value_counts().to_dict() == expected["FAB_classification"].value_counts().to_dict()
    np.testing.assert_array_equal(obs["days_to_last_followup"], expected["days_to_last_followup"])


def test_gct_and_cls(shared_data):
    adata = read_expression(shared_data / "formats/leukemia.gct.gz", complete(ExpressionOptions))
    expected = pd.read_csv(shared_data / "formats/leukemia.gct.gz", sep="\t", skiprows=2, index_col=0).iloc[:, 1:]
    assert list(adata.var_names) == list(expected.index)
    np.testing.assert_allclose(adata.X, expected.T, rtol=1e-14)
    classes = read_conditions(shared_data / "formats/leukemia.cls", adata.obs_names)
    assert classes.to_dict() == {name: name[:3] for name in expected}


def test_a_table_with_missing_values(shared_data):
    path = shared_data / "yeast/spellman_expression.tsv.gz"
    np.testing.assert_array_equal(
        read_expression(path, complete(ExpressionOptions)).X, pd.read_csv(path, sep="\t", index_col=0).T
    )


def test_the_authors_files(shared_data):
    folder = shared_data / "mcgfinder-reference"
    expected = pd.read_csv(folder / "LAML.matrix.txt.gz", sep="\t", index_col=0).sort_index().sort_index(axis=1)
    np.testing.assert_array_equal(read_maf(folder / "LAML.matrix.txt.gz").X.toarray(), expected.T)
    genes = dict(map(str.split, lines(folder / "index_genes.txt")))
    pairs = {tuple(sorted([genes[a], genes[b]])): 1 for a, b, _ in map(str.split, lines(folder / "edge_list.txt"))}
    network = read_network(
        folder / "edge_list.txt", complete(NetworkOptions, network_index=folder / "index_genes.txt"), Account()
    )
    assert (list(network.genes), edges(network)) == (sorted(genes.values()), pairs)


def test_gmt(shared_data):
    path = shared_data / "genesets/hallmark_v7.0.gmt"
    assert read_gene_sets(path, Account()) == {name: genes for name, _, *genes in (n.split("\t") for n in lines(path))}

"""Small cohorts for the default preset's tests."""

import functools

import numpy as np
import pandas as pd

import genesift as gs
from genesift.genes.background import builtin_background

SAMPLE, GENE = "Tumor_Sample_Barcode", "Hugo_Symbol"


@functools.cache
def _passengers(n_samples, burden):
    rows = gs.evaluate.simulate_cohort(n_samples, burden=burden, n_drivers=0, subgroups=()).mutations
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


def passengers(n_samples=150, burden=50):
    return _passengers(n_samples, burden).copy()


def planted(gene, samples, residues=None, kind="Missense_Mutation"):
    """One mutation for each sample, spread over the protein unless `residues` are given."""
    if residues is None:
        background = builtin_background()
        residues = np.linspace(1, background.residues[background.genes == gene][0], len(samples)).astype(int)
    residues = np.broadcast_to(residues, len(samples))
    return pd.DataFrame(
        {
            GENE: gene,
            SAMPLE: list(samples),
            "Variant_Classification": kind,
            "Chromosome": "1",
            "Start_Position": 900_000_000 + 3 * residues,
            "Reference_Allele": "A",
            "Tumor_Seq_Allele2": "-" if "Del" in kind else "G",
            "HGVSp_Short": [f"p.K{residue}E" for residue in residues],
        }
    )


def names(count, start=1):
    return [f"S{number:03}" for number in range(start, start + count)]


def run(*tables, **options):
    return gs.mcgfinder(pd.concat(tables, ignore_index=True), **options)


def called(result):
    return set(result.drivers["gene"])


def row(result, gene):
    return result.genes.set_index("gene").loc[gene]


def as_matrix(rows):
    """Genes × samples: the number of protein-changing mutations."""
    return rows[rows["Variant_Classification"] != "Silent"].value_counts([GENE, SAMPLE]).unstack(fill_value=0)

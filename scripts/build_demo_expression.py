"""Derive the demo expression data from Debian's r-bioc-hsmmsinglecell: its most variable protein-coding genes."""

import io

import numpy as np
import pandas as pd

from build_gene_names import OUT, run_r
from genesift.genes.demo_expression import STEPS_PER_LOG2
from genesift.genes.names import current_symbols

N_GENES = 4000
LEAST_CELLS = 20
FPKM = """
data("HSMM_expr_matrix", "HSMM_gene_annotation", package = "HSMMSingleCell")
coding <- HSMM_gene_annotation$biotype == "protein_coding"
write.csv(data.frame(gene = HSMM_gene_annotation$gene_short_name, HSMM_expr_matrix)[coding, ], row.names = FALSE)
"""
CELLS = 'data("HSMM_sample_sheet", package = "HSMMSingleCell"); write.csv(HSMM_sample_sheet)'


def main() -> None:
    fpkm = pd.read_csv(io.StringIO(run_r(FPKM)), index_col=0, keep_default_na=False)
    hours = pd.read_csv(io.StringIO(run_r(CELLS)), index_col=0).loc[fpkm.columns, "Hours"]
    fpkm = fpkm.groupby(current_symbols(fpkm.index)).sum()
    logs = np.log2(fpkm[(fpkm > 1).sum(axis=1) >= LEAST_CELLS] + 1)
    logs = logs.loc[logs.var(axis=1).nlargest(N_GENES).index].sort_index()
    np.savez_compressed(
        OUT / "myoblasts.npz",
        steps=np.rint(logs.to_numpy() * STEPS_PER_LOG2).astype(np.uint8),
        genes=logs.index.to_numpy(dtype=str),
        cells=logs.columns.to_numpy(dtype=str),
        hours=hours.to_numpy(),
    )


if __name__ == "__main__":
    main()

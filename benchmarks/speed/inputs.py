"""The benchmark's inputs: real files found in ../shared/data, and large ones made once."""

import gzip
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

import genesift as gs

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared/data"
REFERENCE = DATA / "mcgfinder-reference"
BRCA = DATA / "tcga/BRCA.maf.gz"
GDC = DATA / "formats/gdc_masked.maf.gz"
COLORECTAL = DATA / "expression/tcga_crc_rsem_counts.tsv.gz"
REACTOME = DATA / "genesets/reactome_human_2024.gmt"
N_GENES, N_SETS, SET_SIZE, DENSITY = 20_000, 50, 100, 0.05


@dataclass(frozen=True)
class Inputs:
    work: Path

    def _made(self, name: str, make: Callable[[Path], object]) -> Path:
        path, partial = self.work / name, self.work / f"partial-{name}"
        if not path.exists():
            make(partial)
            partial.rename(path)
        return path

    def paper_matrix(self) -> Path:
        packed = (REFERENCE / "BRCA.matrix.txt.gz").read_bytes()
        return self._made("matrix.txt", lambda path: path.write_bytes(gzip.decompress(packed)))

    def cohort(self, n_samples: int) -> Path:
        """Simulated, with 300 mutations a tumour."""
        return self._made(f"{n_samples}.maf", lambda path: _cohort(n_samples).to_csv(path, sep="\t", index=False))

    def wide_maf(self) -> Path:
        """A million rows and a hundred columns, the added ones of the widths that annotators write."""

        def make(path: Path) -> None:
            rows, rng = _cohort(3400).head(1_000_000), np.random.default_rng(0)
            fillers = [
                ["", "."],
                ["0.0213", "0.5", "1"],
                ["ENST00000269305", "protein_coding"],
                ["", "MODERATE", "YES"],
            ]
            added = {
                f"annotation_{i}": pd.Categorical.from_codes(rng.integers(len(labels), size=len(rows)), labels)
                for i, labels in enumerate((fillers * 25)[rows.shape[1] :])
            }
            rows.join(pd.DataFrame(added, rows.index)).to_csv(path, sep="\t", index=False)

        return self._made("wide.maf", make)

    def gdc_maf(self) -> Path:
        """A million simulated rows, each amid the other cells of a real row of the GDC's, which are longer."""

        def make(path: Path) -> None:
            rows = pl.DataFrame(_cohort(3400).head(1_000_000).to_dict("list"))
            real = pl.read_csv(GDC, separator="\t", comment_prefix="#", quote_char=None, infer_schema=False)
            real = real.sample(len(rows), with_replacement=True, seed=0).with_columns(rows.get_columns())
            real = real.with_columns(case_id="Tumor_Sample_Barcode", Tumor_Seq_Allele1="Reference_Allele")
            real.write_csv(path, separator="\t", quote_style="never")

        return self._made("gdc.maf", make)

    def wide_maf_gz(self) -> Path:
        def make(path: Path) -> None:
            with self.wide_maf().open("rb") as plain, gzip.open(path, "wb", compresslevel=6) as packed:
                shutil.copyfileobj(plain, packed)

        return self._made("wide.maf.gz", make)

    def cells(self, n_cells: int) -> Path:
        return self._made(f"{n_cells}.h5ad", lambda path: _cells(n_cells).write_h5ad(path))

    def cell_sets(self) -> Path:
        """Half of each planted programme."""
        sets = [[f"set{i}", "", *(f"g{i * SET_SIZE + j}" for j in range(SET_SIZE // 2))] for i in range(N_SETS)]
        return self._made("cells.gmt", lambda path: path.write_text("".join("\t".join(each) + "\n" for each in sets)))

    def reactome_sample(self, n_sets: int) -> Path:
        lines = [line for line in REACTOME.read_text().splitlines(keepends=True) if line.count("\t") > 10]
        chosen = np.random.default_rng(0).permutation(len(lines))[:n_sets]
        return self._made(f"{n_sets}.gmt", lambda path: path.write_text("".join(lines[i] for i in chosen)))

    def r_library(self) -> Path:
        """The checkout's R package, installed afresh."""
        library = self.work / "library"
        library.mkdir(exist_ok=True)
        subprocess.run(["R", "CMD", "INSTALL", f"--library={library}", ROOT], check=True, capture_output=True)
        return library


def _cohort(n_samples: int) -> pd.DataFrame:
    return gs.evaluate.simulate_cohort(n_samples, burden=300, rng=n_samples).mutations


def _cells(n_cells: int) -> anndata.AnnData:
    """Poisson counts, about 5% of them non-zero, with a programme planted in each of 50 groups of genes."""
    rng, blocks = np.random.default_rng(0), []
    level = rng.lognormal(0, 1, N_GENES)
    level *= DENSITY / level.mean()
    for _ in range(n_cells // 1000):
        rates = np.outer(rng.lognormal(0, 0.3, 1000), level)
        rates[:, : N_SETS * SET_SIZE] *= np.repeat(rng.gamma(1, 1, (1000, N_SETS)), SET_SIZE, axis=1)
        blocks.append(sparse.csr_matrix(rng.poisson(rates).astype(np.float32)))
    cells = anndata.AnnData(sparse.vstack(blocks, format="csr"))
    cells.obs_names, cells.var_names = [f"c{i}" for i in range(n_cells)], [f"g{i}" for i in range(N_GENES)]
    return cells

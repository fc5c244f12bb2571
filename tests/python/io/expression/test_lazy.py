"""Values that stay on disk, in a process that has not imported Dask's scheduler."""

import anndata
import numpy as np
import pandas as pd

from reading_files import write


def test_lazy_gives_the_loaded_result_through_the_command(command, tmp_path):
    rng, genes = np.random.default_rng(0), [f"g{n}" for n in range(200)]
    values = rng.normal(8, 1, (40, 200)) + np.outer(rng.normal(size=40), np.arange(200) < 20)
    with anndata.settings.override(allow_write_nullable_strings=True):
        anndata.AnnData(values, var=pd.DataFrame(index=genes)).write_h5ad(tmp_path / "a.h5ad")
    known = write(tmp_path / "known.txt", "\n".join(genes[:12]))
    for flag in ("--lazy", "--no-lazy"):
        done = command("coca", tmp_path / "a.h5ad", "--genes", known, flag, "--no-report", "-o", tmp_path / flag[2:])
        assert done.returncode == 0, done.stderr
    lazy, loaded = (pd.read_csv(tmp_path / name / "genes.tsv", sep="\t") for name in ("lazy", "no-lazy"))
    pd.testing.assert_frame_equal(lazy, loaded, atol=1e-4)

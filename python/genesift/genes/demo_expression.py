"""A small real expression data set: human myoblasts as they differentiate into muscle (Trapnell et al. 2014)."""

from importlib import resources

import numpy as np
import pandas as pd
from anndata import AnnData

from .go import go_sets

STEPS_PER_LOG2 = 8
PROCESSES = ("striated muscle contraction", "sister chromatid segregation", "extracellular matrix organization")


def myoblasts() -> AnnData:
    """271 cells × the 4,000 most variable genes, as log2(FPKM + 1). `obs["hours"]` is the time in low serum."""
    with resources.files(__package__).joinpath("data/myoblasts.npz").open("rb") as file, np.load(file) as data:
        return AnnData(
            data["steps"].T.astype(np.float32, order="C") / STEPS_PER_LOG2,
            obs=pd.DataFrame({"hours": data["hours"]}, index=data["cells"].tolist()),
            var=pd.DataFrame(index=data["genes"].tolist()),
        )


def myoblast_sets() -> dict[str, list[str]]:
    """Three GO processes that change in these cells, the muscle set first."""
    return go_sets(PROCESSES)

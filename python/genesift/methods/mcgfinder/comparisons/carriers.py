"""A result's patients as arrays: who has each gene, and who was sequenced for it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.methods.mcgfinder.kernels.comparison import Traits
from genesift.results import McgfinderResult


@dataclass(frozen=True)
class Patients:
    """`carrier` and `gene` have an entry for each mutated gene of a patient. Genes are rows of the result's `genes`.

    `covers` is territories × genes, and `territory` each patient's row of it.
    """

    names: pd.Index
    carrier: np.ndarray
    gene: np.ndarray
    territory: np.ndarray
    covers: np.ndarray

    @classmethod
    def of(cls, result: McgfinderResult) -> "Patients":
        first = result.samples.drop_duplicates("counted_with")
        names, genes = pd.Index(first["counted_with"]), pd.Index(result.genes["gene"])
        territory, listed = first["territory"].to_numpy(int), result.territories["territory"].to_numpy(int)
        covers = np.zeros((max(territory.max(), listed.max(initial=0)) + 1, len(genes)), bool)
        covers[0] = covers[listed, _positions(result.territories["gene"], genes)] = True
        carriers = result.carriers
        return cls(names, _positions(carriers["sample"], names), _positions(carriers["gene"], genes), territory, covers)

    def burden(self, counted: np.ndarray | None = None) -> np.ndarray:
        """Each patient's mutated genes, among those that `counted` marks."""
        return np.bincount(self.carrier[slice(None) if counted is None else counted[self.gene]], None, len(self.names))

    def traits(self, genes: np.ndarray) -> Traits:
        """A gene at -1 was sequenced in nobody."""
        column = np.full(self.covers.shape[1] + 1, -1)
        column[genes] = np.arange(len(genes))
        mutated, own = np.zeros((len(self.names), len(genes)), bool), column[self.gene] >= 0
        mutated[self.carrier[own], column[self.gene[own]]] = True
        sequenced = (self.covers[:, genes] & (genes >= 0))[self.territory]
        return Traits(mutated & sequenced, ~mutated & sequenced)


def _positions(column: pd.Series, names: pd.Index) -> np.ndarray:
    coded = column.astype("category").cat
    return names.get_indexer(coded.categories)[coded.codes.to_numpy()]

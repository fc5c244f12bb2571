"""Reading without analysing."""

from typing import Unpack

from anndata import AnnData

from genesift.core.data import Mutations
from genesift.door import door
from genesift.io.mutations.read import read_mutations
from genesift.io.options import MutationOptions


@door
def read_maf(source: Mutations, **options: Unpack[MutationOptions]) -> AnnData:
    """Read somatic mutations.

    Parameters
    ----------
    source
        A MAF, ICGC, ANNOVAR or VEP table, several of them, or their folder; a cBioPortal study; or a matrix of genes
        and samples, either way round. Tables may be files or DataFrames.
    {options}

    Returns
    -------
    An AnnData of samples × genes, both sorted by name.

    X
        Sparse: 1 where the sample has a protein-changing mutation in the gene, or a matrix's own values.
    layers["silent"], uns["mutations"]
        Counts of silent mutations, and one row for each distinct mutation. A matrix has neither.
    obs, uns["panels"]
        Clinical annotation, and each sample's panel with its genes where panels are declared.
    uns["account"]
        What was read, and what was left out, by reason.
    """
    return read_mutations(source, options)

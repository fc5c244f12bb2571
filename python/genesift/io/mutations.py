"""Mutations, from any source, as a sparse AnnData of samples × genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from ..account import Account
from ..options.base import takes
from ..options.reading import MutationOptions

PROTEIN_CHANGING = [
    "Frame_Shift_Del",
    "Frame_Shift_Ins",
    "In_Frame_Del",
    "In_Frame_Ins",
    "Missense_Mutation",
    "Nonsense_Mutation",
    "Nonstop_Mutation",
    "Splice_Site",
    "Translation_Start_Site",
]


@takes(MutationOptions)
def read_maf(source: Any, **options: Any) -> AnnData:
    """Read mutations.

    {options}
    """
    return read_mutations(source, MutationOptions.parse(options))


def read_mutations(source: Any, options: MutationOptions, sample_columns: Sequence[str] = ()) -> AnnData:
    if isinstance(source, AnnData):
        return source
    if isinstance(source, pd.DataFrame):
        table = pl.from_pandas(source if "Hugo_Symbol" in source else source.reset_index())
    else:
        paths = source if isinstance(source, list | tuple) else [source]
        table = pl.concat(pl.read_csv(path, separator="\t", infer_schema=False, comment_prefix="#") for path in paths)
    account = Account()
    account.read("mutations", "rows", table.height)
    if "Hugo_Symbol" not in table.columns:
        table = table.sort(table.columns[0])
        samples = sorted(table.columns[1:])
        values = sparse.csr_matrix(table.select(pl.col(samples).cast(pl.Float64)).to_numpy().T)
        obs, var = pd.DataFrame(index=samples), pd.DataFrame(index=table[:, 0].to_list())
        return AnnData(values, obs=obs, var=var, uns={"account": account.table()})
    samples = sorted(table["Tumor_Sample_Barcode"].unique())
    change = pl.col("HGVSp_Short") if "HGVSp_Short" in table.columns else pl.lit("")
    rows = table.select(
        sample="Tumor_Sample_Barcode",
        gene="Hugo_Symbol",
        variant_class="Variant_Classification",
        residue=change.str.extract(r"(\d+)").cast(pl.Int32).fill_null(0),
        ref_aa=change.str.extract(r"p\.([A-Z*])\d").fill_null(""),
        alt_aa=change.str.extract(r"p\.[A-Z*]\d+([A-Z*])$").fill_null(""),
        chromosome="Chromosome",
        ref="Reference_Allele",
        alt="Tumor_Seq_Allele2",
        position=pl.col("Start_Position").cast(pl.Int64),
    ).filter(pl.col("variant_class").is_in([*PROTEIN_CHANGING, "Silent"]), pl.col("gene") != "Unknown")
    found = rows.unique().sort(rows.columns).to_pandas()
    account.leave_out("mutations", "rows", "not coding, or repeated", table.height - len(found))
    found = found.astype({name: "category" for name in found if name not in ("residue", "position")})
    genes = list(found["gene"].cat.categories)
    row, column = pd.Index(samples).get_indexer(found["sample"]), found["gene"].cat.codes.to_numpy()
    silent = (found["variant_class"] == "Silent").to_numpy()
    coding, quiet = (
        sparse.csr_matrix((np.ones(keep.sum()), (row[keep], column[keep])), shape=(len(samples), len(genes)))
        for keep in (~silent, silent)
    )
    return AnnData(
        coding.sign(),
        obs=pd.DataFrame(index=samples),
        var=pd.DataFrame(index=genes),
        layers={"silent": quiet},
        uns={"account": account.table(), "mutations": found},
    )

"""The residue and amino acids in the ways that annotators write a change of protein."""

import numpy as np
import polars as pl

from genesift.io.tables.text import clean

from .category_codes import Coded

_AMINO_ACIDS = dict(
    zip(
        "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Sec Ter %3D".split(),  # noqa: SIM905
        "ARNDCQEGHILKMFPSTWYVU*=",
        strict=True,
    )
)


def protein_changes(cells: pl.Series) -> dict[str, Coded | np.ndarray]:
    """residue, ref_aa and alt_aa of p.V600E, V600E, p.Val600Glu, or a list of transcripts.

    Only a change of one amino acid has an alt_aa.
    """
    change = Coded.of(cells)
    residue, *amino_acids = _parts(clean(change.names))
    return {"residue": change.each(residue)} | {each.name: Coded.of(each).take(change.codes) for each in amino_acids}


def _parts(changes: pl.Series) -> pl.DataFrame:
    change = pl.col("change")
    # Nearly all are of the first form, which is several times faster to take apart without captures.
    table = changes.to_frame("change").with_row_index()
    is_plain = changes.str.contains(r"^p\.[A-Z]\d+[A-Z*=]$").fill_null(False)
    plain = table.filter(is_plain).select(
        "index",
        residue=change.str.slice(3).str.head(-1),
        ref_aa=change.str.slice(2, 1),
        alt_aa=change.str.tail(1),
    )
    short = pl.coalesce(change.str.extract(r"(?:^|:)p\.\(?([^,;|)]*)"), change.str.extract(r"^([^:.]*)$"))
    parts = short.str.replace_many(_AMINO_ACIDS).str.extract_groups(
        r"^(?<ref_aa>[A-Z*])?[A-Z*-]*(?<residue>\d+)(?:(?<alt_aa>[A-Z*=])$)?"
    )
    rest = table.filter(~is_plain)
    rest = rest.with_columns(change=longest_transcript(rest["change"]))
    alt = pl.col("alt_aa")
    return plain.merge_sorted(rest.select("index", parts.struct.unnest()).select(plain.columns), "index").select(
        pl.col("residue").cast(pl.Int32, strict=False).fill_null(0),
        pl.col("ref_aa").replace("X", None),
        alt_aa=pl.when(alt == "=").then("ref_aa").otherwise(alt.replace("X", "*")),
    )


def longest_transcript(changes: pl.Series) -> pl.Series:
    """Of each list such as BRAF:NM_1:exon2:c.T83A:p.V28E,BRAF:..., the entry with the highest residue.

    ANNOVAR lists them in any order. Of several genes the first by name counts, but a readthrough (A-B) comes last.
    """
    if not len(lists := changes.str.contains("[,;|]").arg_true()):
        return changes
    entry = pl.col("entry")
    entries = pl.DataFrame({"row": lists, "entry": changes.gather(lists).str.extract_all("[^,;| ]+")}).explode("entry")
    residue = entry.str.extract(r"(?:^|p\.)\(?[A-Za-z*]*(\d+)[^:]*$").cast(pl.Int32, strict=False)
    gene = entry.str.extract(r"^([^:]+):[^:]+:exon")
    order = [residue.is_null(), gene.str.contains("-"), gene, -residue, entry]
    best = entries.sort("row", *order).unique("row", keep="first", maintain_order=True)
    return changes.clone().scatter(best["row"], best["entry"])

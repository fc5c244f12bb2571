"""Where along their proteins the genes are changed: each gene's hotspot and role, and the tables of residues."""

import numpy as np
import pandas as pd

from genesift.genes.background import MISSENSE, SILENT
from genesift.methods.mcgfinder.kernels.events import Events, paired
from genesift.methods.mcgfinder.tables import MOST

from .effects import carriers, roles
from .knowledge import Knowledge

# What stands for a change whose new amino acid is not one letter, by effect and then by whether it is an indel.
_ENDINGS = np.array([["", ""], ["?", " indel"], [" splice", " splice"], ["fs", "fs"]], object)


def with_places(
    genes: pd.DataFrame, is_called: pd.Series, events: Events, lengths: np.ndarray, knowledge: Knowledge
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """Add hotspot, n_hotspot and role to `genes`, which are indexed by number, and make the tables of residues."""
    events = events[(events.effect != SILENT) & (events.residue > 0)]
    place = pd.factorize(paired(events.gene, events.residue))[0]
    is_first = ~pd.Index(paired(events.carrier, place)).duplicated()
    events, is_shared = events[is_first], np.bincount(place, is_first)[place[is_first]] > 1
    in_called = np.isin(events.gene, genes.index[is_called])
    elsewhere = np.zeros(len(events), int)
    elsewhere[in_called] = np.pad(knowledge.spot_carriers, (0, 1))[knowledge.spot_of(events[in_called])].round()

    hotspots = _by_residue(events[is_shared]).sort_values("n_carriers", ascending=False, kind="stable")
    fullest = hotspots.drop_duplicates("gene").set_index("gene").reindex(genes.index)
    at_hotspots = carriers(events[in_called & (is_shared | (elsewhere > 0))], (MISSENSE,), len(lengths))
    genes = genes.assign(
        hotspot=fullest["label"].fillna(""),
        n_hotspot=fullest["n_carriers"].fillna(0).astype(int) if len(events) else np.nan,
        role=np.where(is_called, roles(genes, at_hotspots[genes.index]), ""),
    )
    hotspots = hotspots.assign(share=hotspots["n_carriers"] / hotspots["gene"].map(genes["n_carriers"]))
    hotspots = hotspots.merge(_changes(events[in_called & is_shared], elsewhere[in_called & is_shared]))

    contenders = genes[["pvalue", "n_mutated", "gene"]].nsmallest(MOST, "pvalue", keep="all")
    leading = contenders.sort_values(list(contenders), ascending=[True, False, True]).index[:MOST]
    events = events[np.isin(events.gene, leading)]
    residues = _by_residue(events, kind=np.where(events.effect == MISSENSE, "missense", "truncating"))
    tables = {
        "hotspots": hotspots.rename(columns={"label": "hotspot"}),
        "residues": residues.assign(length=lengths[residues["gene"]].astype(int)),
    }
    return genes, {name: rows.assign(gene=rows["gene"].map(genes["gene"])) for name, rows in tables.items()}


def _by_residue(events: Events, **keys: np.ndarray) -> pd.DataFrame:
    """gene, label (such as R273), residue, the further `keys` and n_carriers."""
    rows = pd.DataFrame({"gene": events.gene, "residue": events.residue, **keys, "letter": events.amino_acid})
    table = rows.groupby(["gene", "residue", *keys], as_index=False)["letter"].agg(letter="max", n_carriers="size")
    table.insert(1, "label", _labels(table.pop("letter").to_numpy(), table["residue"].to_numpy()))
    return table


def _changes(events: Events, elsewhere: np.ndarray) -> pd.DataFrame:
    """gene, residue, its changes as text, and the most carriers that the catalogue has for any of them."""
    is_letter = (events.new_amino_acid > 0) & ~events.is_indel
    endings = np.where(is_letter, _letters(events.new_amino_acid), _ENDINGS[events.effect, events.is_indel.astype(int)])
    change = _labels(events.amino_acid, events.residue) + endings
    rows = pd.DataFrame({"gene": events.gene, "residue": events.residue, "change": change, "elsewhere": elsewhere})
    rows = rows.groupby(["gene", "residue", "change"], as_index=False)["elsewhere"].agg(elsewhere="max", n="size")
    rows = rows.assign(text=rows["change"] + " (" + rows["n"].astype(str) + ")")
    by_residue = rows.sort_values("n", ascending=False, kind="stable").groupby(["gene", "residue"], as_index=False)
    return by_residue.agg(changes=("text", ", ".join), n_catalogue=("elsewhere", "max"))


def _labels(amino_acid: np.ndarray, residue: np.ndarray) -> np.ndarray:
    return _letters(amino_acid) + residue.astype(str).astype(object)


def _letters(codes: np.ndarray) -> np.ndarray:
    return np.where(codes > 0, codes, ord("X")).astype(np.uint8).view("S1").astype(str).astype(object)

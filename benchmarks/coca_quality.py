"""COCA's quality figures: python benchmarks/coca_quality.py [PART...]. It needs ../shared, and `genesift` on PATH."""

import importlib
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import stats

import genesift as gs

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "shared/scorecards"))
members, changes = map(importlib.import_module, ("members", "changes"))
DATA = members.DATA
COLORECTAL, MYOBLAST = DATA / "expression/tcga_crc_rsem_counts.tsv.gz", DATA / "expression/hsmm_myoblast_fpkm.tsv.gz"
TUNED_ON = ("colorectal", "myoblast")

Sets = dict[str, list[str]]


@cache
def data_sets() -> dict[str, tuple[pd.DataFrame, list[list[str]]]]:
    """Logs, each with its gene sets."""
    kegg, hallmark, everything = (
        members.read_gmt(DATA / f"genesets/{name}.gmt")
        for name in ("kegg_mouse_2024", "hallmark_v7.0", "reactome_human_2024")
    )
    reactome = [genes for genes in everything if 60 < len(genes) < 300]
    arrays = members.read_tsv(DATA / "formats/leukemia.gct.gz", skiprows=2, index_col=0).iloc[:, 1:]
    logs = np.log2(arrays[~arrays.index.duplicated()].clip(lower=0) + 1)
    cells = anndata.read_h5ad(DATA / "expression/10x_pbmc68k_reduced.h5ad").raw.to_adata().to_df().T
    return {
        "colorectal": (changes.log_cpm(COLORECTAL), hallmark + reactome[::8]),
        "myoblast": (changes.log_cpm(MYOBLAST), hallmark + reactome[::8]),
        "mouse embryo": (changes.log_cpm(DATA / "expression/deng_mouse_embryo.tsv.gz"), kegg[::2]),
        "leukemia": (logs[logs.std(axis=1) > 0], hallmark + reactome[3::8]),
        "PBMC": (cells, hallmark + everything),
    }


def halved() -> Iterator[tuple[str, pd.DataFrame, Sets, Sets]]:
    """Each data set with the known and the hidden halves of its sets of 30 genes or more."""
    for name, (values, sets) in data_sets().items():
        rng = np.random.default_rng(1)
        found = [list(rng.permutation(genes)) for each in sets if len(genes := values.index.intersection(each)) >= 30]
        yield name, values, *({str(i): genes[half::2] for i, genes in enumerate(found)} for half in (0, 1))


def recovery() -> pd.DataFrame:
    def of(preset: str) -> pd.DataFrame:
        options = ["--preset", preset]
        tables = {name: members.recovery(values, sets, options) for name, (values, sets) in data_sets().items()}
        return pd.concat({"yeast": members.yeast(options)} | tables, axis=1).rename(index={"genesift": preset})

    return pd.concat([of("default"), of("paper").loc[["paper"]]])


def first_new(result: gs.CocaResult) -> pd.DataFrame:
    """The first 50 new genes of each set that has candidates."""
    genes = result.genes[result.genes["gene_set"].isin(result.candidates["gene_set"])]
    return genes[~genes["known"]].groupby("gene_set", observed=True).head(50)[["gene_set", "gene"]].astype(str)


def share_kept(before: gs.CocaResult, after: pd.DataFrame) -> float:
    new = after[~after["known"]].groupby("gene_set", observed=True).head(50)[["gene_set", "gene"]].astype(str)
    return len(first_new(before).merge(new)) / len(first_new(before))


def candidates() -> pd.DataFrame:
    """The enrichment claimed and found among candidates. Renaming the genes changes every draw that the ranking has."""
    rows = {}
    for name, values, known, hidden in halved():
        result = gs.coca(values, known, top="all")
        new = result.genes[~result.genes["known"]]
        is_hidden = pd.Series([gene in hidden[key] for key, gene in zip(new["gene_set"], new["gene"], strict=True)])
        times_chance = is_hidden / is_hidden.groupby(new["gene_set"].to_numpy()).transform("mean")
        renamed = gs.coca(values.rename(index="{}_".format), {key: [f"{g}_" for g in known[key]] for key in known})
        rows[name] = {
            "sets with candidates": (result.sets["n_candidates"] > 0).mean(),
            "claimed": result.candidates["enrichment"].mean(),
            "found": times_chance[new["candidate"].to_numpy()].mean(),
            "first 50 kept, renamed": share_kept(result, renamed.genes.assign(gene=renamed.genes["gene"].str[:-1])),
        }
    return pd.DataFrame(rows).T


def small_sets() -> pd.DataFrame:
    """The same from five to eight known genes, drawn six times from each set of 30 genes or more."""
    rows = {}
    for name, values, first, second in halved():
        rng, whole = np.random.default_rng(2), [[*first[key], *second[key]] for key in first] * 6
        drawn = {str(i): np.split(rng.permutation(genes), [rng.integers(5, 9)]) for i, genes in enumerate(whole)}
        found = gs.coca(values, {key: list(known) for key, (known, _) in drawn.items()}).candidates
        times_chance = [
            (gene in hidden) * (len(values) - len(known)) / len(hidden)
            for gene, (known, hidden) in zip(found["gene"], map(drawn.get, found["gene_set"]), strict=True)
        ]
        rows[name] = {
            "sets": len(drawn),
            "with candidates": found["gene_set"].nunique(),
            "claimed": found["enrichment"].mean(),
            "found": np.mean(times_chance),
        }
    return pd.DataFrame(rows).T


def with_batch(values: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A second batch moves half of the genes, by a normal amount of 1.5 times the gene's spread."""
    rng = np.random.default_rng(0)
    batch = rng.permutation(values.shape[1]) % 2
    shifts = rng.normal(0, 1.5, len(values)) * values.std(axis=1) * (rng.random(len(values)) < 0.5)
    return values + np.outer(shifts, batch), pd.DataFrame({"batch": batch}, values.columns)


def batches() -> pd.DataFrame:
    rows = {}
    for name, values, known, _ in halved():
        if name in TUNED_ON:
            clean, (shifted, clinical) = gs.coca(values, known), with_batch(values)
            rows[name] = {
                f"first 50 kept, covariates={covariates}": share_kept(
                    clean, gs.coca(shifted, known, clinical=clinical, covariates=covariates).genes
                )
                for covariates in (None, "batch")
            }
    return pd.DataFrame(rows).T


def random_sets() -> pd.DataFrame:
    """2,000 sets of 5 to 100 genes."""
    rows = {}
    for name in TUNED_ON:
        values, rng = data_sets()[name][0], np.random.default_rng(0)
        highest = values.mean(axis=1).nlargest(len(values) // 5).index
        cases = {"all": (values, values.index), "highest fifth": (values, highest)}
        for case, (data, genes) in (cases | {"batch": (with_batch(values)[0], values.index)}).items():
            sets = {str(i): list(rng.choice(genes, rng.choice([5, 10, 30, 100]), replace=False)) for i in range(2000)}
            found = gs.coca(data, sets, top=1).ranked_sets
            rows[name, case] = {
                "p < 0.05": (found["pvalue"] < 0.05).mean(),
                "p < 0.01": (found["pvalue"] < 0.01).mean(),
                "KS p": stats.kstest(found["pvalue"], "uniform").pvalue,
                "q < 0.05": found["significant"].sum(),
                "with candidates": (found["n_candidates"] > 0).sum(),
                "AUC": found["auc"].mean(),
            }
    return pd.DataFrame(rows).T


def shuffled_labels() -> pd.DataFrame:
    """Ten sets under 40 shuffles, into halves and into a fifth and the rest."""
    rows = {}
    for name, values, known, _ in halved():
        rng, count, sets = np.random.default_rng(0), values.shape[1], dict(list(known.items())[:30:3])
        labels = [rng.permutation(count) < share * count for share in [0.5, 0.2] * 20]
        found = [gs.coca(values, sets, conditions=each, top="all") for each in labels]
        tested, genes = pd.concat(each.ranked_sets for each in found), pd.concat(each.genes for each in found)
        rows[name] = {
            "activity p < 0.05": (tested["p_activity"] < 0.05).mean(),
            "genes at p < 0.05": (genes["p_change"] < 0.05).mean(),
            "sets with a gene": (tested["n_changed"] > 0).mean(),
            "runs with a candidate": np.mean([not each.candidates.empty for each in found]),
        }
    return pd.DataFrame(rows).T


PARTS = {part.__name__: part for part in (recovery, candidates, small_sets, batches, random_sets, shuffled_labels)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(part, PARTS[part]().round(3).to_string(), sep="\n", end="\n\n", flush=True)

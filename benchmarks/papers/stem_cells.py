"""The COCA paper's stem-cell study of four signalling pathways, on GSE2972 or on a stand-in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.expression.read import read_expression
from genesift.io.gene_sets import read_gene_sets
from genesift.io.options import ExpressionOptions
from genesift.io.samples import read_conditions

from .members import held_out_auc

# Each pathway's name in KEGG, and the paper's GSEA FDR for it in the ranking that it guided.
PATHWAYS = {
    "Notch": ("Notch signaling pathway", 0.013),
    "JAK/STAT": ("JAK-STAT signaling pathway", 0.077),
    "TGFβ": ("TGF-beta signaling pathway", 9.71e-5),
    "WNT": ("Wnt signaling pathway", 0.042),
}
EMBRYO_STAGES = ["early2cell", "mid2cell", "late2cell", "earlyblast", "midblast"]
TOP = 500
POOL = 5000


class Study(NamedTuple):
    label: str
    expression: pd.DataFrame
    times: pd.Series


def stand_in(data: Path) -> Study:
    """Single cells of mouse embryos (Deng et al. 2014) as log₂ CPM, with the order of their stages as time."""
    counts = pd.read_csv(data / "expression/deng_mouse_embryo.tsv.gz", sep="\t", index_col=0, keep_default_na=False)
    logged = np.log2(counts / counts.sum() * 1e6 + 1)
    stages = pd.Series([EMBRYO_STAGES.index(cell.split("_")[1]) for cell in counts], counts.columns)
    return Study("stand-in", logged[(logged.mean(axis=1) > 1) & ~logged.index.duplicated()], stages)


def gse2972(path: Path, hours: Path, probes: Path | None) -> Study:
    expression = read_expression(path, complete(ExpressionOptions, probe_map=probes)).to_df().T
    times = read_conditions(hours, expression.columns).dropna().astype(float)
    return Study("GSE2972", expression[times.index], times)


def tables(study: Study, kegg_file: Path, repeats: int) -> dict[str, pd.DataFrame]:
    expression, kegg = study.expression, read_gene_sets(kegg_file, Account())
    members = {name: list(expression.index.intersection(kegg[title])) for name, (title, _) in PATHWAYS.items()}
    rng = np.random.default_rng(0)
    random = {
        f"random {name}": rng.choice(expression.index, len(genes), replace=False).tolist()
        for name, genes in members.items()
    }
    rivals = {
        "Variance": gs.evaluate.variance(expression),
        "Spline test": gs.evaluate.time_course(expression, study.times),
    }
    rankings = guided(expression, members) | rivals
    controls = guided(expression, random)
    found = {
        "stem-cell-gsea": own_enrichment(rankings | controls, kegg | random),
        "stem-cell-held-out": held_out(expression, members, rivals, repeats),
        "stem-cell-leading": leading_genes(rankings, kegg),
    }
    return {
        name: table.rename(columns={table.columns[0]: f"{table.columns[0]} ({study.label})"})
        for name, table in found.items()
    }


def guided(expression: pd.DataFrame, sets: dict[str, list[str]]) -> dict[str, pd.DataFrame]:
    genes = gs.coca(expression, sets, preset="paper", pool=POOL, top="all").genes
    return {name: genes[genes["gene_set"] == name] for name in sets}


def own_enrichment(rankings: dict[str, pd.DataFrame], kegg: dict[str, list[str]]) -> pd.DataFrame:
    """The paper's test, which counts the genes that guided the ranking. Random sets show what that alone gives."""
    tests = gs.evaluate.gsea(rankings, kegg, keep_guides=True).set_index(["ranking", "gene_set"])

    def cell(ranking: str, title: str) -> str:
        row = tests.loc[ranking, title]
        return f"{row['qvalue']:.2g} ({'top' if row['es'] > 0 else 'bottom'})"

    rows = [
        (
            name,
            f"{published:.2g}",
            cell(name, title),
            cell("Variance", title),
            cell("Spline test", title),
            cell(f"random {name}", f"random {name}"),
        )
        for name, (title, published) in PATHWAYS.items()
    ]
    return pd.DataFrame(
        rows,
        columns=["Pathway", "Published, on GSE2972", "COCA, paper", "Variance", "Spline test", "COCA, a random set"],
    )


def held_out(
    expression: pd.DataFrame, members: dict[str, list[str]], rivals: dict[str, pd.DataFrame], repeats: int
) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    trials = {
        f"{name} {draw}": (rng.choice(genes, len(genes) // 2, replace=False).tolist(), genes)
        for name, genes in members.items()
        for draw in range(repeats)
    }
    areas = held_out_auc(expression, trials, rivals).groupby(lambda name: name.split()[0], sort=False).mean()
    areas.insert(0, "Genes", [len(genes) for genes in members.values()])
    return areas.reset_index(names="Pathway")


def leading_genes(rankings: dict[str, pd.DataFrame], kegg: dict[str, list[str]]) -> pd.DataFrame:
    enriched = gs.evaluate.over_representation(rankings, kegg, top=TOP, keep_guides=True).query("qvalue < 0.1")
    callers = gs.evaluate.shared_genes({name: rankings[name] for name in PATHWAYS}, top=TOP)["called_by"]
    rows = []
    for name, genes in rankings.items():
        rank = genes.set_index("gene")["rank"]
        rows.append(
            {
                "Ranking": f"COCA, {name}" if name in PATHWAYS else name,
                "In no other pathway's 500": str((callers == name).sum()) if name in PATHWAYS else "",
                "Tdgf1": rank.get("Tdgf1", "absent"),
                "Lefty1": rank.get("Lefty1", "absent"),
                "First KEGG sets at q < 0.1": "; ".join(enriched["gene_set"][enriched["ranking"] == name][:3])
                or "none",
            }
        )
    return pd.DataFrame(rows)

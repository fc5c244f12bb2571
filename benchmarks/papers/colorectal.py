"""The two methods joined, on TCGA's colorectal mutations and expression."""

from pathlib import Path

import numpy as np
import pandas as pd
from benchmarks.left_out import default_preset

import genesift as gs

SHUFFLES_PER_REPEAT = 10
LEADING = 100
FEWEST_SAMPLES = 5


def tables(data: Path, repeats: int) -> dict[str, pd.DataFrame]:
    mutations = gs.read_maf([data / "tcga-firehose/COAD.maf.gz", data / "tcga/READ.maf.gz"])
    drivers = default_preset(mutations, ["COAD", "READ"])
    counts = pd.read_csv(data / "expression/tcga_crc_rsem_counts.tsv.gz", sep="\t", index_col=0)
    annotation = pd.read_csv(data / "expression/tcga_crc_samples.tsv", sep="\t")
    census = data / "truth/cgc_2022_tier1.tsv"

    groups = subgroups(drivers, annotation)
    rows = [{"Ranking": "with the drivers, all samples"} | summary(gs.join(drivers, counts, top="all"), census)]
    # Of two subgroups, either against the rest is the same comparison.
    compared = groups[1:] if len(groups) == 2 else groups
    for number in compared["Subgroup"][compared["With expression"] >= FEWEST_SAMPLES]:
        joined = gs.join(drivers, counts, subgroup=number, top="all")
        pvalue = shuffled_pvalue(joined, counts, drivers.drivers["gene"].tolist(), SHUFFLES_PER_REPEAT * repeats - 1)
        rows.append({"Ranking": f"subgroup {number} against the rest", **summary(joined, census), "Shuffled p": pvalue})
    by_level = gs.evaluate.areas(counts.median(axis=1), census, exclude=drivers.drivers)["auc"].item()
    rows.append({"Ranking": "control: median count", "AUC for other Census genes": by_level})
    return {"colorectal-subgroups": groups, "colorectal-join": pd.DataFrame(rows, dtype=object)}


def subgroups(drivers: gs.McgfinderResult, annotation: pd.DataFrame) -> pd.DataFrame:
    matched = gs.match_samples(annotation["sample"], drivers.samples["sample"]).dropna().merge(annotation)
    rows = []
    for number, samples in drivers.samples.query("component > 0").groupby("component"):
        status = matched["MSI"][matched["match"].isin(samples["sample"])]
        rows.append(
            {
                "Subgroup": number,
                "Samples": len(samples),
                "Median mutated genes": round(samples["n_mutated_genes"].median()),
                "With expression": len(status),
                "Of those, MSI-high": (status == "MSIH").sum(),
                "First drivers strongest there": ", ".join(drivers.drivers.query("component == @number")["gene"][:5]),
            }
        )
    return pd.DataFrame(rows)


def summary(result: gs.CocaResult, census: Path) -> dict[str, object]:
    fit = result.sets.set_index("gene_set").loc["drivers"]
    return {
        "Drivers": fit["n_found"],
        "Their AUC": fit["auc"],
        "p": f"{fit['pvalue']:.2g}",
        "AUC for other Census genes": gs.evaluate.areas(result, census, gene_set="drivers")["auc"].item(),
        "First new genes": ", ".join(result.genes.query("gene_set == 'drivers' and not known")["gene"][:5]),
    }


def shuffled_pvalue(joined: gs.CocaResult, counts: pd.DataFrame, known: list[str], n_shuffles: int) -> float:
    """How often random groups of the same sizes give the leading genes as large a change."""
    labels = joined.samples.query("gene_set == 'drivers'").set_index("sample")["condition"]
    rng = np.random.default_rng(0)

    def change(conditions: pd.Series) -> float:
        return gs.coca(counts, known, conditions=conditions, top=LEADING).genes["score"].mean()

    shuffled = np.array([change(labels.set_axis(rng.permutation(labels.index))) for _ in range(n_shuffles)])
    return (1 + (shuffled >= change(labels)).sum()) / (1 + n_shuffles)

"""The two methods joined, on TCGA's colorectal mutations and expression."""

from pathlib import Path

import pandas as pd
from benchmarks.left_out import default_preset

import genesift as gs

FEWEST_SAMPLES = 5


def tables(data: Path) -> dict[str, pd.DataFrame]:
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
        n_changed = joined.sets.set_index("gene_set").loc["drivers", "n_changed"]
        rows.append(
            {
                "Ranking": f"subgroup {number} against the rest",
                **summary(joined, census),
                "Changed genes": int(n_changed),
            }
        )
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
                "Label": drivers.subgroups.set_index("component").loc[number, "label"],
                "Samples": len(samples),
                "With expression": len(status),
                "Of those, MSI-high": (status == "MSIH").sum(),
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
    }

"""The command that redoes the papers' experiments."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[3]


def papers(*arguments):
    command = [sys.executable, "-m", "benchmarks.papers", "--repeats", "1", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout


def test_updating_the_page_replaces_its_table_and_keeps_its_text(shared_data, tmp_path):
    page = tmp_path / "papers.md"
    page.write_text("Before.\n\n<!-- table: yeast -->\n\n| old |\n| --- |\n\nAfter.\n")
    printed = papers("yeast", "--data", shared_data, "--update", page)
    assert page.read_text("utf-8") == f"Before.\n\n{printed}After.\n"
    paper, default, pca, variance = map(float, re.findall(r"0\.\d+", printed.strip().splitlines()[-1]))
    assert default > paper > pca > variance


def test_the_stem_cell_study_takes_a_series_matrix_of_probes(tmp_path):
    rng = np.random.default_rng(0)
    genes, arrays = [f"Gene{n}" for n in range(1000)], [f"GSM{n}" for n in range(36)]
    probes, hours = [f"{n}_at" for n in range(1000)], np.repeat([0, 6, 12, 18, 24, 36, 48, 96, 168, 216, 336], 3)
    values = rng.normal(8, 1, (1000, 36))
    values[:30, :33] += 0.6 * np.sin(hours / 20)
    table = pd.DataFrame(2**values, pd.Index(probes, name="ID_REF"), arrays).to_csv(sep="\t")
    (tmp_path / "series_matrix.txt").write_text(f"!series_matrix_table_begin\n{table}!series_matrix_table_end\n")
    pd.DataFrame({"sample": arrays[:33], "time": hours}).to_csv(tmp_path / "hours.csv", index=False)
    pd.DataFrame({"ID": probes, "Gene Symbol": genes}).to_csv(tmp_path / "probes.csv", index=False)
    (tmp_path / "genesets").mkdir()
    pathways = enumerate(["Notch", "JAK-STAT", "TGF-beta", "Wnt"])
    lines = ["\t".join([f"{name} signaling pathway", "na", *genes[30 * n : 30 * n + 30]]) for n, name in pathways]
    (tmp_path / "genesets/kegg_mouse_2024.gmt").write_text("\n".join(lines))

    printed = papers(
        *("stem-cells", "--data", tmp_path, "--gse2972", tmp_path / "series_matrix.txt"),
        *("--gse2972-hours", tmp_path / "hours.csv", "--gse2972-probes", tmp_path / "probes.csv"),
    )
    assert "(GSE2972)" in printed
    assert "stand-in" not in printed
    assert float(re.search(r"\| Notch \| 30 \| (\S+)", printed)[1]) > 0.7

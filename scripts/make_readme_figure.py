"""Draw the README's figure: the default preset on TCGA's breast cancers (MC3; Ellrott et al. 2018).

Usage: python scripts/make_readme_figure.py
"""

import io
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import genesift as gs

ROOT = Path(__file__).resolve().parents[1]
COHORT = ROOT.parent / "shared" / "data" / "tcga" / "BRCA.maf.gz"
TARGET = ROOT / "docs" / "images" / "drivers.png"
CREDIT = "Breast cancer. Mutations: TCGA MC3 (Ellrott et al. 2018)"


def main() -> None:
    result = gs.mcgfinder(COHORT)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subfigures(1, 2, width_ratios=[1.65, 1])
    gs.pl.oncoplot(result, top=16, ax=left.add_subplot())
    gs.pl.observed_expected(result, ax=right.add_subplot())
    right.supxlabel(CREDIT, x=0.98, ha="right", fontsize=7, color="#666666")

    png = io.BytesIO()
    figure.savefig(png, dpi=160)
    TARGET.parent.mkdir(exist_ok=True)
    Image.open(png).convert("RGB").quantize(256).save(TARGET, optimize=True)


if __name__ == "__main__":
    main()

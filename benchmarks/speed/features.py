"""Time every feature through the shell, Python and R, on a small and a large input.

    python benchmarks/speed/features.py [CASE ...] [--work DIR] [--repeats N]

Each time is a whole process that reads the files and, for an analysis, writes the result's folder with its report.
Only pca-correlation and the workers' start were tuned on these inputs.
Needs ../shared/data, GNU time, and R with reticulate.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from inputs import COLORECTAL, DATA, REACTOME
from measure import Job, Timer, from_command_line

import genesift as gs
from genesift.cli.common import flag_of

PANEL, EXOMES = DATA / "outside/DLBCL.maf.gz", DATA / "tcga-firehose/STAD.maf.gz"
COLON = DATA / "tcga-firehose/COAD.maf.gz"
BLOOD, EMBRYOS = DATA / "expression/10x_pbmc68k_reduced.h5ad", DATA / "expression/deng_mouse_embryo.tsv.gz"
MYOBLASTS = DATA / "expression/hsmm_myoblast_fpkm.tsv.gz"
HALLMARK, KEGG = DATA / "genesets/hallmark_v7.0.gmt", DATA / "genesets/kegg_mouse_2024.gmt"
CENSUS = DATA / "truth/cgc_2022_tier1.tsv"
R_NAMES = {"join": "coca_from_drivers"}


@dataclass(frozen=True)
class Call:
    """A public function under its Python name. `data` is a path, or a list of them."""

    function: str
    data: list[Path | list[Path]]
    options: dict[str, object] = field(default_factory=dict)

    @property
    def is_analysis(self) -> bool:
        return not self.function.startswith("evaluate.")

    def shell(self) -> list[object]:
        paths = [path for each in self.data for path in (each if isinstance(each, list) else [each])]
        words = self.function.replace("_cohorts", " --per-file").replace(".", " ").replace("_", "-").split()
        return [*words, *paths, *(f"{flag_of(name)}={value}" for name, value in self.options.items())]

    def python(self, output: Path) -> str:
        call = f"gs.{self.function}({self._arguments()})"
        return "import genesift as gs; " + (f"gs.write({call}, '{output}')" if self.is_analysis else call)

    def r(self, output: Path) -> str:
        arguments = self._arguments().replace("[", "c(").replace("]", ")")
        if self.is_analysis:
            return f"write_result({R_NAMES.get(self.function, self.function)}({arguments}), '{output}')"
        return f"table <- call_engine('{self.function}', {arguments})"

    def _arguments(self) -> str:
        named = (f"{name}={json.dumps(value, default=str)}" for name, value in self.options.items())
        return ", ".join([*(json.dumps(each, default=str) for each in self.data), *named])


def on_mutations(function: str, **options: object) -> list[Call]:
    return [Call(function, [path], options) for path in (PANEL, EXOMES)]


def on_expression(function: str, **options: object) -> list[Call]:
    pairs = ((BLOOD, HALLMARK), (EMBRYOS, KEGG))
    return [Call(function, [path], {"gene_sets": sets, **options}) for path, sets in pairs]


def on_myoblasts(**options: object) -> list[Call]:
    annotated = {"clinical": DATA / "expression/hsmm_myoblast_samples.tsv", **options}
    return [Call("coca", [MYOBLASTS], {"gene_sets": sets, **annotated}) for sets in (HALLMARK, REACTOME)]


def on_drivers(function: str, **options: object) -> list[Call]:
    return [Call(function, [result_of(path)], options) for path in (PANEL, EXOMES)]


def result_of(mutations: Path) -> Path:
    """Its folder, within the working one."""
    return Path(mutations.name.replace(".maf.gz", "-drivers"))


# Each on its small input, and on its large one.
FEATURES = {
    "mcgfinder": on_mutations("mcgfinder"),
    "mcgfinder-paper": on_mutations("mcgfinder", preset="paper"),
    "own-network": on_mutations("mcgfinder", network=DATA / "networks/biogrid_4.4.232.tsv.gz"),
    "cohorts": [Call("mcgfinder_cohorts", [sorted(path.parent.iterdir())]) for path in (PANEL, EXOMES)],
    "coca": on_expression("coca"),
    "coca-paper": on_expression("coca", preset="paper"),
    "conditions": on_myoblasts(conditions="Media"),
    "covariates": on_myoblasts(covariates="Media"),
    "join": [
        Call("join", [result_of(COLON), COLORECTAL], options)
        for options in ({}, {"gene_sets": REACTOME, "carriers": "TP53"})
    ],
    "heat-diffusion": on_mutations("evaluate.heat_diffusion"),
    "kernel-diffusion": on_mutations("evaluate.kernel_diffusion"),
    "pca-correlation": on_expression("evaluate.pca_correlation"),
    "areas": on_drivers("evaluate.areas", known=CENSUS),
    "over-representation": on_drivers("evaluate.over_representation", gene_sets=REACTOME),
}


def main() -> None:
    chosen, inputs, timer = from_command_line(__doc__, FEATURES)
    attach = f'library(genesift, lib.loc = "{inputs.r_library()}")'
    os.chdir(inputs.work)
    for path in (PANEL, EXOMES, COLON):
        gs.write(gs.mcgfinder(path), result_of(path), report=False)
    print("| Feature | Input | Shell, seconds | Python ÷ shell | R ÷ shell |\n|---|---|--:|--:|--:|")
    for feature in chosen:
        for size, call in zip(("small", "large"), FEATURES[feature], strict=True):
            shell, python, r = _seconds(call, timer, attach)
            print(f"| {feature} | {size} | {shell:.3g} | {python / shell:.2f} | {r / shell:.2f} |", flush=True)


def _seconds(call: Call, timer: Timer, attach: str) -> list[float]:
    jobs = [
        Job([sys.executable, "-m", "genesift", *call.shell(), *["-o", timer.output] * call.is_analysis]),
        Job([sys.executable, "-c", call.python(timer.output)]),
        Job(["Rscript", "-e", f"{attach}; {call.r(timer.output)}"]),
    ]
    return [each.seconds for each in timer.in_turn(*jobs)]


main()

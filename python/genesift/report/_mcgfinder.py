"""What mCGfinder's report says."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from genesift import pl
from genesift.results import McgfinderResult

from ._content import Content, Finding, Panel
from ._table import table

_NAMED_GENES = 60
_FIRST_COLUMNS = ["rank", "gene", "qvalue", "pvalue", "significant", "n_mutated", "expected", "component"]


def content(result: McgfinderResult) -> Content:
    cautions = []
    if result.drivers.empty:
        cautions.append(
            f"No gene reaches {result.threshold_text}, so the genes below are not findings. "
            "A small cohort can hold drivers that it has too few mutations to show."
        )
    genes = result.genes[list(dict.fromkeys([*_FIRST_COLUMNS, *result.genes]))]
    tables = [table("genes", "Genes", genes, result.meanings("genes"))]
    return Content("Cancer driver genes", cautions, _findings(result), tables, _panels(result))


def _findings(result: McgfinderResult) -> list[Finding]:
    drivers = result.drivers
    if drivers.empty:
        return []
    findings = [Finding("Significant genes", "", list(drivers["gene"][:_NAMED_GENES]), len(drivers))]
    sizes = result.samples["component"].value_counts().sort_index()
    for number, size in sizes.items() if len(sizes) > 1 else ():
        carried = drivers.loc[drivers["component"] == number, "gene"]
        detail = "" if len(carried) else "No gene of its own."
        findings.append(Finding(f"Subgroup {number} (n = {size:,})", detail, list(carried[:10]), len(carried)))
    return findings


def _panels(result: McgfinderResult) -> list[Panel]:
    captions: dict[Callable[..., Figure], str] = {
        pl.oncoplot: "Each column is a sample, grouped by subgroup. On the right is each gene's share of the samples, "
        "in the colour of the subgroup that carries it.",
        pl.observed_expected: "Each gene against its background. Those above the line are mutated in excess.",
        pl.qq: "P-values against chance. Sound ones follow the line, or lie under it where counts are small, "
        "until the drivers leave it.",
        pl.network: f"The genes' links in the network ({result.run['network']}). Larger nodes are mutated in more "
        "samples. Genes without a link to another stand in rows.",
    }
    return [Panel(draw.__name__, caption, partial(draw, result)) for draw, caption in captions.items()]

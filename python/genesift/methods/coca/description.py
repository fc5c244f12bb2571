"""What a run did, in sentences for a paper's methods."""

from typing import Any

import pandas as pd

from genesift.core.errors import examples

from .inputs.design import Design
from .inputs.orthologues import is_by_name
from .inputs.preparation import Prepared
from .inputs.profiles import N_DIRECTIONS, is_truncated
from .kernels.significance import n_strata
from .options import DEPTH, CocaOptions

GO_SENTENCE = "Gene sets were human biological processes of the Gene Ontology, July 2022 (Ashburner et al. 2000)."
GO_REFERENCE = (
    "Ashburner M, Ball CA, Blake JA, et al. (2000). Gene Ontology: tool for the unification of biology. "
    "Nature Genetics 25:25-29. doi:10.1038/75556"
)


def describe_run(
    data: Prepared, design: Design, sets: pd.DataFrame, options: CocaOptions, fit: list[str], uses_go: bool
) -> dict[str, Any]:
    """Facts for run.json. `fit` are the preset's own sentences."""
    sentences = [*[GO_SENTENCE] * uses_go, *_preparation(data, design, options), *fit, _test(data)]
    facts = {
        "n_genes": len(data.genes),
        "n_samples": len(data.samples),
        "transform": data.transform.kind,
        "methods": sentences,
        "references": [GO_REFERENCE] * uses_go,
        "notes": _notes(data, design, sets, options),
    }
    return facts | ({"conditions": [group.name for group in data.groups]} if len(data.groups) > 1 else {})


def _notes(data: Prepared, design: Design, sets: pd.DataFrame, options: CocaOptions) -> list[str]:
    notes = [data.transform.sentence()] * (data.transform.kind != "none") + _covariates(design)
    is_default = options["preset"] == "default"
    if len(following := sets.loc[sets["follows_depth"], "gene_set"]):
        remedy = f" Set `covariates` to {DEPTH} to take that out." * is_default
        named = f"{len(following):,} of the sets: {examples(following)}"
        notes.append(f"Activity mostly follows sequencing depth in {named}.{remedy}")
    if is_default and len(data.groups) > 1 and data.mostly_zero and design.block_name is None:
        notes.append("Tests of change take each cell as a replicate. If cells share donors, give those as `blocks`.")
    if design.block_name not in (None, options["blocks"]):
        notes.append(f"The covariate {design.block_name} pairs the samples, so it served as `blocks`.")
    return notes


def _preparation(data: Prepared, design: Design, options: CocaOptions) -> list[str]:
    within = " within each condition" if len(data.groups) > 1 else ""
    centring = f"each gene was centred{within}" if options["center"] else "genes were not centred"
    seldom = f", detected in fewer than {data.min_detected:,} samples" if data.min_detected else ""
    sentences = [
        data.transform.sentence(),
        f"Genes that were constant{seldom}, or missing in more than {options['max_missing']:.0%} of samples, were left "
        f"out; other missing values were set to the gene's mean, and {centring}.",
        *_covariates(design),
        "A set's activity was the weighted mean of its known genes' z-scores, standardised over all samples.",
    ]
    if options["orthologues"] is not None:
        how = "their symbols in any letter case" if is_by_name(options["orthologues"]) else "a table of orthologues"
        sentences.append(f"The known genes were matched to the data's species by {how}.")
    if len(data.groups) > 1:
        sizes = ", ".join(f"{group.name} ({len(group.samples):,} samples)" for group in data.groups)
        sentences.append(f"The conditions were {sizes}.")
    together = [group.samples for group in data.groups] if options["preset"] == "paper" else [data.samples]
    if is_truncated(data, max(map(len, together))):
        sentences.append(f"Profiles were reduced to {N_DIRECTIONS} directions by a randomised truncated SVD.")
    return sentences


def _covariates(design: Design) -> list[str]:
    return [f"Covariates were regressed out of each gene: {', '.join(design.terms)}."] if design.terms else []


def _test(data: Prepared) -> str:
    over = ", over all conditions," if len(data.groups) > 1 else ""
    return (
        f"Each set's coordination was tested{over} against random sets matched in size and mean expression "
        f"({n_strata(len(data.genes))} strata) by a sequential rank test, with Benjamini-Hochberg "
        "correction across sets."
    )

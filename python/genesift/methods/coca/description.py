"""What a run did, in sentences for a paper's methods."""

from typing import Any

from .inputs.preparation import Prepared
from .inputs.profiles import N_DIRECTIONS, is_truncated
from .kernels.significance import n_strata
from .kernels.validation import N_FOLDS
from .options import CocaOptions

GO_SENTENCE = "Gene sets were human biological processes of the Gene Ontology, July 2022 (Ashburner et al. 2000)."
GO_REFERENCE = (
    "Ashburner M, Ball CA, Blake JA, et al. (2000). Gene Ontology: tool for the unification of biology. "
    "Nature Genetics 25:25-29. doi:10.1038/75556"
)


def describe_run(data: Prepared, options: CocaOptions, uses_go: bool) -> dict[str, Any]:
    """Facts for run.json."""
    sentences = [*[GO_SENTENCE] * uses_go, *_preparation(data, options), *_fit(data, options), _test(data)]
    facts = {
        "n_genes": len(data.genes),
        "n_samples": len(data.samples),
        "transform": data.transform.kind,
        "methods": sentences,
        "references": [GO_REFERENCE] * uses_go,
        "notes": [] if data.transform.kind == "none" else [data.transform.sentence()],
    }
    if len(data.groups) == 2:
        first, second = (group.name for group in data.groups)
        facts["conditions"] = [first, second]
    return facts


def _preparation(data: Prepared, options: CocaOptions) -> list[str]:
    within = " within each condition" if len(data.groups) == 2 else ""
    centring = f"each gene was centred{within}" if options["center"] else "genes were not centred"
    sentences = [
        data.transform.sentence(),
        f"Genes that were constant, or missing in more than {options['max_missing']:.0%} of samples, were left out; "
        f"other missing values were set to the gene's mean, and {centring}.",
    ]
    if any(is_truncated(data, group) for group in data.groups):
        sentences.append(f"Profiles were reduced to {N_DIRECTIONS} directions by a randomised truncated SVD.")
    return sentences


def _fit(data: Prepared, options: CocaOptions) -> list[str]:
    if options["preset"] == "paper":
        solver = "its exact gradient" if options["solver"] == "exact" else "simultaneous perturbation"
        pool = f" drawn from a pool of {options['pool']:,}" if options["pool"] else ""
        sentences = [
            f"The ratio of the known genes' to the background's mean norm-{options['norm']} projection, reconstructed "
            f"from the paper's prose and bounded by a ridge, was maximised by {solver}, and the directions were "
            f"averaged over {options['n_bootstraps']} bootstrap samples of background genes{pool}.",
            f"The AUC came from {N_FOLDS}-fold cross-validation on the known genes.",
        ]
    else:
        kernel = "" if len(data.groups) == 2 else ", and kernel filters that add each gene's level and spread"
        sentences = [
            f"For each set, {N_FOLDS}-fold cross-validation on the known genes chose among signed and unsigned "
            f"ridge filters{kernel}; an outer cross-validation gave the AUC."
        ]
    if len(data.groups) == 2:
        first, second = (f"{group.name} ({len(group.samples):,} samples)" for group in data.groups)
        sentences.append(
            f"A filter was fitted in {first} and in {second}, both were put on the known genes' scale and sign, and "
            "genes were ranked by the absolute change in participation."
        )
    return sentences


def _test(data: Prepared) -> str:
    over = ", over both conditions," if len(data.groups) == 2 else ""
    return (
        f"Each set's coordination was tested{over} against random sets matched in size and mean expression "
        f"({n_strata(len(data.genes))} strata) by a sequential rank test, with Benjamini-Hochberg "
        "correction across sets."
    )

"""The methods paragraph. The engines describe what they did, in run["methods"]; this frames it."""

from genesift.results import CocaResult, McgfinderResult, Result

_PAPERS = {
    "mcgfinder": "Xi J, Li A, Wang M (2017). A novel network regularized matrix decomposition method to detect "
    "mutated cancer genes in tumour samples with inter-patient heterogeneity. Scientific Reports 7:2855. "
    "doi:10.1038/s41598-017-03141-w",
    "coca": "Wang C, Xuan J, Li H, Wang Y, Zhan M, Hoffman EP, Clarke R (2010). Knowledge-guided gene ranking by "
    "coordinative component analysis. BMC Bioinformatics 11:162. doi:10.1186/1471-2105-11-162",
}


def methods(result: Result) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites."""
    run = result.run
    tool = f"genesift {run['version']} ({run['preset']} preset)"
    verb = "implements" if run["preset"] == "paper" else "extends"
    sentences = list(run.get("methods", []))
    if isinstance(result, McgfinderResult):
        n_samples, n_drivers = len(result.samples), len(result.drivers)
        sentences = [
            f"Driver genes were sought in {n_samples:,} samples with {tool}, which {verb} mCGfinder (Xi et al. 2017).",
            *sentences,
            f"Of {len(result.genes):,} genes tested, {f'{n_drivers:,}' if n_drivers else 'none'} "
            f"{'were' if n_drivers > 1 else 'was'} significant at {result.threshold_text}.",
        ]
    elif isinstance(result, CocaResult):
        sets = result.ranked_sets
        subject = f"each of {len(sets):,} gene sets"
        if len(sets) == 1:
            subject = f"one gene set ({sets['n_found'].iloc[0]:,} known genes in the data)"
        opening = (
            f"Using expression in {run['n_samples']:,} samples, {run['n_genes']:,} genes were ranked for {subject} "
            f"with {tool}, which {verb} coordinative component analysis (COCA; Wang et al. 2010)."
        )
        sentences = [opening, *sentences]
    if run["seed"] is not None:
        sentences.append(f"The random seed was {run['seed']}.")
    return " ".join(sentences), [_PAPERS[result.method], *run.get("references", [])]

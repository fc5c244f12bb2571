"""The default preset's tables of patients and subgroups, and each subgroup's label."""

import numpy as np
import pandas as pd

from genesift.core.fdr import benjamini_hochberg
from genesift.results.columns.subgroups import KINDS

from .kernels.cohort import Cohort
from .kernels.subgroups import Subgroups

# A label is read at a glance, and names no gene that few of its patients have.
LABEL_WORDS, LEAST_NAMED_SHARE = 3, 0.15
# A kind is named where its share is this much above the cohort's, in points, as a ratio, and in standard errors.
KIND_EXCESS, KIND_RATIO, KIND_ERRORS = 0.1, 1.5, 3
# A gene's absence is named where most other patients have it, and here at most this part as common.
COMMON_SHARE, ABSENT_RATIO = 0.5, 0.2


def samples(cohort: Cohort, subgroups: Subgroups) -> pd.DataFrame:
    patient, is_partial = cohort.patient_of_sample, _is_partial(cohort)
    return pd.DataFrame(
        {
            "sample": cohort.samples,
            "component": subgroups.membership[patient] + 1,
            "probability": subgroups.probability[patient],
            "counted_with": _patient_names(cohort)[patient],
            "territory": (np.cumsum(is_partial) * is_partial)[cohort.coverage.panel][patient],
        }
    )


def carriers(cohort: Cohort, subgroups: Subgroups) -> pd.DataFrame:
    patients, genes = subgroups.mutated[:, cohort.tested].nonzero()
    return pd.DataFrame(
        {"gene": _coded(genes, cohort.genes[cohort.tested]), "sample": _coded(patients, _patient_names(cohort))}
    )


def territories(cohort: Cohort) -> pd.DataFrame:
    territory, genes = np.nonzero(cohort.coverage.covers[_is_partial(cohort)][:, cohort.tested])
    return pd.DataFrame({"territory": territory + 1, "gene": _coded(genes, cohort.genes[cohort.tested])})


def components(cohort: Cohort, scores: np.ndarray, pvalues: np.ndarray) -> pd.DataFrame:
    """`scores` and `pvalues` are subgroups × genes."""
    tested = pvalues[:, cohort.tested].ravel()
    return _by_subgroup(cohort.genes[cohort.tested], len(scores))[["gene", "component"]].assign(
        score=scores[:, cohort.tested].ravel(), pvalue=tested, qvalue=benjamini_hochberg(tested)
    )


def profiles(cohort: Cohort, subgroups: Subgroups, genes: np.ndarray, marks: np.ndarray) -> pd.DataFrame:
    """`marks` is subgroups × `genes`."""
    members, covered = subgroups.members.astype(int), cohort.coverage.covers[:, genes][cohort.coverage.panel]
    had, sequenced = members @ (covered & (subgroups.mutated[:, genes].toarray() > 0)), members @ covered
    lesion = {gene: "/".join(sorted(cohort.genes[each])) for each in subgroups.lesions for gene in each}
    with np.errstate(invalid="ignore"):
        table = _by_subgroup(cohort.genes[genes], len(subgroups)).assign(
            lesion=np.array([lesion.get(gene, "") for gene in genes] * len(subgroups), object),
            n_mutated=had.ravel(),
            n_samples=sequenced.ravel(),
            share=(had / sequenced).ravel(),
            share_elsewhere=((had.sum(axis=0) - had) / (sequenced.sum(axis=0) - sequenced)).ravel(),
            marks=marks.ravel(),
        )
    return table.sort_values(["component", "share", "gene"], ascending=[True, False, True], ignore_index=True)


def with_component(genes: pd.DataFrame, profiles: pd.DataFrame) -> pd.DataFrame:
    """A gene belongs to a subgroup that it marks, and that holds most of its carriers."""
    holds_most = profiles["n_mutated"] > profiles.groupby("gene")["n_mutated"].transform("sum") / 2
    component = profiles[profiles["marks"] & holds_most].set_index("gene")["component"]
    return genes.assign(component=genes["gene"].map(component).astype("Int64"))


def overview(cohort: Cohort, subgroups: Subgroups, profiles: pd.DataFrame) -> pd.DataFrame:
    burden, rows = subgroups.mutated.sum(axis=1), []
    shares = pd.DataFrame(subgroups.kinds, columns=list(KINDS)).div(subgroups.kinds.sum(axis=1), axis="index")
    # That a subgroup lacks what hypermutated tumours have says nothing of it.
    telling = profiles["gene"][profiles["marks"] & ~subgroups.is_hypermutated[profiles["component"] - 1]]
    plain = "all patients" if len(subgroups) == 1 else "others"
    for number, members in enumerate(subgroups.members, 1):
        own, kinds = profiles[profiles["component"] == number], _raised_kinds(shares, members)
        words = _words(own[own["marks"] | own["gene"].isin(telling)], kinds, subgroups.is_hypermutated[number - 1])
        rows.append(
            {
                "component": number,
                "label": ", ".join(words) or plain,
                "n_samples": members[cohort.patient_of_sample].sum(),
                "n_patients": members.sum(),
                "stability": subgroups.stability[number - 1],
                "markers": ", ".join(own["gene"][own["marks"]]),
                "burden": np.median(burden[members]),
                **shares[members].mean(),
            }
        )
    return pd.DataFrame(rows)


def _raised_kinds(shares: pd.DataFrame, members: np.ndarray) -> list[str]:
    own, usual = shares[members], shares.mean()
    least = np.maximum(KIND_RATIO * usual, usual + np.maximum(KIND_EXCESS, KIND_ERRORS * own.sem()))
    return list((own.mean() - usual)[own.mean() >= least].sort_values(ascending=False).index)


def _words(profile: pd.DataFrame, kinds: list[str], is_hypermutated: bool) -> list[str]:
    """Hypermutation, or else markers, then kinds. Where no marker is in most patients, an absence may say more."""
    markers = profile[profile["marks"] & (profile["share"] >= LEAST_NAMED_SHARE)]
    if is_hypermutated:
        return ["hypermutated", *(kinds or markers["gene"])][:LABEL_WORDS]
    common = profile[profile["share_elsewhere"] >= COMMON_SHARE].sort_values("share_elsewhere", kind="stable")
    absent = common["gene"][common["share"] <= ABSENT_RATIO * common["share_elsewhere"]]
    lacks = [] if (markers["share"] > 0.5).any() else [f"no {gene}" for gene in absent.tail(1)]
    return [*markers["gene"], *kinds][: LABEL_WORDS - len(lacks)] + lacks


def _by_subgroup(genes: np.ndarray, n_subgroups: int) -> pd.DataFrame:
    numbers = np.repeat(np.arange(n_subgroups) + 1, len(genes))
    return pd.DataFrame({"component": numbers, "gene": np.tile(genes, n_subgroups)})


def _patient_names(cohort: Cohort) -> np.ndarray:
    return cohort.samples[np.unique(cohort.patient_of_sample, return_index=True)[1]]


def _is_partial(cohort: Cohort) -> np.ndarray:
    """For each of the coverage's panels, whether it lacks a tested gene."""
    return cohort.coverage.covers[:, cohort.tested].sum(axis=1) < cohort.tested.sum()


def _coded(codes: np.ndarray, names: np.ndarray) -> pd.Categorical:
    used = np.bincount(codes, minlength=len(names)) > 0
    return pd.Categorical.from_codes((np.cumsum(used) - 1)[codes], pd.Index(names[used], dtype=object))

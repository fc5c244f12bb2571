"""mCGfinder's default preset, on a background that has never seen the cohort."""

import functools
from collections.abc import Iterable
from typing import Any
from unittest import mock

from anndata import AnnData
from scripts.fit_background import Summary, cohort_files, fit_background, summarise

import genesift as gs
from genesift.genes.background import Background


@functools.cache
def read_cohort(code: str) -> AnnData:
    return gs.read_maf(cohort_files()[code])


def default_preset(mutations: Any, codes: Iterable[str], **options: Any) -> gs.McgfinderResult:
    """`codes` name the TCGA cohorts to leave out of the background's fit."""
    with mock.patch(
        "genesift.methods.mcgfinder.default.fit.builtin_background", return_value=_background_without(frozenset(codes))
    ):
        return gs.mcgfinder(mutations, **options)


@functools.cache
def _background_without(codes: frozenset[str]) -> Background:
    return Background.from_table(fit_background([_summary(code) for code in cohort_files() if code not in codes]))


@functools.cache
def _summary(code: str) -> Summary:
    return summarise(read_cohort(code))

"""mCGfinder's default preset, on a background that has never seen the cohort."""

import functools
from pathlib import Path
from unittest import mock

from anndata import AnnData
from scripts.fit_background import Summary, fit_background, summarise

import genesift as gs
from genesift.genes.background import Background


def default_preset(mutations: AnnData, data: Path, codes: list[str]) -> gs.McgfinderResult:
    background = _background_without(data, tuple(codes))
    with mock.patch("genesift._default_preset.builtin_background", return_value=background):
        return gs.mcgfinder(mutations)


@functools.cache
def _background_without(data: Path, codes: tuple[str, ...]) -> Background:
    files = [file for file in sorted(data.glob("tcga*/*.maf.gz")) if file.name.split(".")[0] not in codes]
    return Background.from_table(fit_background([_summary(file) for file in files]))


@functools.cache
def _summary(file: Path) -> Summary:
    return summarise(gs.read_maf(file))

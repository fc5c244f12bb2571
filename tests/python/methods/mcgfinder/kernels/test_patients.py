"""Strangers who share a segment or a batch's artefacts stay apart, and copies of a sample do not."""

import dataclasses

import numpy as np
import pytest

from genesift.methods.mcgfinder.kernels.events import from_entries
from genesift.methods.mcgfinder.kernels.patients import find_patients

N_GENES = 8000
# The genes' numbers say nothing of where they lie.
ORDER = np.random.default_rng(0).permutation(N_GENES)
PLACES = np.c_[np.arange(N_GENES) // 400, np.arange(N_GENES)][np.argsort(ORDER)]


def tumours(n):
    return list(np.random.default_rng(n).integers(N_GENES, size=(n, 15)))


def patients(samples, sites=False):
    gene = np.concatenate(samples)
    events = from_entries(np.repeat(np.arange(len(samples)), list(map(len, samples))), gene, gene < 0)
    return find_patients(np.arange(len(samples)), dataclasses.replace(events, site=gene) if sites else events, PLACES)


@pytest.mark.parametrize(("n", "carriers"), [(150, 15), (20, 2)])
def test_shared_copy_number_changes_join_nobody(n, carriers):
    segments = ORDER[np.r_[100:390, 900:1100, 3000:3100, 5000:5010]]
    samples = [np.r_[own, segments] if at < carriers else own for at, own in enumerate(tumours(n))]
    found = patients([*samples, samples[0][2:]])
    assert len(set(found)) == n
    assert found[-1] == found[0]


def test_a_batchs_artefacts_join_nobody():
    samples = [np.r_[own, :12] if at < 30 else own for at, own in enumerate(tumours(400))]
    found = patients([*samples, samples[0][2:]], sites=True)
    assert len(set(found)) == 400
    assert found[-1] == found[0]

"""A ranking that `top` cut short would score far too well."""

import shutil

import pytest

import genesift as gs
from made_expression import module, planted


@pytest.fixture(params=["default", "paper"])
def forms(request, tmp_path):
    """A ranking as its file, as a copy of the file that has left its record behind, and as a table."""

    def make(top):
        result = gs.coca(planted(), module()[:10], top=top, preset=request.param)
        gs.write(result, tmp_path / "out", report=False)
        copy = shutil.copy(tmp_path / "out/genes.tsv", tmp_path / "copy.tsv")
        return result, [tmp_path / "out/genes.tsv", copy, result.genes]

    return make


@pytest.mark.parametrize("top", [25, 60])
def test_a_cut_ranking_is_refused_at_any_length(forms, top):
    for form in forms(top)[1]:
        with pytest.raises(gs.InputError, match=f"only its first {top} genes"):
            gs.evaluate.areas(form, module(count=40))


def test_a_whole_ranking_is_taken_in_any_form(forms):
    result, others = forms("all")
    aucs = [gs.evaluate.areas(form, module(count=40))["auc"].item() for form in [result, *others]]
    assert aucs == pytest.approx(aucs[:1] * 4)

"""What all public functions share: typed options, and R's objects."""

import inspect
import re
import subprocess
import sys

import pytest

import genesift as gs
from made_expression import module, planted

PUBLIC = [
    value
    for owner in (gs, gs.tl, gs.get, gs.evaluate)
    for value in (getattr(owner, name) for name in owner.__all__)
    if inspect.isfunction(value)
]
CALLS = """\
import genesift as gs
gs.coca("x.tsv", ["A"], conditions="c.tsv", top="all", rng=1)
gs.coca("x.tsv", ["A"], conditons="c.tsv")  # wrong
gs.coca("x.tsv", ["A"], q_threshold="low")  # wrong
gs.mcgfinder("x.maf", preset="paper", q_threshold=0.1).genes
gs.mcgfinder("x.maf", preset="papr")  # wrong
gs.mcgfinder("x.maf", "paper")  # wrong
gs.evaluate.areas(["A"], ["A"], univers=["A"])  # wrong
"""


def test_a_type_checker_sees_the_options(request, tmp_path):
    (tmp_path / "calls.py").write_text(CALLS)
    command = [sys.executable, "-m", "mypy", "python/genesift", tmp_path / "calls.py"]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    rejected = {int(line) for line in re.findall(r"calls.py:(\d+): error", done.stdout, re.MULTILINE)}
    assert rejected == {number for number, line in enumerate(CALLS.splitlines(), 1) if "# wrong" in line}, done


@pytest.mark.parametrize("function", PUBLIC, ids=lambda function: function.__name__)
def test_signatures_spell_out_every_option_with_its_type(function):
    for each in inspect.signature(function).parameters.values():
        assert each.kind is not each.VAR_KEYWORD
        assert each.annotation is not each.empty
    assert "{options}" not in function.__doc__


@pytest.mark.parametrize("option", [{"norm": 2}, {"solver": "perturbation"}, {"pool": 50}, {"n_bootstraps": 5}])
def test_an_option_of_the_other_preset_is_refused_and_never_recorded(option):
    (name,) = option
    with pytest.raises(gs.InputError, match=f"default preset does not use `{name}`"):
        gs.coca(planted(), module(), **option)
    assert name not in gs.coca(planted(), module()).run["parameters"]
    assert gs.coca(planted(), module(), preset="paper", **option).run["parameters"][name] == option[name]

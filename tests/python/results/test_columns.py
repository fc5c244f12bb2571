import pytest

import genesift as gs
from made_expression import module, planted


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_every_column_has_a_meaning(preset, small_maf):
    expression = planted()
    conditions = ["ab"[at % 2] for at in range(expression.shape[1])]
    results = (
        gs.mcgfinder(small_maf, preset=preset),
        gs.coca(expression, module(), preset=preset, conditions=conditions),
    )
    for result in results:
        for name, table in result.tables().items():
            assert list(result.meanings(name)) == list(table), name

"""The account of a run is true to its end."""

import pandas as pd

from genesift import mcgfinder


def test_a_run_lists_what_it_left_out(shared):
    rows = pd.read_csv(shared / "cases/cohort.maf", sep="\t").assign(FILTER="PASS")
    unknown = rows[:8].assign(Hugo_Symbol=[f"unknown{n}" for n in range(8)])
    result = mcgfinder(pd.concat([rows, unknown, rows[:3].assign(FILTER="germline")]))
    used = result.account.query("unit == 'rows' and outcome == 'used'")["count"].item()
    listed = result.left_out.query("unit == 'rows'")
    assert (used, listed["count"].sum()) == (len(rows), 11)
    assert set(listed["gene"]) == {*unknown["Hugo_Symbol"], *rows["Hugo_Symbol"][:3]}

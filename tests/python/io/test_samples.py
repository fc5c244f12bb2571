"""Tables with a row for each sample."""

import pandas as pd
import pytest

from genesift.io.samples import read_by_sample, read_conditions
from reading_files import write

SAMPLES = ["a", "b", "c"]
FILTERED = pd.DataFrame({"sample": SAMPLES, "age": [50, 61, 47]}, [511, 628, 745])
NUMBERED = {
    "filtered": FILTERED,
    "stacked": FILTERED.set_axis([0, 1, 0]),
    "reset twice": FILTERED.reset_index().reset_index(),
    "saved": FILTERED.to_csv(),
    "saved again by pandas": FILTERED.reset_index(names="Unnamed: 0").to_csv(),
    "saved again by R": FILTERED.reset_index(names="X").to_csv(),
    "write.table": "sample\tage\n511\ta\t50\n628\tb\t61\n745\tc\t47\n",
}


@pytest.mark.parametrize("form", NUMBERED)
def test_row_numbers_are_no_annotation(form, tmp_path):
    source = write(tmp_path / "a.txt", NUMBERED[form]) if isinstance(NUMBERED[form], str) else NUMBERED[form]
    assert read_by_sample(source, SAMPLES, "clinical").to_dict("list") == {"age": [50, 61, 47]}
    assert read_conditions(source, SAMPLES).tolist() == [50, 61, 47]


def test_other_whole_numbers_stay():
    table = pd.DataFrame({"X": [1, 1, 2], "sample": SAMPLES, "index": [1, 2, 3]})
    assert list(read_by_sample(table, SAMPLES, "clinical")) == ["X", "index"]
    assert list(read_by_sample(FILTERED.rename_axis("ward"), SAMPLES, "clinical")) == ["ward", "age"]
    assert read_by_sample(FILTERED, ["745", "511"], "clinical")["age"].tolist() == [47, 50]

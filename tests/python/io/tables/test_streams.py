"""Files are read once and in blocks: pipes, cells of many lines, and blank lines."""

import os
import threading
import tracemalloc

import pytest

from genesift import read_maf
from genesift.core.account import Account
from genesift.io.gene_sets import read_gene_sets
from genesift.io.samples import read_conditions, read_samples
from genesift.io.tables import files
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.read import read_table
from reading_files import GENES, MAF, cohort, entries, text, write


@pytest.fixture
def piped():
    """A path as the shell's <(...) gives it, which is empty when it is opened again."""
    if not os.path.isdir("/dev/fd"):
        pytest.skip("needs /dev/fd")
    ends = []

    def feed(end, content):
        with open(end, "w") as file:
            file.write(content)

    def pipe(content):
        ours, theirs = os.pipe()
        ends.append(ours)
        threading.Thread(target=feed, args=(theirs, content), daemon=True).start()
        return f"/dev/fd/{ours}"

    yield pipe
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("n_sets", [2, 5000])
def test_piped_gene_sets_are_whole(n_sets, piped, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 50_000)
    sets = {f"set {n}": GENES[: 2 + n % 5] for n in range(n_sets)}
    assert read_gene_sets(piped(text([[name, "mine", *genes] for name, genes in sets.items()])), Account()) == sets


def test_other_piped_files(piped):
    for panel in ("stable_id: P\ngene_list: TP53\tPTEN\n", "TP53\nPTEN\n"):
        assert set(entries(read_maf(piped(text(MAF)), panels=piped(panel)))) == {("007", "TP53"), ("case 3", "PTEN")}
    assert read_samples(piped("stable_id: all\ncase_list_ids: a\tb c\n")) == list("abc")
    for conditions in ("3 2 1\n# x y\nx y x\n", "3\t2\t1\n#x\ty\n0\t1\t0\n", "a,x\nb,y\nc,x\n"):
        assert list(read_conditions(piped(conditions), list("abc"))) == list("xyx")


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("block", [30, 1000, 10**6])
@pytest.mark.parametrize("column", [1, 2])
def test_a_quoted_cell_has_any_number_of_lines(separator, block, column, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", block)
    lines = ["a ''note'', with commas, too", "", "# no comment", *(f"line {n}" for n in range(80))]
    rows = [[f"s{n}", "x", "x"] for n in range(20)]
    for row in rows[::3]:
        row[column] = '"' + "\n".join(lines).replace("'", '"') + '"'
    content = "".join(separator.join(row) + "\n" for row in [["sample", "one", "two"], *rows])
    table = read_table(write(tmp_path / "a.txt", content))
    assert list(table["sample"]) == [row[0] for row in rows]
    assert set(table.iloc[::3, column]) == {" ".join(lines).replace("''", '"')}


@pytest.mark.parametrize("piece", [1, 2, 7])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_block_is_whole_wherever_its_pieces_end(piece, end, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_CACHED_CHARACTERS", piece)
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 14)
    lines = ["\ufeff" * 30 + "name", *(f"乳腺 é{n}" for n in range(40))]
    blocks = list(files.read_blocks(write(tmp_path / "a.txt", "".join(line + end for line in lines).encode())))
    assert b"".join(blocks).decode().split("\n") == ["name", *lines[1:], ""]
    assert len(blocks) > 10
    assert all(block.endswith(b"\n") for block in blocks)


@pytest.mark.parametrize("blank", ["\n", "\t" * 9 + "\n"])
@pytest.mark.parametrize("n_before", [0, 1, 5])
def test_blank_lines_take_no_memory(blank, n_before, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 20_000)
    expected = cohort(read_maf(write(tmp_path / "a.maf", MAF)))
    path = write(tmp_path / "b.maf", text(MAF[:n_before]) + blank * (10**7 // len(blank)) + text(MAF[n_before:]))
    tracemalloc.start()
    found = cohort(read_maf(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == expected
    assert peak < 5 * 10**6


def test_a_header_among_comments_needs_no_rows(tmp_path):
    path = write(tmp_path / "a.txt", "## VEP\n#Uploaded_variation\tGene\n")
    assert FileTable(path, lambda row: "Gene" in row).header == ["Uploaded_variation", "Gene"]


def test_joined_files_have_a_bom_each(tmp_path):
    joined = write(tmp_path / "a.maf", "\ufeff" + text(MAF[:4]) + "\ufeff" + text(MAF[:1] + MAF[4:]))
    assert cohort(read_maf(joined)) == cohort(read_maf(write(tmp_path / "b.maf", MAF)))


def test_a_name_is_the_same_with_spaces_of_any_kind(tmp_path):
    names = ["case 3", "case\xa03", "\u200bcase\u202f3\xa0"]
    assert set(read_table(write(tmp_path / "a.txt", [["id", "x"], *([n, 1] for n in names)]))["id"]) == {"case 3"}


def test_long_runs_of_zeros_keep_every_value_in_place(tmp_path):
    cells = {(f"s{n:02}", gene): 0.5 + n for at, gene in enumerate(GENES) for n in (at, 16 + 2 * at, 50 + 3 * at)}
    rows = [[gene, *(cells.get((f"s{n:02}", gene), 0) for n in range(70))] for gene in GENES]
    assert entries(read_maf(write(tmp_path / "a.txt", [["gene", *(f"s{n:02}" for n in range(70))], *rows]))) == cells

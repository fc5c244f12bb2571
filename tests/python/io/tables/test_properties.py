"""What holds for every file: order and compression do not matter, and damage gives our own errors."""

import contextlib
import gzip
import lzma
import random
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genesift import GenesiftWarning, InputError, read_maf
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.expression.read import read_expression
from genesift.io.gene_sets import read_gene_sets
from genesift.io.networks.read import read_network
from genesift.io.options import ExpressionOptions, NetworkOptions
from genesift.io.tables import files, limits
from reading_files import GENES, MAF, MAF_HEADER, cohort, edges, entries, outcomes, text, write

SAMPLES = ["pa", "pb", "007", "NA"]
CLASSES = ["Missense_Mutation", "Silent", "frameshift_variant", "Intron"]


def maf_rows(rng):
    def row():
        site = [rng.choice("12"), rng.choice(["", "5", "6"]), "C", rng.choice("AT")]
        effect = [rng.choice(CLASSES), rng.choice(SAMPLES), rng.choice(["", "p.R5H", "p.G9D"])]
        return [rng.choice(GENES[:3]), rng.choice(["", "a, b", '5"']), *site, *effect, ""]

    return [MAF_HEADER, *(row() for _ in range(60))]


def grid_rows(rng):
    return [["gene", *SAMPLES], *([gene, *rng.choices([0, 0, 1, 0.5, 3], k=4)] for gene in [*GENES, "TP53"])]


def edge_rows(rng):
    return [["source", "target", "weight"], *([*rng.choices(GENES, k=2), rng.choice([0.5, 2])] for _ in range(20))]


def set_rows(rng):
    return [[], *([f"set {n}", "na", *rng.choices(GENES, k=n + 2)] for n in range(4))]


def read_values(path):
    return read_expression(path, complete(ExpressionOptions)).to_df().to_dict()


# The rows of a file of each kind, and how it is read.
KINDS = {
    "a.maf": (maf_rows, lambda path: cohort(read_maf(path))),
    "matrix.txt": (grid_rows, lambda path: entries(read_maf(path))),
    "values.txt": (grid_rows, read_values),
    "edges.txt": (edge_rows, lambda path: edges(read_network(path, complete(NetworkOptions), Account()))),
    "a.gmt": (set_rows, lambda path: read_gene_sets(path, Account())),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("name", KINDS)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), compress=st.sampled_from([bytes, gzip.compress, lzma.compress]))
def test_order_and_compression_never_change_the_result(name, folder, seed, compress):
    rng, (make, read) = random.Random(seed), KINDS[name]
    header, *rows = make(rng)
    expected = read(write(folder / name, [header, *rows]))
    rows = [header, *rng.sample(rows, len(rows))]
    if header:
        order = rng.sample(range(len(header)), len(header))
        rows = [[row[at] for at in order] for row in rows]
    assert read(write(folder / name, compress(text(rows).encode()))) == expected


@settings(max_examples=12)
@given(seed=st.integers(0, 10**6))
def test_the_account_adds_up_to_the_rows(folder, seed):
    rows = maf_rows(random.Random(seed))
    adata = read_maf(write(folder / "a.maf", rows))
    assert sum(outcomes(adata, "rows").values()) == len(rows) - 1
    assert outcomes(adata, "rows")["used"] == len(adata.uns["mutations"])
    assert set(entries(adata)) <= {(row[7], row[0]) for row in rows if row[6] in (CLASSES[0], CLASSES[2])}


@pytest.mark.parametrize("name", KINDS)
def test_the_size_of_blocks_does_not_matter(name, folder, monkeypatch):
    make, read = KINDS[name]
    path = write(folder / name, text(make(random.Random(0))).replace("\n", "\r\n"))
    expected = read(path)
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 25)
    assert read(path) == expected


def test_an_error_gives_the_line_in_a_later_block(folder, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 100)
    with pytest.raises(InputError, match="Line 63 of"):
        read_maf(write(folder / "a.maf", [["#version 2.4"], *maf_rows(random.Random(0)), ["Total", 60]]))


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 3, 20])):
        at = rng.randrange(len(content) + 1)
        junk = rng.choice([b"", b"\t", b"\n", b'"', b",", b"#", b" ", b"\0", b"-", b"e999", b"\r", rng.randbytes(3)])
        content[at : at + rng.choice([0, 0, 1, 1, 9, 60, 10**4])] = junk
    return bytes(content)


@pytest.mark.parametrize("name", KINDS)
@settings(max_examples=50)
@given(seed=st.integers(0, 10**6))
def test_damage_gives_only_our_own_errors(name, folder, seed):
    rng, (make, read) = random.Random(seed), KINDS[name]
    content = text(make(rng), rng.choice("\t\t,")).encode()
    path = write(folder / name, damaged(gzip.compress(content, mtime=0) if seed % 7 == 0 else content, rng))
    with warnings.catch_warnings(), contextlib.suppress(InputError):
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", GenesiftWarning)
        assert read(path) is not None


@pytest.mark.parametrize("name", KINDS)
def test_missing_empty_and_cut_off_files(name, tmp_path):
    make, read = KINDS[name]
    content = text(make(random.Random(0))).encode()
    packed = gzip.compress(content)
    with pytest.raises(InputError, match="There is no file"):
        read(tmp_path / name)
    faults = [(b"", "empty|no gene"), (b"\n\n", "empty|no gene"), (content.decode().encode("utf-16"), "UTF-16")]
    faults += [
        (packed[:-4], "cut off"),
        (packed[: len(packed) // 2], "cut off"),
        (content + b"\0" * 99, "damaged|binary"),
    ]
    if name != "a.gmt":
        faults.append((content[: content.rindex(b"\t")], "cut off"))
    for broken, message in faults:
        with pytest.raises(InputError, match=message):
            read(write(tmp_path / name, broken))


def test_a_file_cut_within_its_last_barcode(tmp_path):
    rows = [["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]]
    content = text(rows + [["TP53", "Silent", f"TCGA-AB-280{n}"] for n in range(3)])
    assert read_maf(write(tmp_path / "a.maf", content[:-1])).n_obs == 3
    with pytest.raises(InputError, match="cut off"):
        read_maf(write(tmp_path / "a.maf", content[:-3]))


@pytest.mark.parametrize(
    ("filler", "message"),
    [(b"\0", "binary"), (b"A", "characters in a line"), (b"\n", "times its compressed size")],
)
def test_a_gzip_bomb_is_refused_early(filler, message, tmp_path):
    """Each would unpack to 16 GB."""
    member = gzip.compress(filler * (16 << 20))
    path = write(tmp_path / "bomb.maf", gzip.compress(text(MAF).encode()) + member * 1000)
    with pytest.raises(InputError, match=message):
        read_maf(path)


def test_a_workbook_bomb(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANY_EXPANSION_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 10**6)
    with pytest.raises(InputError, match="times its compressed size"):
        read_values(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("limit", "unit"), [("ROWS", "lines"), ("TEXT_BYTES", "bytes"), ("DENSE_VALUES", "values")])
def test_limits(limit, unit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match=f"limit of 5 {unit}"):
        read_values(write(tmp_path / "a.txt", grid_rows(random.Random(0))))


@pytest.mark.parametrize(("name", "message"), [("a.zip", "unpack"), ("a.gctx", "Convert"), ("a.h5ad", "damaged")])
def test_files_of_other_kinds(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_values(write(tmp_path / name, b"X\n\0\0\0\3\0\4"))

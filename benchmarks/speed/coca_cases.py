"""COCA's timings."""

from collections.abc import Iterator

import h5py
from inputs import COLORECTAL, DATA, REACTOME, Inputs
from measure import Job, Row, Timer, tenfold

# Each gene's module membership in each set of five genes or more: WGCNA's answer to COCA's question.
WGCNA = f"""
suppressMessages(library(WGCNA))
counts <- as.matrix(data.table::fread(cmd = "gzip -dc {COLORECTAL}"), rownames = 1)
values <- log2(t(counts) / colSums(counts) * 1e6 + 1)
sets <- lapply(strsplit(readLines("{REACTOME}"), "\\\\t"), function(line) intersect(line[-(1:2)], colnames(values)))
sets <- sets[lengths(sets) >= 5]
eigengenes <- sapply(sets, function(genes) moduleEigengenes(values[, genes], rep(1, length(genes)))$eigengenes[[1]])
membership <- cor(values, eigengenes)
"""


def one_set(_: Inputs, timer: Timer) -> Iterator[Row]:
    prepare = f"""
import pandas
counts = pandas.read_csv("{COLORECTAL}", sep="\\t", index_col=0)
known = open("{DATA}/genesets/hallmark_v7.0.gmt").readline().split()[2:]
gs.coca"""
    for preset in ("default", "paper"):
        ours = timer.alone(timer.python(prepare, f"gs.coca(counts, known, preset='{preset}')"))
        yield Row(f"COCA, {preset} preset, one set on colorectal", ours)


def reactome(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    script = inputs.work / "wgcna.R"
    script.write_text(WGCNA.replace("\\\\", "\\"))
    words = ("coca", COLORECTAL, "--gene-sets", REACTOME)
    by_sex = ("--clinical", DATA / "expression/tcga_crc_samples.tsv", "--conditions=gender")
    jobs = [Job(["Rscript", script]), timer.genesift(*words), timer.genesift(*words, *by_sex)]
    peer, ours, tested = timer.in_turn(*jobs)
    yield Row("COCA, default, Reactome: command", ours, "WGCNA", peer)
    yield Row("The same with two conditions", tested, "Without", ours)
    ours = timer.alone(timer.genesift(*words, "--preset=paper"))
    yield Row("COCA, paper preset, Reactome: command", ours)
    small, large = timer.in_turn(*(timer.genesift(*words[:-1], inputs.reactome_sample(n)) for n in (150, 1500)))
    yield tenfold("COCA, default, 1,500 sets: command", large, "150 sets", small)


def cells(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    jobs = (timer.genesift("coca", inputs.cells(n), "--gene-sets", inputs.cell_sets()) for n in (10_000, 100_000))
    small, large = timer.in_turn(*jobs)
    with h5py.File(inputs.cells(100_000)) as store:
        matrix = sum(part.nbytes for part in store["X"].values()) / 2**20
    work = f"COCA on 100,000 cells ({matrix:,.0f} MB), 50 sets: command"
    yield tenfold(work, large, "10,000 cells", small)


CASES = [one_set, reactome, cells]

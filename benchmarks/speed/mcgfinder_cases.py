"""mCGfinder's timings."""

import sys
from collections.abc import Iterator

from inputs import BRCA, DATA, REFERENCE, Inputs
from measure import Row, Timer, Timing, tenfold

PAPER_NETWORK = {"network": str(REFERENCE / "edge_list.txt"), "network_index": str(REFERENCE / "index_genes.txt")}
MAF_COLUMNS = (
    "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification HGVSp_Short Chromosome Start_Position "
    "Reference_Allele Tumor_Seq_Allele2"
)


def paper(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    matrix = inputs.paper_matrix()
    prepare = f"""
from genesift.core.options import complete
from genesift.methods.mcgfinder.paper.fit import fit
from genesift.core.account import Account
from genesift.io.networks.read import read_network
from genesift.methods.mcgfinder.options import McgfinderOptions
options = complete(McgfinderOptions, preset="paper", least_share=0.15, max_components=5, **{PAPER_NETWORK})
cohort, network = gs.read_maf("{matrix}"), read_network(options["network"], options, Account())"""
    ours = timer.python(prepare, "fit(cohort, network, options, Account())", clock="process_time")
    quoted = "The authors' program (quoted, not rerun)"
    yield Row("Paper preset on BRCA: fit and test, CPU", ours, "0.4 s", ours.seconds <= 0.4, quoted, Timing(419))

    pandas = timer.process(sys.executable, "-c", f"import pandas; pandas.read_csv('{matrix}', sep='\\t')")
    network = [f"--{name.replace('_', '-')}={path}" for name, path in PAPER_NETWORK.items()]
    for label, flag in (("no report", "--no-report"), ("with report", "--report")):
        ours = timer.genesift("mcgfinder", matrix, "--preset=paper", *network, flag)
        met = ours.seconds <= 1.5 * pandas.seconds and ours.megabytes < 500
        work = f"Paper preset on the 66 MB matrix: command, {label}"
        yield Row(work, ours, "ratio 1.5, 500 MB", met, "A process that calls `pandas.read_csv`", pandas)


def brca(_: Inputs, timer: Timer) -> Iterator[Row]:
    ours = timer.python(f"cohort = gs.read_maf('{BRCA}')", "gs.mcgfinder(cohort)")
    yield Row("Default on MC3 BRCA, after reading", ours, "2 s", ours.seconds <= 2)
    without, ours = timer.genesift("mcgfinder", BRCA, "--no-report"), timer.genesift("mcgfinder", BRCA)
    size = (timer.output / "report.html").stat().st_size / 1e6
    met = ours.seconds - without.seconds <= 3 and size < 5
    yield Row(
        f"Default on MC3 BRCA: command, with a {size:.1f} MB report", ours, "3 s more, 5 MB", met, "No report", without
    )


def subgroups(_: Inputs, timer: Timer) -> Iterator[Row]:
    prepare = f"cohort = gs.read_maf('{BRCA}'); result = gs.mcgfinder(cohort)"
    ours, without = (
        timer.python(prepare, f"gs.mcgfinder(cohort, {options})", clock="process_time")
        for options in ("", "max_components=1, compare=['TP53']")
    )
    work, met = "Default on MC3 BRCA, after reading, CPU", ours.seconds <= 1.5 * without.seconds
    yield Row(work, ours, "ratio 1.5", met, "Without subgroups and pairs", without)
    prepare += """
from genesift.core.options import complete
from genesift.methods.mcgfinder.comparisons.within import with_comparisons
from genesift.methods.mcgfinder.options import McgfinderOptions
options = complete(McgfinderOptions, compare=list(result.genes.nlargest(50, "n_mutated")["gene"]))"""
    yield Row(
        "Pairs of its 50 most mutated genes, CPU",
        timer.python(prepare, "with_comparisons(result, options)", "process_time"),
    )


def wide_maf(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    for label, path in (("plain", inputs.wide_maf()), ("gzip", inputs.wide_maf_gz())):
        source = f'cmd = "gzip -dc {path}"' if label == "gzip" else f'"{path}"'
        columns = f'strsplit("{MAF_COLUMNS}", " ")[[1]]'
        fread = timer.r("library(data.table); setDTthreads(0)", f"fread({source}, select = {columns})")
        ours = timer.python("gs.read_maf", f"gs.read_maf('{path}')")
        met = ours.seconds <= fread.seconds / 2 and ours.megabytes < 1000
        peer = "`data.table::fread`, same columns, all cores"
        yield Row(f"`read_maf`, 1M rows × 100 columns, {label}", ours, "ratio 0.5, 1 GB", met, peer, fread)
    ours = timer.genesift("mcgfinder", inputs.wide_maf())
    yield Row("Default on that file: command", ours, "10 s", ours.seconds <= 10)


def pan_cancer(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    for preset in ("default", "paper"):
        small, large = (timer.genesift("mcgfinder", inputs.cohort(n), "--preset", preset) for n in (1000, 10_000))
        work = f"10,000 tumours, 3M mutations, {preset} preset: command"
        yield Row(work, large, "30 s, 2 GB", large.seconds <= 30 and large.megabytes <= 2000)
        yield tenfold("The same", large, "1,000 tumours", small)


def cohorts(_: Inputs, timer: Timer) -> Iterator[Row]:
    files = sorted((DATA / "tcga").iterdir())
    serial, ours = (timer.genesift("mcgfinder", *files, "--per-file", f"--n-jobs={n}") for n in (1, -1))
    yield Row(f"{len(files)} MC3 cohorts with reports, in parallel: command", ours, other_name="One job", other=serial)


CASES = [paper, brca, subgroups, wide_maf, pan_cancer, cohorts]

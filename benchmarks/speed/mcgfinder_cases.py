"""mCGfinder's timings."""

import sys
from collections.abc import Iterator

from inputs import BRCA, DATA, REFERENCE, Inputs
from measure import Job, Row, Timer, tenfold

PAPER_NETWORK = {"network": str(REFERENCE / "edge_list.txt"), "network_index": str(REFERENCE / "index_genes.txt")}
MAF_COLUMNS = (
    "Hugo_Symbol Tumor_Sample_Barcode Variant_Classification HGVSp_Short Chromosome Start_Position "
    "Reference_Allele Tumor_Seq_Allele2"
)
GDC_COLUMNS = f"{MAF_COLUMNS} Entrez_Gene_Id Variant_Type Tumor_Seq_Allele1 Mutation_Status Gene case_id"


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
    ours = timer.alone(timer.python(prepare, "fit(cohort, network, options, Account())", clock="process_time"))
    yield Row("Paper preset on BRCA: fit and test, CPU", ours)

    pandas = Job([sys.executable, "-c", f"import pandas; pandas.read_csv('{matrix}', sep='\\t')"])
    network = [f"--{name.replace('_', '-')}={path}" for name, path in PAPER_NETWORK.items()]
    jobs = [
        timer.genesift("mcgfinder", matrix, "--preset=paper", *network, flag) for flag in ("--no-report", "--report")
    ]
    peer, *both = timer.in_turn(pandas, *jobs)
    for label, ours in zip(("no report", "with report"), both, strict=True):
        work = f"Paper preset on the 66 MB matrix: command, {label}"
        yield Row(work, ours, "`pandas.read_csv`", peer)


def brca(_: Inputs, timer: Timer) -> Iterator[Row]:
    ours = timer.alone(timer.python(f"cohort = gs.read_maf('{BRCA}')", "gs.mcgfinder(cohort)"))
    yield Row("Default on BRCA, after reading", ours)
    without, ours, pandas = timer.in_turn(
        timer.genesift("mcgfinder", BRCA, "--no-report"),
        timer.genesift("mcgfinder", BRCA),
        Job([sys.executable, "-c", f"import pandas; pandas.read_csv('{BRCA}', sep='\\t')"]),
    )
    yield Row("Default on BRCA: command", ours, "No report", without)
    yield Row("The same", ours, "`pandas.read_csv`", pandas)


def subgroups(_: Inputs, timer: Timer) -> Iterator[Row]:
    prepare = f"cohort = gs.read_maf('{BRCA}'); result = gs.mcgfinder(cohort)"
    steps = [f"gs.mcgfinder(cohort, {options})" for options in ("", "max_components=1, compare=['TP53']")]
    ours, without = timer.in_turn(*(timer.python(prepare, step, clock="process_time") for step in steps))
    work = "Default on BRCA, after reading, CPU"
    yield Row(work, ours, "Without subgroups and pairs", without)
    prepare += """
from genesift.core.options import complete
from genesift.methods.mcgfinder.comparisons.within import with_comparisons
from genesift.methods.mcgfinder.options import McgfinderOptions
options = complete(McgfinderOptions, compare=list(result.genes.nlargest(50, "n_mutated")["gene"]))"""
    yield Row(
        "Pairs of its 50 most mutated genes, CPU",
        timer.alone(timer.python(prepare, "with_comparisons(result, options)", "process_time")),
    )


def wide_maf(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    files = {
        "100 columns, plain": (inputs.wide_maf(), MAF_COLUMNS),
        "100 columns, gzip": (inputs.wide_maf_gz(), MAF_COLUMNS),
        "the GDC's columns": (inputs.gdc_maf(), GDC_COLUMNS),
    }
    for label, (path, columns) in files.items():
        source = f'cmd = "gzip -dc {path}"' if path.suffix == ".gz" else f'"{path}"'
        job = timer.r(
            "library(data.table); setDTthreads(0)", f'fread({source}, select = strsplit("{columns}", " ")[[1]])'
        )
        ours, fread = timer.in_turn(timer.python("gs.read_maf", f"gs.read_maf('{path}')"), job)
        yield Row(f"`read_maf`, 1M rows × {label}", ours, "`data.table::fread`", fread)
    ours = timer.alone(timer.genesift("mcgfinder", inputs.wide_maf()))
    yield Row("Default on the plain file: command", ours)


def pan_cancer(inputs: Inputs, timer: Timer) -> Iterator[Row]:
    for preset in ("default", "paper"):
        jobs = (timer.genesift("mcgfinder", inputs.cohort(n), "--preset", preset) for n in (1000, 10_000))
        small, large = timer.in_turn(*jobs)
        work = f"10,000 tumours, 3M mutations, {preset} preset: command"
        yield tenfold(work, large, "1,000 tumours", small)


def cohorts(_: Inputs, timer: Timer) -> Iterator[Row]:
    files = sorted((DATA / "tcga").iterdir())
    serial, ours = timer.in_turn(*(timer.genesift("mcgfinder", *files, "--per-file", f"--n-jobs={n}") for n in (1, -1)))
    yield Row(f"{len(files)} MC3 cohorts with reports, in parallel: command", ours, other_name="One job", other=serial)


CASES = [paper, brca, subgroups, wide_maf, pan_cancer, cohorts]

"""COCA from input to result."""

from itertools import chain

import numpy as np
import pandas as pd
from anndata import AnnData
from threadpoolctl import ThreadpoolController

from genesift.core.account import Account
from genesift.core.data import Expression, GeneSets
from genesift.core.options import record
from genesift.core.progress import track
from genesift.core.threads import in_threads, pieces
from genesift.genes.go import names_go_sets
from genesift.io.expression.read import read_expression
from genesift.io.gene_sets import read_known_sets
from genesift.methods.coca.kernels.profiles import side_by_side
from genesift.results import CocaResult, run_record
from genesift.results.coca import best_first

from . import tables
from .default.fit import DefaultPreset
from .description import describe_run
from .inputs.conditions import two_conditions
from .inputs.known_genes import find_known
from .inputs.preparation import Prepared, prepare
from .inputs.profiles import profiles_of
from .kernels.ranking import Ranking, rank
from .kernels.significance import CoordinationTest
from .options import CocaOptions
from .paper.fit import PaperPreset

# A result keeps expression for the heatmaps of its best sets only.
PROFILED_SETS = 10

_LIBRARIES = ThreadpoolController()


def run(expression: Expression, gene_sets: GeneSets, options: CocaOptions, seed: int) -> CocaResult:
    adata = read_expression(expression, options)
    account = Account(adata.uns.get("account"))
    sets = read_known_sets(gene_sets, account)
    conditions = None if options["conditions"] is None else two_conditions(options["conditions"], adata)

    # BLAS rounds differently with each number of threads. Ours are joblib's.
    with _LIBRARIES.limit(limits=1, user_api="blas"):
        data = prepare(adata, options, account, conditions, options["n_jobs"])
        known = find_known(sets, data.genes, adata.var_names.to_numpy(), options["min_genes"], account)
        rankings, pvalues = _rank_sets(data, known.positions, options, seed)

    summary = tables.sets_table(known.table, rankings, pvalues, options["q_threshold"])
    names = summary.loc[summary["skipped"] == "", "gene_set"].tolist()
    by_name = dict(zip(names, rankings, strict=True))
    best = [by_name[name] for name in best_first(summary)["gene_set"].head(PROFILED_SETS)]
    return CocaResult(
        genes=tables.genes_table(names, rankings, data.genes),
        sets=summary,
        samples=tables.samples_table(names, rankings, data),
        profiles=tables.profiles_table(best, data, options["center"]),
        clinical=_clinical(adata, np.sort(data.blocks.rows)),
        account=account.table(),
        run=run_record(
            "coca", record(CocaOptions, options), seed=seed, **describe_run(data, options, names_go_sets(gene_sets))
        ),
    )


def _rank_sets(
    data: Prepared, sets: list[np.ndarray], options: CocaOptions, seed: int
) -> tuple[list[Ranking], np.ndarray]:
    """The rankings, and the p-values. Sets hold positions in `data.genes`."""
    is_default = options["preset"] == "default"
    conditions = [
        profiles_of(data, group, center=options["center"], scaled=is_default, seed=seed) for group in data.groups
    ]
    pooled = side_by_side(conditions)
    # One random order of all genes settles every draw, so that no set's result depends on another set.
    order = np.random.default_rng(seed).permutation(len(data.genes))
    place = np.argsort(order)
    sets = [known[np.argsort(place[known])] for known in sets]
    preset: DefaultPreset | PaperPreset
    if is_default:
        preset = DefaultPreset(conditions, pooled, sets, order, center=options["center"], n_jobs=options["n_jobs"])
    else:
        preset = PaperPreset(conditions, pooled, options, order, seed)
    test = CoordinationTest(pooled)
    top = len(data.genes) if options["top"] == "all" else options["top"]

    def work(which: np.ndarray) -> list[tuple[int, Ranking, float]]:
        batch = [sets[i] for i in which]
        rankings = [rank(fit, conditions, known, top) for fit, known in zip(preset.fit(batch), batch, strict=True)]
        return list(zip(which, rankings, test.pvalues(batch), strict=True))

    # Sets of one size share their array operations, and with the largest first the threads end together.
    by_size = np.argsort([-len(known) for known in sets], kind="stable")
    batches = in_threads(work, [by_size[part] for part in pieces(len(sets), preset.batch_size)], options["n_jobs"])
    outcomes = sorted(track(chain.from_iterable(batches), "Ranking gene sets", len(sets)), key=lambda each: each[0])
    return [ranking for _, ranking, _ in outcomes], np.array([pvalue for _, _, pvalue in outcomes])


def _clinical(adata: AnnData, rows: np.ndarray) -> pd.DataFrame:
    annotation = adata.obs.iloc[rows].rename(columns={"sample": "sample_annotation"})
    return annotation.rename_axis("sample").reset_index()

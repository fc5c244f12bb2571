"""Results of any size and content, made without the engines, for the tests of figures and reports."""

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.options import complete
from genesift.methods.coca.options import CocaOptions
from genesift.methods.mcgfinder.options import McgfinderOptions
from genesift.results import CocaResult, McgfinderResult, run_record

CLASSES = ["Missense_Mutation", "Nonsense_Mutation", "Frame_Shift_Del", "Splice_Site", "In_Frame_Del"]
AWKWARD = ["$x$", r"$\nonsense{$", "<b>x</b>", "_x", "</script>", "a & b", "{{ 7 * 7 }}"]


def named(prefix, count, first=()):
    return [*first, *(f"{prefix}{number}" for number in range(len(first), count))]


def clinical(samples, groups):
    return pd.DataFrame(
        {
            "sample": samples,
            "group": np.resize(groups, len(samples)),
            "age": np.linspace(30, 80, len(samples)),
            "hours": np.arange(len(samples)) * 4 // len(samples) * 24,
        }
    )


def account(source, n_samples):
    counts = Account()
    counts.read(source, "samples", n_samples + 2)
    counts.leave_out(source, "samples", "listed twice", 2, ["<i>S1</i>", "S2"])
    return counts.table()


def drivers_result(n_samples=60, n_genes=400, n_drivers=12, *, names=(), preset="default", classes=CLASSES):
    rng = np.random.default_rng(0)
    genes, samples = np.array(named("GENE", n_genes, names)), np.array(named("S", n_samples))
    is_driver = np.arange(n_genes) < n_drivers
    rates = rng.uniform(0.002, 0.04, n_genes) if preset == "default" else np.full(n_genes, 0.02)
    mutated = rng.random((n_genes, n_samples)) < (rates + is_driver * 0.7 / np.arange(1, n_genes + 1) ** 0.6)[:, None]
    mutated[is_driver, 0] = True
    pvalues = np.sort(np.r_[10.0 ** -np.geomspace(5, 200, n_drivers), rng.uniform(0.001, 1, n_genes - n_drivers)])
    table = pd.DataFrame(
        {
            "gene": genes,
            "rank": np.arange(1, n_genes + 1),
            "pvalue": pvalues,
            "qvalue": np.minimum(pvalues * n_genes, 1),
            "significant": is_driver,
            "component": np.arange(n_genes) % 3 + 1,
            "n_mutated": mutated.sum(axis=1),
            "expected": rates * n_samples,
            "p_hotspot": np.where(np.arange(n_genes) % 2, np.nan, pvalues),
        }
    )
    rows, columns = np.nonzero(mutated[:100])
    ends = rng.integers(0, 30, (2, 40))
    ends = ends[:, ends[0] != ends[1]]
    return McgfinderResult(
        genes=table,
        samples=pd.DataFrame(
            {"sample": samples, "component": np.arange(n_samples) % 3 + 1, "n_mutated_genes": mutated.sum(axis=0)}
        ),
        components=table[["gene", "component", "pvalue", "qvalue"]].assign(score=1.0),
        mutations=pd.DataFrame(
            {"gene": genes[rows], "sample": samples[columns], "variant_class": rng.choice(classes, len(rows))}
        ),
        edges=pd.DataFrame({"gene_a": genes[ends[0]], "gene_b": genes[ends[1]]}),
        clinical=clinical(samples, list(names) or ["female", "male"]),
        account=account("mutations", n_samples),
        run=run_record(
            "mcgfinder",
            complete(McgfinderOptions, preset=preset),
            network="made up",
            methods=["It counted."],
        )
        | {"inputs": {"mutations": "cohort.maf"}},
    )


def members_result(n_samples=24, n_sets=1, top=80, *, names=(), preset="default", conditions=None, coordinated=True):
    rng = np.random.default_rng(0)
    genes, samples = named("GENE", top, names), named("S", n_samples, names)
    set_names = named("A process that takes a good many words to name, number ", n_sets, names[:n_sets])
    scores = 5 / np.arange(1, top + 1) ** 0.3
    pvalues = np.geomspace(1e-9 if coordinated else 0.2, 1, n_sets)
    sets = pd.DataFrame(
        {
            "gene_set": set_names,
            "n_known": 300,
            "n_found": rng.integers(5, 300, n_sets),
            "auc": 0.5 - np.log10(pvalues) / 20,
            "pvalue": pvalues,
            "qvalue": pvalues,
            "significant": pvalues < 0.05,
            "skipped": "",
        }
    )
    activity = np.sin(np.linspace(0, 6, n_samples))
    weights = pd.DataFrame({"sample": samples, "weight": activity / np.linalg.norm(activity), "activity": activity})
    ranking = pd.DataFrame({"gene": genes, "rank": np.arange(1, top + 1), "score": scores})
    ranking = ranking.assign(participation=scores, standard_error=0.2, known=np.arange(top) % 4 == 0)
    facts = {"n_genes": 5000, "n_samples": n_samples, "methods": ["It ranked."]}
    if conditions:
        weights["condition"] = np.resize(conditions, n_samples)
        ranking = ranking.assign(participation_first=1.0, participation_second=scores + 1)
        facts["conditions"] = list(conditions)
    profiles = pd.DataFrame({"gene": genes[:30]}).merge(weights.head(500), how="cross")
    return CocaResult(
        genes=sets[["gene_set"]].astype("category").merge(ranking.astype({"gene": "category"}), how="cross"),
        sets=sets,
        samples=sets[["gene_set"]].astype("category").merge(weights.astype({"sample": "category"}), how="cross"),
        profiles=profiles[["gene", "sample"]].assign(value=profiles["activity"] + rng.normal(0, 0.3, len(profiles))),
        clinical=clinical(samples, list(names) or ["female", "male"]),
        account=account("expression", n_samples),
        run=run_record("coca", complete(CocaOptions, preset=preset), seed=7, **facts)
        | {"inputs": {"expression": "expression.tsv"}},
    )

"""What opens for a gene, a subgroup and a sample in mCGfinder's report."""

from genesift.results import McgfinderResult
from genesift.results.palette import palette

from ._content import Card, Facts, Line, Marks, View
from ._table import Table

# The calls: on the cohort's own evidence, or only with more.
OWN, HELPED = "yes", "with earlier knowledge"
_EVIDENCE = ["p_recurrence", "p_truncating", "p_hotspot", "p_clustering", "p_subgroup", "p_combined"]

PAIR_COLUMNS = ["gene", "other", "relation", "n_both", "expected", "log_odds", "qvalue"]
_PROFILE_COLUMNS = ["share", "share_elsewhere", "n_mutated", "n_samples", "marks"]
ASSOCIATION_COLUMNS = [
    "column",
    "level",
    "component",
    "n",
    "share",
    "share_elsewhere",
    "median",
    "elsewhere",
    "qvalue",
]
SAMPLE_COLUMNS = ["sample", "component", "probability", "n_mutated_genes", "drivers"]
GROUP_COLUMNS = ["gene", "group", "n_mutated", "n_samples", "share", "log_odds", "qvalue"]


def cards(result: McgfinderResult, samples: Table) -> dict[str, Card]:
    return {"gene": _gene_card(result), "subgroup": _SUBGROUP_CARD, "sample": _sample_card(samples)}


def _gene_card(result: McgfinderResult) -> Card:
    inks, threshold = palette("mutation"), f"{result.run['parameters']['q_threshold']:g}"
    colours = {"missense": inks["Missense"], "truncating": inks["Nonsense"]}
    parts: list[Line | Facts | Marks | View] = [
        Line("Called, with q = {qvalue}.", {"significant": "yes"}),
        Line("This cohort's own evidence is enough for that: alone it gives q = {q_alone}.", {"call": OWN}),
        Line("The call rests on earlier knowledge: this cohort alone gives q = {q_alone}.", {"call": HELPED}),
        Line(
            f"Not called: q = {{qvalue}} is not below {threshold}, which does not prove it a passenger.", {"call": "no"}
        ),
        Line("This cohort alone, without earlier knowledge, gives q = {q_alone}.", {"call": "no"}),
        *[Line("The published test's q-values are far too small.")] * (result.run["preset"] == "paper"),
        Line("Samples with a mutation in it: {n_mutated}, where the background predicts {expected}."),
        Line("In patients, that is {ratio} times the expected number (95% interval {ratio_low} to {ratio_high})."),
        Line("Its mutations here are those of an oncogene.", {"role": "oncogene"}),
        Line("Its mutations here are those of a tumour suppressor.", {"role": "suppressor"}),
        Line("It has so many silent mutations that its count says little.", {"silent_excess": "yes"}),
        Facts("Effect", ["n_missense", "ratio_missense", "n_truncating", "ratio_truncating", "n_silent"]),
        Facts("Evidence in this cohort", _EVIDENCE),
        Facts(
            "Earlier knowledge",
            ["catalogue_cohorts", "catalogue_weight", "p_catalogue", "neighbours", "network_weight"],
        ),
        Marks("Mutations along the protein", "residues", "residue", "n_carriers", "label", "kind", colours, "length"),
        View("hotspots", ["hotspot", "n_carriers", "share", "changes", "n_catalogue"], "Hotspots"),
        View("profiles", ["component", *_PROFILE_COLUMNS], "By subgroup"),
        View("groups", GROUP_COLUMNS[1:], "By group"),
        View("pairs", PAIR_COLUMNS, "Pairs", only="significant", keys=["gene", "other"]),
        View("mutations", ["sample", "variant_class", "component"], "Samples"),
        View("copy_number", ["sample", "variant_class"], "Copy number, which is not tested"),
    ]
    return Card("genes", "gene", parts)


def _sample_card(samples: Table) -> Card:
    facts = Facts("", [name for name in samples.rows if name != "sample"])
    mutations = View("mutations", ["gene", "variant_class", "significant"], "Mutations in the leading genes")
    changes = View("copy_number", ["gene", "variant_class"], "Copy number")
    return Card("samples", "sample", [facts, mutations, changes])


_SUBGROUP_CARD = Card(
    "subgroups",
    "component",
    [
        Facts("", ["label", "n_samples", "n_patients", "stability", "burden", "markers"]),
        View("profiles", ["gene", *_PROFILE_COLUMNS], "Drivers", only="marks"),
        View("associations", [name for name in ASSOCIATION_COLUMNS if name != "component"], "Clinical make-up"),
        View("samples", [name for name in SAMPLE_COLUMNS if name != "component"], "Samples"),
        Facts("Kinds of passenger mutation", ["C>A", "C>G", "C>T", "T>A", "T>C", "T>G", "indels"]),
    ],
    "Subgroup ",
)

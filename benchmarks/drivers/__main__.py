"""Print the figures of docs/driver-accuracy.md: python -m benchmarks.drivers [TABLE ...]"""

import sys

from . import known_genes, null_cohorts, panels, simulations, weights

TABLES = {
    "census": known_genes.against_peers,
    "cohorts": known_genes.in_every_cohort,
    "passengers": null_cohorts.false_calls,
    "panels": panels.cut_panels,
    "hidden": panels.hidden_panels,
    "fdr": simulations.false_discovery_rates,
    "reach": simulations.unknown_drivers,
    "intervals": simulations.interval_coverage,
    "subgroups": simulations.subgroup_power,
    "weights": weights.fitted_powers,
}

for name in sys.argv[1:] or TABLES:
    if name not in TABLES:
        sys.exit(f"There is no table named {name}. The tables are: {', '.join(TABLES)}.")
    print(f"\n{name}\n{TABLES[name]().round(3).to_string()}", flush=True)

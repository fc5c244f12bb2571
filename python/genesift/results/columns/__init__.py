"""What each column of a result means, said once: the report, the manual's reference and R's help show these."""

from . import coca, drivers, subgroups

ACCOUNT = {
    "input": "The input that was read.",
    "unit": "What is counted. The counts of one input and unit add up to what was read.",
    "outcome": "Used, or why not.",
    "count": "How many.",
    "examples": "The first few.",
}
LEFT_OUT = {
    "input": ACCOUNT["input"],
    "unit": "What is counted.",
    "reason": "Why it was left out.",
    "name": "The gene, sample or set, or the cell that was the cause.",
    "gene": "The gene of a mutation.",
    "count": "How many; blank if not known.",
}
_SHARED = {"clinical": {"sample": "The sample. Its annotation follows."}, "account": ACCOUNT, "left_out": LEFT_OUT}

# By method, table and column.
MEANINGS: dict[str, dict[str, dict[str, str]]] = {
    "mcgfinder": drivers.TABLES | subgroups.TABLES | _SHARED,
    "coca": coca.TABLES | _SHARED,
}

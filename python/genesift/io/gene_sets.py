"""Gene sets, from any source, as a mapping from names to genes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..account import Account


def read_gene_sets(source: Any, account: Account) -> dict[str, list[str]]:
    if isinstance(source, str | Path):
        rows = [line.split("\t") for line in Path(source).read_text().splitlines() if line]
        is_gmt = len(rows[0]) > 2
        source = {row[0]: row[2:] for row in rows} if is_gmt else {Path(source).stem: [row[0] for row in rows]}
    if not isinstance(source, Mapping):
        source = {"genes": source}
    account.read("gene sets", "sets", len(source))
    return {str(name): list(dict.fromkeys(filter(None, genes))) for name, genes in source.items()}

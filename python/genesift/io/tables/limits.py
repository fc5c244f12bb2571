"""Limits on the size of input. They lie far above real data, and stop a wrong or hostile file early."""

from genesift.core.errors import InputError

# Some fifty times the rows of TCGA's pan-cancer MAF.
TEXT_BYTES = 64 << 30
ROWS = 200_000_000
# A line of a million samples' values.
LINE_BYTES = 32 << 20
# Unlike text, a workbook and a dense matrix are in memory whole, which here takes some 4 GB.
WORKBOOK_BYTES = 2 << 30
DENSE_VALUES = 500_000_000
# A mutation matrix, nearly all zeros, shrinks 130 times. A gzip bomb shrinks up to 1,000 times.
EXPANSION = 200
ANY_EXPANSION_BYTES = 128 << 20


def check(name: str, amount: int, limit: int, what: str, remedy: str = "Check that it is the right file.") -> None:
    if amount > limit:
        raise InputError(f"{name} is beyond the limit of {limit:,} {what}. {remedy}")


def check_expansion(name: str, unpacked: int, packed: int) -> None:
    if unpacked > ANY_EXPANSION_BYTES and packed:
        check(name, unpacked // packed, EXPANSION, "times its compressed size", "If it is real data, unpack it first.")

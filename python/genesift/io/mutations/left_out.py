"""Rows of mutations in the account's list: by the cell that was the cause, and by gene."""

import numpy as np

from genesift.core.account import Account

from .category_codes import Coded


def leave_out_rows(account: Account, reason: str, cause: Coded, gene: Coded) -> None:
    if not len(gene.codes):
        return
    cause, gene = cause.sorted(), gene.sorted()
    pairs, counts = np.unique(cause.codes.astype(np.int64) * len(gene.names) + gene.codes, return_counts=True)
    causes, genes = np.divmod(pairs, len(gene.names))
    account.leave_out("mutations", "rows", reason, counts, cause.names.to_numpy()[causes], gene.names.to_numpy()[genes])

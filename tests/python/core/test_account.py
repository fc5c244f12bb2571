"""The account adds up, and lists all that it leaves out."""

import anndata
import numpy as np
import pandas as pd

from genesift.core.account import LEFT_OUT_COLUMNS, Account, leave_out_genes


def listed(account):
    return account.tables()["left_out"].iloc[:, 2:].astype(object).replace({pd.NA: None}).to_numpy().tolist()


def test_every_name_is_listed():
    account, names = Account(), [f"G{n}" for n in range(40)]
    account.read("expression", "genes", 100)
    account.leave_out("expression", "genes", "constant", 40, iter(names))
    assert account.table()["examples"].tolist() == ["", "G0, G1, G2, G3, G4, ..."]
    assert listed(account) == [["constant", name, "", 1] for name in names]


def test_counts_go_with_names_where_they_are_known():
    account = Account()
    account.leave_out("a", "rows", "each", np.array([2, 3]), ["Intron", "Intron"], ["TP53", "KRAS"])
    account.leave_out("a", "rows", "nameless", 7)
    account.leave_out("a", "rows", "in all", 5, ["x", 1])
    account.leave_out("a", "rows", "none", 0, ["y"])
    assert listed(account) == [
        ["each", "Intron", "TP53", 2],
        ["each", "Intron", "KRAS", 3],
        ["nameless", "", "", 7],
        ["in all", "x", "", None],
        ["in all", "1", "", None],
    ]
    assert account.table()["examples"].tolist() == ["", "Intron", "", "x, 1"]
    assert account.used("a", "rows") == -17


def test_an_account_goes_on_from_a_file(tmp_path):
    first = Account()
    assert list(first.tables()["left_out"]) == LEFT_OUT_COLUMNS
    first.read("a", "genes", 3)
    first.leave_out("a", "genes", "early", 1, ["NA"])
    with anndata.settings.override(allow_write_nullable_strings=True):
        anndata.AnnData(uns=first.tables()).write_h5ad(tmp_path / "a.h5ad")
    later = Account.of(anndata.read_h5ad(tmp_path / "a.h5ad").uns)
    later.leave_out("a", "genes", "late", 1, ["B"])
    assert listed(Account().include(later)) == [["early", "NA", "", 1], ["late", "B", "", 1]]
    assert later.used("a", "genes") == 1


def test_a_gene_takes_its_rows_along():
    account = Account()
    account.read("mutations", "rows", 4)
    account.read("mutations", "genes", 3)
    adata = anndata.AnnData(uns={"mutations": pd.DataFrame({"gene": pd.Categorical(list("ABBB"))})})
    leave_out_genes(account, adata, "unknown", pd.Index(["B", "C"]))
    assert (account.used("mutations", "rows"), account.used("mutations", "genes")) == (1, 1)
    assert listed(account)[-1] == ["unknown", "B", "B", 3]

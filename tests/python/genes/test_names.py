import pandas as pd

from genesift.genes.names import annotation, current_symbols, is_human_gene, match


def test_old_symbols_and_ids_become_todays_symbol():
    names = ["MLL2", "MLL3", "7157", "ENSG00000141510", "ENSG00000141510.17", "TP53", "C11orf30"]
    assert current_symbols(names) == ["KMT2D", "KMT2C", "TP53", "TP53", "TP53", "TP53", "EMSY"]


def test_an_id_shared_with_a_copy_or_readthrough_is_the_genes():
    assert current_symbols(["ENSG00000160201", "ENSG00000204209"]) == ["U2AF1", "DAXX"]


def test_unknown_names_stay_as_they_are():
    names = ["NA", "Unknown", "Trp53", "YAL001C", "1-Mar", ""]
    assert current_symbols(names) == names
    assert not is_human_gene(names).any()


def test_a_current_symbol_is_never_taken_for_another_genes_nickname():
    symbols = annotation()["symbol"].to_list()
    assert current_symbols(symbols) == symbols


def test_match_prefers_the_name_as_written():
    assert match(["MLL2", "KMT2D", "8085", "BRCA1"], ["MLL2", "KMT2D"]).tolist() == [0, 1, 1, -1]
    assert match(["MLL2"], ["KMT2D"], exact=True).tolist() == [-1]
    assert match(["ENSMUSG00000059552.4"], ["ENSMUSG00000059552"]).tolist() == [0]


def test_former_symbols_agree_with_hgnc(shared_data):
    hgnc = pd.read_csv(shared_data / "genes/hgnc.tsv.gz", sep="\t", keep_default_na=False)
    hgnc = hgnc[hgnc.locus_type == "gene with protein product"]
    former = hgnc.assign(old=hgnc.prev_symbols.str.split("|")).explode("old")
    former = former[(former.old != "") & ~former.old.isin(hgnc.symbol)].drop_duplicates("old", keep=False)
    ours, theirs = pd.Series(current_symbols(former.old)), pd.Series(current_symbols(former.symbol))
    assert (ours == theirs).mean() > 0.9
    assert ((ours != theirs) & (ours != former.old.to_numpy())).mean() < 0.005

"""Where genes lie. What a row's place makes of an old symbol is tested with the reader."""

from genesift.genes.names import current_symbols
from genesift.genes.places import genome_order


def test_neighbours_share_a_chromosome():
    tp53, wrap53, kras, unknown = genome_order(["TP53", "WRAP53", "3845", "no such gene"]).tolist()
    assert tp53[0] == wrap53[0] != kras[0]
    assert 7_660_000 < tp53[1] < wrap53[1] < 7_700_000
    assert unknown == [-1, -1]


def test_a_shared_name_is_the_gene_that_once_bore_it():
    assert current_symbols(["HIST1H2BG", "KIAA0664", "ODZ3", "C6ORF165"]) == ["H2BC8", "CLUH", "TENM3", "CFAP206"]

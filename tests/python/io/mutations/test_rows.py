"""What a row's verdict, position, genome and ids make of it."""

import pandas as pd
import pytest

from genesift import GenesiftWarning, InputError, read_maf
from reading_files import entries, outcomes, write

MISSENSE = "Missense_Mutation"
pytestmark = pytest.mark.filterwarnings("error")


def table(**columns):
    frame = pd.DataFrame({"Hugo_Symbol": "TP53", "Variant_Classification": MISSENSE, **columns})
    return frame.assign(Tumor_Sample_Barcode=[f"s{n:02}" for n in range(len(frame))])


def kept(frame, **options):
    return [frame["FILTER"][int(sample[1:])] for sample, _ in entries(read_maf(frame, **options))]


REMARKS = ["PASS", ".", "", "wga", "native_wga_mix,oxog", "StrandBias", "common_in_exac", "Tier1"]
REJECTED = ["germline", "panel_of_normals", "weak_evidence;strand_bias", "LowEVS", "PASS;common_variant", "wga,own"]


def test_rejected_rows_are_left_out_and_listed():
    frame = table(FILTER=REMARKS + REJECTED)
    assert kept(frame) == REMARKS
    adata = read_maf(frame)
    assert outcomes(adata, "rows") == {"used": 8, "failed a filter": 6}
    assert adata.uns["left_out"][["name", "gene", "count"]].to_numpy().tolist() == [
        [flags, "TP53", 1] for flags in sorted(REJECTED)
    ]
    assert kept(frame, keep_filters=["LowEVS", "own,weak_evidence"]) == [*REMARKS, "LowEVS", "wga,own"]
    assert kept(frame, keep_filters="all") == REMARKS + REJECTED
    assert kept(frame, pass_only=True) == REMARKS[:3]
    with pytest.raises(InputError, match="`keep_filters`"):
        read_maf(table(FILTER=REJECTED))


def test_the_gdcs_open_files_keep_every_row():
    frame = table(FILTER=["PASS", "panel_of_normals"], GDC_FILTER="")
    assert kept(frame) == ["PASS", "panel_of_normals"]
    assert kept(frame.assign(vcf_region="x")) == kept(frame, pass_only=True) == ["PASS"]


@pytest.mark.parametrize("cell", ["1.79E+08", "1,79E+08", "1.7940e+08", "1.79e+08", "179000000.0", "179,000,000"])
def test_a_rounded_position_is_unknown(cell, tmp_path):
    frame = table(Start_Position=[cell] * 3 + ["7577120"], HGVSp_Short=["p.P9L", "p.P39L", "p.P69L", "p.R273H"])
    with pytest.warns(GenesiftWarning, match="rounded 3 positions"):
        adata = read_maf(
            write(tmp_path / "a.maf", frame.assign(Tumor_Sample_Barcode="a").to_csv(sep="\t", index=False))
        )
    assert adata.uns["mutations"][["residue", "position"]].to_numpy().tolist() == [
        [69, 0],
        [39, 0],
        [9, 0],
        [273, 7577120],
    ]
    assert outcomes(adata, "positions") == {"used": 1, "rounded by a spreadsheet": 3}


def test_exact_positions_in_any_spelling():
    cells = [
        "7,577,120",
        "7.577.120",
        "7 577 120",
        "7'577'120",
        "75,77,120",
        "7577120,0",
        "7,577,120.00",
        "7.577120E+06",
    ]
    positions = read_maf(table(Start_Position=[*cells, "1e+05", "NA"])).uns["mutations"]["position"]
    assert list(positions) == [7577120] * 8 + [100000, 0]


def test_another_species_shows_in_its_build_or_chromosomes():
    assert read_maf(table(NCBI_Build=["CanFam3.1"])).uns["foreign_genome"] == "CanFam3.1"
    adata = read_maf(read_maf(table(Chromosome=["chr23", "chr31", "chr38"])))
    assert adata.uns["foreign_genome"] == "chromosomes 31, 38"
    assert list(adata.uns["mutations"]["chromosome"]) == ["23", "31", "38"]
    human = ["GRCh37", "hg38", "37", "36.1", "b37", "hs37d5", "GRCh37-lite", "T2T-CHM13v2", "NA", ".", "__UNKNOWN__"]
    assert "foreign_genome" not in read_maf(table(NCBI_Build=human, Chromosome="25")).uns


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("MLL2", {"Chromosome": "12"}, "MLL2"),
        ("MLL2", {"Chromosome": "chr19"}, "KMT2B"),
        ("MLL4", {"Entrez_Gene_Id": 8085}, "KMT2D"),
        ("MLL4", {"Entrez_Gene_Id": 7157}, "MLL4"),
        ("ODZ3", {"Chromosome": "23"}, "TENM1"),
        ("HIST1H2BG", {"Chromosome": "6", "Start_Position": 26158500}, "H2BC5"),
        ("KIAA1529", {"Chromosome": "9", "Start_Position": 100099381}, "CCDC180"),
        ("KIAA1529", {"Gene": "ENSG00000197816"}, "CCDC180"),
        ("KIAA1529", {"Chromosome": "9"}, "KIAA1529"),
        ("invented", {"Chromosome": "9", "Start_Position": 100099381}, "invented"),
        ("2-Sep", {"Entrez_Gene_Id": 4735}, "SEPTIN2"),
        ("MLL2", {"Chromosome": "19", "NCBI_Build": "CanFam3.1"}, "MLL2"),
    ],
)
def test_a_row_settles_an_old_symbol(name, row, expected):
    assert list(read_maf(table(Hugo_Symbol=[name], **row)).var_names) == [expected]


@pytest.mark.parametrize(("tp53", "position", "expected"), [(7675088, 97337099, "CCDC180"), (7517845, 100099381, None)])
def test_the_other_rows_show_the_build(tp53, position, expected):
    frame = table(Hugo_Symbol=["TP53", "KIAA1529"], Chromosome=[17, 9], Start_Position=[tp53, position])
    assert read_maf(frame).var_names[0] == (expected or "KIAA1529")


def test_copy_number_rows_are_kept_apart():
    frame = table(Hugo_Symbol=["TP53", "MYC"], Variant_Classification=[MISSENSE, "Amp"], Variant_Type=["SNP", "CNV"])
    assert read_maf(read_maf(frame)).uns["copy_number"].to_numpy().tolist() == [["MYC", "s01", "Amp"]]

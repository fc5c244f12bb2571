"""Small files for the tests of the readers, and ways to compare what was read."""

import gzip

from genesift.core.account import Account

GENES = ["TP53", "KRAS", "EGFR", "PTEN", "BRAF", "NRAS"]
MAF_HEADER = [
    *["Hugo_Symbol", "Note", "Chromosome", "Start_Position", "Reference_Allele", "Tumor_Seq_Allele2"],
    *["Variant_Classification", "Tumor_Sample_Barcode", "HGVSp_Short", "Remark"],
]
MAF_ROWS = [
    ["TP53", "seen, twice", "17", "7577120", "C", "T", "Missense_Mutation", "007", "p.R273H", ""],
    ["TP53", "", "17", "7578406", "C", "T", "Missense_Mutation", "007", "p.R175H", "ok"],
    ["KRAS", "a; b", "12", "25398284", "C", "T", "Missense_Mutation", "NA", "p.G12D", ""],
    ["EGFR", "", "7", "55249063", "G", "A", "Silent", "NA", "p.Q787=", "ok"],
    ["PTEN", "", "10", "89717770", "A", "-", "Frame_Shift_Del", "case 3", "p.K267Rfs*9", ""],
    ["BRAF", "", "7", "140453136", "A", "T", "Silent", "quiet", "p.L597L", "ok"],
    ["NRAS", "", "1", "115258000", "C", "T", "Intron", "intronic", "", ""],
]
MAF = [MAF_HEADER, *MAF_ROWS]


def text(rows, separator="\t", quote=False):
    def cell(value):
        return f'"{value}"' if quote or separator in str(value) else str(value)

    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


def write(path, content):
    """Rows, text or bytes, compressed if the name ends in .gz."""
    content = text(content) if isinstance(content, list) else content
    content = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
    return path


def entries(adata, layer=None):
    """The values that are not zero, by sample and gene."""
    cells = (adata.X if layer is None else adata.layers[layer]).tocoo()
    return {
        (adata.obs_names[i], adata.var_names[j]): v for i, j, v in zip(cells.row, cells.col, cells.data, strict=True)
    }


def cohort(adata):
    """Everything that an engine sees of a MAF."""
    rows = adata.uns["mutations"].astype(object).to_numpy().tolist()
    return list(adata.obs_names), list(adata.var_names), entries(adata), entries(adata, "silent"), rows


def outcomes(account, unit, source=None):
    table = account.table() if isinstance(account, Account) else account.uns["account"]
    table = table[(table["unit"] == unit) & (table["input"] == (source or table["input"].iloc[0]))]
    return dict(zip(table["outcome"], table["count"], strict=True))


def edges(network):
    cells = network.adjacency.tocoo()
    pairs = zip(cells.row, cells.col, cells.data, strict=True)
    assert (network.adjacency != network.adjacency.T).nnz == 0
    return {(network.genes[i], network.genes[j]): weight for i, j, weight in pairs if i <= j}

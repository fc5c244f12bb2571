import pandas as pd
import pytest

import genesift as gs
from genesift.core.barcodes import most_specific


@pytest.mark.parametrize("sample", ["TCGA-AA-3500-01A", "TCGA.AA.3500.01A", "tcga_aa_3500_01a", "TCGA-AA-3500-01A-01R"])
def test_annotation_and_other_data_types_match_the_same_spellings(sample):
    maf = pd.DataFrame(
        {"Hugo_Symbol": ["TP53"], "Tumor_Sample_Barcode": [sample], "Variant_Classification": ["Missense_Mutation"]}
    )
    clinical = pd.DataFrame({"patient_id": ["TCGA-AA-3501", "TCGA-AA-3500"], "stage": ["I", "IV"]})
    assert gs.read_maf(maf, clinical=clinical).obs["stage"].tolist() == ["IV"]
    assert gs.match_samples([sample], clinical["patient_id"])["match"].tolist() == ["TCGA-AA-3500"]


def test_the_most_specific_name_describes_a_sample():
    names = ["TCGA-AA-3500", "TCGA-AA-3500-01", "TCGA-AA-3500-01A", "TCGA-AA-3501-11A", "s1"]
    samples = ["TCGA.AA.3500.01A.02D", "TCGA-AA-3500-01B", "TCGA-AA-3500-06A", "TCGA-AA-3501-01A", "s1", "s10"]
    assert most_specific(samples, names) == [2, 1, 0, -1, 4, -1]

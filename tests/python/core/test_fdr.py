import numpy as np
from scipy.stats import false_discovery_control

from genesift.core.fdr import benjamini_hochberg


def test_a_missing_p_value_is_no_test():
    pvalues = np.random.default_rng(0).random(50) ** 3
    pvalues[[0, 17]] = np.nan
    qvalues, tested = benjamini_hochberg(pvalues), ~np.isnan(pvalues)
    assert np.isnan(qvalues[~tested]).all()
    np.testing.assert_allclose(qvalues[tested], false_discovery_control(pvalues[tested]))

"""From what was read to the arrays that the presets take, with the errors and notes that users see.

These names are for other folders: the simple rivals prepare their data as COCA does.
"""

from .conditions import sample_labels, two_conditions
from .known_genes import find_known
from .preparation import LEAST_SAMPLES, Prepared, prepare

__all__ = ["LEAST_SAMPLES", "Prepared", "find_known", "prepare", "sample_labels", "two_conditions"]

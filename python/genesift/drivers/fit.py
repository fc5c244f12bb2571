"""What a preset of mCGfinder hands to the runner."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Fit:
    """The tables of `McgfinderResult` in any row order, less rank and significant, and facts for the record."""

    genes: pd.DataFrame
    samples: pd.DataFrame
    components: pd.DataFrame
    facts: dict[str, Any] = field(default_factory=dict)

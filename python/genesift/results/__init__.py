"""Results: plain tables and a record of the run. Figures, reports and R need nothing else."""

from .base import FORMAT_VERSION, Result, run_record
from .coca import CocaResult
from .cohorts import CohortResults
from .mcgfinder import McgfinderResult

RESULT_TYPES: dict[str, type[Result]] = {kind.method: kind for kind in (McgfinderResult, CocaResult)}

__all__ = ["FORMAT_VERSION", "RESULT_TYPES", "CocaResult", "CohortResults", "McgfinderResult", "Result", "run_record"]

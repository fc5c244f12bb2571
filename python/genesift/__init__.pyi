from . import datasets as datasets
from . import evaluate as evaluate
from . import get as get
from . import pl as pl
from . import tl as tl
from .api.coca import coca as coca
from .api.files import read_result as read_result
from .api.files import write as write
from .api.files import write_report as write_report
from .api.join import driver_sets as driver_sets
from .api.join import join as join
from .api.mcgfinder import mcgfinder as mcgfinder
from .api.mcgfinder import mcgfinder_cohorts as mcgfinder_cohorts
from .api.r import to_anndata as to_anndata
from .api.r import to_r as to_r
from .api.reading import read_maf as read_maf
from .core.barcodes import match_samples as match_samples
from .core.errors import GenesiftError as GenesiftError
from .core.errors import GenesiftWarning as GenesiftWarning
from .core.errors import InputError as InputError
from .core.errors import OutputError as OutputError
from .genes.go import go_sets as go_sets
from .results import CocaResult as CocaResult
from .results import CohortResults as CohortResults
from .results import McgfinderResult as McgfinderResult

__version__: str

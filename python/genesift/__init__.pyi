from . import datasets as datasets
from . import evaluate as evaluate
from . import get as get
from . import pl as pl
from . import tl as tl
from ._barcodes import match_samples as match_samples
from ._coca import coca as coca
from ._cohorts import mcgfinder_cohorts as mcgfinder_cohorts
from ._files import read_result as read_result
from ._files import write as write
from ._join import driver_sets as driver_sets
from ._join import join as join
from ._mcgfinder import mcgfinder as mcgfinder
from .bridge import to_anndata as to_anndata
from .bridge import to_r as to_r
from .errors import GenesiftError as GenesiftError
from .errors import GenesiftWarning as GenesiftWarning
from .errors import InputError as InputError
from .errors import OutputError as OutputError
from .genes.go import go_sets as go_sets
from .io.mutations import read_maf as read_maf
from .report import write_report as write_report
from .results import CocaResult as CocaResult
from .results import McgfinderResult as McgfinderResult

__version__: str

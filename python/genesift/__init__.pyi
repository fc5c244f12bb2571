from .errors import GenesiftError as GenesiftError
from .errors import GenesiftWarning as GenesiftWarning
from .errors import InputError as InputError
from .errors import OutputError as OutputError
from .results import CocaResult as CocaResult
from .results import McgfinderResult as McgfinderResult

__version__: str

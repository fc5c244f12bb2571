"""Find cancer driver genes (mCGfinder) and pathway members (COCA)."""

import lazy_loader

from ._version import __version__ as __version__
from .core.process import rare_sweeps as _rare_sweeps

# The public names are listed in __init__.pyi and load on first use, so that `genesift --help` is instant.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = _rare_sweeps()(_load)

"""Find cancer driver genes (mCGfinder) and pathway members (COCA)."""

import lazy_loader

from ._version import __version__ as __version__

# The public names are listed in __init__.pyi and load on first use, so that `genesift --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

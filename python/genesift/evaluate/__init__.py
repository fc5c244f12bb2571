"""The evaluations and the simple rivals of both papers. Each takes any tool's ranking and returns a DataFrame."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""A result as one HTML page that works offline."""

from ._page import render

__all__ = ["render"]

"""A result as one HTML page that works offline."""

from ._drawing import drawing_aside
from ._page import begin_report

__all__ = ["begin_report", "drawing_aside"]

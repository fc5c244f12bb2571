"""A result as one HTML page that works offline."""

from ._page import render, write_report

__all__ = ["render", "write_report"]

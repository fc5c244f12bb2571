"""Text or a workbook, as cells and numbers."""

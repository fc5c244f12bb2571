"""The experiments of both papers, redone as far as the data allows."""

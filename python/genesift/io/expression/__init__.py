"""Expression: tables, GCT, GEO and h5ad, with their probes and samples."""

"""Files and tables in, as AnnData, networks and gene sets."""

"""Files and tables in, result files out."""

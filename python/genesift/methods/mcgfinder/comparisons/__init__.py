"""What is tested on a finished result: pairs of genes, clinical groups and columns, and cohorts side by side."""

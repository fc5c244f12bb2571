"""Every option's name, default, help and range, written once for Python, R and the command line.

Nothing here imports NumPy or pandas: `genesift --help` is built from these classes.
"""

"""The default preset. fit.py runs it, and the rest are its kernels."""

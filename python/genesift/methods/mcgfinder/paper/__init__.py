"""The method as published. fit.py runs it, and the rest are its kernels."""

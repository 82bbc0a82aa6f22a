"""Kernels: numeric loops that are written in Python, compiled when the package is built, and loaded as machine code."""

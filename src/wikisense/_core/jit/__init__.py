"""Compiles hot loops with Numba, and caches them."""

"""Benchmarks of the library, the compile time and the search."""

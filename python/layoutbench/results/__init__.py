"""Reads result files into typed records. Nothing here compares two times."""

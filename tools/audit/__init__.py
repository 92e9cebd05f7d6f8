"""Holds a result to its targets: the advice, the twins and the controls."""

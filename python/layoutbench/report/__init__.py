"""Presents verdicts: the terminal, the page, the figures and the files. `main` is plot.py."""

from .plot_command import main

__all__ = ["main"]

"""Puts verdicts into words, for the terminal, the page and the files alike."""

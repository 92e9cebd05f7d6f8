"""Writes the published summaries, and the figures and pictures of the manual."""

"""Writes the published reports, and the figures in the manual."""

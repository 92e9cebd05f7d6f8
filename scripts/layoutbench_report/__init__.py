"""The code behind plot.py and compare.py. Internal: docs/report.md states what is public."""

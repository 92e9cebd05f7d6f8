#!/usr/bin/env python3
"""Plots, report.html and verdicts.json from result files."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

from layoutbench.commands import plot

if __name__ == "__main__":
    plot()

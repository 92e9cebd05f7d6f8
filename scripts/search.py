#!/usr/bin/env python3
"""Looks for layouts that beat the presets. `run.sh FILE.cu --search` calls it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

from layoutbench.entry import launch

if __name__ == "__main__":
    launch("layoutbench.search.command")

#!/usr/bin/env python3
"""What changed between two result files; exit status 1 on a regression."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

from layoutbench.commands import compare

if __name__ == "__main__":
    compare()

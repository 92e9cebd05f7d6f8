#!/usr/bin/env python3
"""Looks for layouts that beat the presets. `run.sh FILE.cu --search` calls it."""

from layoutbench_report.entry import launch

if __name__ == "__main__":
    launch("layoutbench_search.command")

#!/usr/bin/env python3
"""What changed between two result files; exit status 1 on a regression."""

from layoutbench_report.entry import launch

if __name__ == "__main__":
    launch("layoutbench_report.report.compare_command")

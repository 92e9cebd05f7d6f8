#!/usr/bin/env python3
"""Plots, report.html and verdicts.json from result files."""

from layoutbench_report.entry import launch

if __name__ == "__main__":
    launch("layoutbench_report.report")

"""Runs benchmarks under Nsight Compute, and reads its counters."""

import csv
import itertools
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from layoutbench.entry import InputError

# How the unit of each metric starts: releases differ between `ns` and `nsecond`.
Metrics = Mapping[str, str]
BENCHMARK = re.compile(r"\b(?:kernel|program)/[^\"]*?/n:\d+")


@dataclass
class Launch:
    # From the NVTX range around it. Empty if the log has none.
    benchmark: str
    counters: dict[str, float] = field(default_factory=dict)


def profile(
    ncu: str, metrics: Metrics, binary: Path, flags: list[str], counters: Path, result: Path
) -> None:
    command = [
        *(ncu, "--clock-control", "none", "--nvtx", "--nvtx-include", "layoutbench@samples/"),
        # With L2 flushed first, the counters would miss the lines that the kernel leaves dirty.
        *("--cache-control", "none"),
        *("--metrics", ",".join(metrics), "--csv", "--print-units", "base"),
        *("--log-file", str(counters), str(binary.absolute()), "--profile", *flags),
        f"--benchmark_out={result}",
    ]
    try:
        status = subprocess.run(command, stdout=sys.stderr, check=False).returncode
    except FileNotFoundError:
        raise InputError(f"{ncu} was not found; give Nsight Compute's path with --ncu") from None
    if status:
        raise InputError(f"{ncu} ended with status {status}; its log is {counters}")


def _benchmark(row: Mapping[str, str]) -> str:
    ranges = "".join(value for heading, value in row.items() if "Push/Pop" in str(heading))
    found = BENCHMARK.search(ranges)
    return found[0] if found else ""


def read_launches(path: Path, metrics: Metrics) -> list[Launch]:
    """In order. The log has messages around the table."""
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    table = itertools.dropwhile(lambda line: not line.startswith('"ID"'), lines)
    launches: dict[str, Launch] = {}
    try:
        for row in csv.DictReader((line for line in table if line.startswith('"')), restval=""):
            if (metric := row["Metric Name"]) in metrics:
                if not row["Metric Unit"].startswith(metrics[metric]):
                    raise ValueError(f"the unit is {row['Metric Unit']}; use --print-units base")
                launch = launches.setdefault(row["ID"], Launch(_benchmark(row)))
                launch.counters[metric] = float(row["Metric Value"].replace(",", ""))
        for launch in launches.values():
            if absent := metrics.keys() - launch.counters.keys():
                raise ValueError(f"a launch lacks {min(absent)}")
    except (KeyError, ValueError, csv.Error) as error:
        raise InputError(f"{path}: not a table of Nsight Compute's counters: {error}") from None
    return list(launches.values())

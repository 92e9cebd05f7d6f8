#!/usr/bin/env python3
"""Checks that the library's kernels, by every route, are within 3% of their hand-written twins."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

MOST = 1.03
SUFFIX = "_twin"


def ratios(rows: list[dict[str, Any]]) -> dict[str, list[float]]:
    """For each twin, the times of the library's kernels in the same cell over its own."""
    timed = [row for row in rows if row.get("verified") and "control" not in row["keys"]]
    found = {}
    for twin in timed:
        path = twin["keys"].get("path", "")
        if path.endswith(SUFFIX):
            wanted = twin["keys"] | {"path": path.removesuffix(SUFFIX), "route": None}
            same = (row for row in timed if row["keys"] | {"route": None} == wanted)
            found[twin["name"]] = [row["real_time"] / twin["real_time"] for row in same]
    return {name: each for name, each in found.items() if each}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", type=Path, help="a result.json with twins")
    found = ratios(json.loads(parser.parse_args(argv).result.read_bytes())["benchmarks"])
    for name, each in found.items():
        print(f"{min(each):.3f} to {max(each):.3f}  {name}")
    if not found:
        parser.error("the result has no twin beside a kernel of the library")
    return int(max(map(max, found.values())) > MOST)


if __name__ == "__main__":
    sys.exit(main())

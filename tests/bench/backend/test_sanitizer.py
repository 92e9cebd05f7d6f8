"""Every kernel under compute-sanitizer."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from programs import Program

# One value of each axis that is chosen at run time, since the others run the same code.
CELLS = "cold/(n:|touched:|params:|index:local|access:divergent|op:.*8191)"
# These run hundreds of times around each cell, and are watched once, with the conversions.
HELPERS = ("convert_records", "digest_column", "scan_stripes")


def selections(layoutbench):
    """Program, filter and sizes. The sizes are whole tiles and a tail, in every loop and copy."""
    cells = layoutbench.names("--backend=cuda", "--benchmark_filter=^kernel/", "--n=1")
    for workload in sorted({name.split("/")[1] for name in cells}):
        yield "layoutbench", f"^kernel/{workload}/.*{CELLS}", 601 if workload == "nbody" else 1101
    yield "tests/records", "^kernel/.*cold", "1,3,33,601"
    yield "tests/bodies", "^kernel/fresh(_columns)?/", "1,601"
    yield "tests/steps", "^program/(sand|sieve|own_kernels)/layout:[^,]*/route.*cold", "1,601"
    yield "layoutbench", "^launch/.*cost:device", 1
    for record in ("drift", "floats5", "floats59", "mesh56", "particle136", "weights18"):
        yield "layoutbench", f"^convert/{record}/.*(library|naive)", 2111


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck"])
def test_compute_sanitizer_finds_nothing(gpu, layoutbench, tmp_path_factory, tool):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("needs compute-sanitizer")

    def watch(program, pattern, sizes):
        sanitizer = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=9"]
        if tool == "racecheck" and not pattern.startswith("^convert"):
            for helper in HELPERS:
                sanitizer += ["--kernel-name-exclude", f"kns={helper}"]
        selection = ["--backend=cuda", f"--benchmark_filter={pattern}", f"--n={sizes}"]
        return program(*selection, "--profile", before=sanitizer)

    # Most of the sanitizer's time is spent on the host.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            pool.submit(watch, Program(path, tmp_path_factory.mktemp(tool)), pattern, sizes)
            for path, pattern, sizes in selections(layoutbench)
        ]
    for outcome in (run.result() for run in runs):
        assert outcome.status == 0, outcome.stdout[-4000:]
        assert outcome.having("verified")

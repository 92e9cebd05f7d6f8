"""scripts/profile.sh, proved from a real capture."""

import sqlite3
import statistics
from contextlib import closing

import pytest

from programs import LAYOUTS, ROOT, ROUTES, keys, run, strict_json

SCRIPT = ROOT / "scripts/profile.sh"
CELLS = "^(kernel/drift/.*path:tuned/cache:cold|transfer/drift/.*h2d/host:pinned)"
SELECTION = [f"--benchmark_filter={CELLS}", "--n=2^25"]


def test_a_missing_profiler_is_a_clear_error(tmp_path):
    done = run(SCRIPT, env={"NSYS": str(tmp_path / "nsys")})
    assert done.returncode == 2
    assert "cannot find nsys; install Nsight Systems" in done.stderr


class Capture:
    def __init__(self, folder, *flags):
        done = run(SCRIPT, *flags, env={"LAYOUTBENCH_RESULTS": str(folder)})
        if "cannot find nsys" in done.stderr or "libdw" in done.stderr:
            pytest.skip("needs a working nsys")
        assert done.returncode == 0, done.stderr
        self.result = strict_json((folder / "profile/result.json").read_text())
        with closing(sqlite3.connect(folder / "profile/layoutbench.sqlite")) as database:
            self.ranges = database.execute(
                "SELECT value, start, end, color FROM NVTX_EVENTS JOIN StringIds ON textId = id "
                "WHERE end IS NOT NULL AND domainId != 0"
            ).fetchall()
            self.kernels = database.execute(
                "SELECT value, start, end FROM CUPTI_ACTIVITY_KIND_KERNEL "
                "JOIN StringIds ON demangledName = id"
            ).fetchall()
            self.copies = database.execute(
                "SELECT bytes, start, end FROM CUPTI_ACTIVITY_KIND_MEMCPY"
            ).fetchall()


def inside(outer, events):
    return [event for event in events if outer[1] <= event[1] and event[2] <= outer[2]]


def test_every_cell_has_its_ranges_and_its_time_agrees_with_ours(gpu, layoutbench, tmp_path):
    capture = Capture(tmp_path, *SELECTION)
    ours = layoutbench(
        "--backend=cuda", *SELECTION, "--benchmark_filter=^kernel/drift/.*tuned/.*cold"
    )
    ratios = []
    for row in capture.result["benchmarks"]:
        if "verified" not in row:
            continue
        (cell,) = (r for r in capture.ranges if f"{r[0]}/manual_time" == row["name"])
        phases = {phase[0]: phase for phase in inside(cell, capture.ranges)}
        assert phases.keys() >= {"set-up", "upload", "check", "samples"}
        assert len({phase[3] for phase in phases.values()}) == len(phases)
        if row["name"].startswith("transfer/"):
            copied = sum(copy[0] for copy in inside(phases["transfer"], capture.copies))
            assert copied >= row["moved_bytes"]
            continue
        (kernel,) = inside(phases["samples"], capture.kernels)
        for word in ("drift", keys(row)["layout"], keys(row)["route"]):
            assert word.replace("_", "") in kernel[0].lower().replace("_", "")
        ratios.append((kernel[2] - kernel[1]) / ours.only(row["name"])["real_time"])
    print(f"nsys over ours: {min(ratios):.4f} {statistics.median(ratios):.4f} {max(ratios):.4f}")
    assert ratios == pytest.approx([1] * len(LAYOUTS) * (len(ROUTES) - 1), abs=0.03)


def test_a_capture_holds_one_cell(gpu, tmp_path):
    cell = "kernel/drift/layout:soa/route:symbol/path:tuned/cache:cold/n:1024"
    capture = Capture(tmp_path, f"--capture={cell}", "--benchmark_filter=^kernel/drift/.*n:1024/")
    launched = {name for name, _, _ in capture.kernels if "route_" in name}
    assert len(launched) == 1
    assert "route_symbol" in launched.pop()

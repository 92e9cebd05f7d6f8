"""scripts/profile.sh, proved from a real capture."""

import sqlite3
from contextlib import closing

import pytest

from programs import BUILD, LAYOUTS, ROOT, ROUTES, keys, run, strict_json
from tools.nsight.check_nsys import Event, read_capture

SCRIPT = ROOT / "scripts/profile.sh"
CELLS = "^(kernel/drift/.*path:tuned/cache:cold|transfer/drift/.*h2d/host:pinned)"
SELECTION = [f"--benchmark_filter={CELLS}", "--n=2^22"]
# Leaves its call as the report, and runs the program.
NOTING_NSYS = """\
#!/bin/sh
call="$*"
while [ "$1" != -o ]; do shift; done
echo "$call" >"$2.nsys-rep"
shift 2
exec "$@"
"""


def test_a_missing_profiler_is_a_clear_error(tmp_path):
    done = run(SCRIPT, env={"NSYS": str(tmp_path / "nsys")})
    assert done.returncode == 2
    assert "cannot find nsys; install Nsight Systems" in done.stderr


def test_a_capture_names_one_benchmark_to_nsys_and_a_wrong_name_moves_nothing(tmp_path):
    nsys = tmp_path / "nsys"
    nsys.write_text(NOTING_NSYS)
    nsys.chmod(0o755)
    env = {"NSYS": str(nsys), "LAYOUTBENCH_RESULTS": str(tmp_path), "LAYOUTBENCH_BUILD": str(BUILD)}
    cell = "kernel/drift/layout:soa/route:argument/path:scalar/cache:cold/n:64"
    done = run(SCRIPT, "--backend=host", "--n=64", f"--Capture={cell}/manual_time", env=env)
    assert done.returncode == 0, done.stderr
    report = tmp_path / "profile/layoutbench.nsys-rep"
    assert f"-c nvtx -p {cell}@layoutbench " in report.read_text()
    (row,) = strict_json(report.with_name("result.json").read_text())["benchmarks"]
    assert row["name"] == f"{cell}/manual_time"

    done = run(SCRIPT, "--backend=host", "--n=65", "--capture", cell, env=env)
    assert (done.returncode, report.exists()) == (2, True)


class Capture:
    def __init__(self, folder, *flags):
        done = run(SCRIPT, *flags, env={"LAYOUTBENCH_RESULTS": str(folder)})
        if "cannot find nsys" in done.stderr or "libdw" in done.stderr:
            pytest.skip("needs a working nsys")
        assert done.returncode == 0, done.stderr
        self.result = strict_json((folder / "profile/result.json").read_text())
        self.path = folder / "profile/layoutbench.sqlite"
        self.ranges, self.kernels = read_capture(self.path)

    def query(self, text):
        with closing(sqlite3.connect(self.path)) as database:
            return database.execute(text).fetchall()


def test_every_cell_has_its_ranges_and_its_own_kernel(gpu, tmp_path):
    capture = Capture(tmp_path, *SELECTION)
    colours = dict(capture.query("SELECT start, color FROM NVTX_EVENTS"))
    copies = capture.query("SELECT bytes, start, end FROM CUPTI_ACTIVITY_KIND_MEMCPY")
    kernels = set()
    for row in (row for row in capture.result["benchmarks"] if "verified" in row):
        (cell,) = (each for each in capture.ranges if f"{each.name}/manual_time" == row["name"])
        phases = {phase.name: phase for phase in filter(cell.holds, capture.ranges)}
        assert phases.keys() >= {"set-up", "upload", "check", "samples"}
        assert len({colours[phase.start] for phase in phases.values()}) == len(phases)
        if row["name"].startswith("transfer/"):
            sizes = (size for size, *span in copies if phases["transfer"].holds(Event("", *span)))
            assert sum(sizes) >= row["moved_bytes"]
            continue
        # The kernel that restores the inputs after the check may run that late too.
        (kernel,) = (
            k for k in capture.kernels if phases["samples"].holds(k) and "route_" in k.name
        )
        for word in ("drift", keys(row)["layout"], keys(row)["route"]):
            assert word.replace("_", "") in kernel.name.lower().replace("_", "")
        kernels.add(kernel.name)
    assert len(kernels) == len(LAYOUTS) * (len(ROUTES) - 1)


def test_a_capture_holds_one_cell(gpu, tmp_path):
    cell = "kernel/drift/layout:soa/route:symbol/path:tuned/cache:cold/n:1024"
    capture = Capture(tmp_path, f"--capture={cell}", "--benchmark_filter=^kernel/drift/.*n:1024/")
    launched = {kernel.name for kernel in capture.kernels if "route_" in kernel.name}
    assert len(launched) == 1
    assert "route_symbol" in launched.pop()

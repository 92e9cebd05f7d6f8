"""layoutbench-profile: runs the chosen benchmarks once each under Nsight Systems."""

import glob
import os
import shutil
from dataclasses import replace

from ..arguments import TIMED, Flags, any_of
from ..entry import InputError, say
from ..system import places
from ..system.processes import call, output_of
from .benchmark import answer, build_benchmark
from .call import read_call
from .folders import claim, move_to_earlier, own_folder

USAGE = """[FILE.cu] [--capture=NAME] [OPTIONS] [-- COMPILER FLAGS AND SOURCES]
Runs each chosen benchmark once under Nsight Systems, and leaves its report in results/profile.
--capture records only the benchmark of that name. OPTIONS are those of the benchmark:
"""
NSYS_FLAGS = ("profile", "-t", "cuda,nvtx", "-s", "none", "--cpuctxsw=none", "--export=sqlite")


def _find_nsys() -> str:
    cuda = glob.escape(os.environ.get("CUDA_HOME") or "/usr/local/cuda")
    patterns = [
        f"{cuda}/bin/nsys",
        "/opt/nvidia/nsight-systems*/*/bin/nsys",
        f"{cuda}/nsight-systems*/bin/nsys",
        # Nsight Compute brings a copy along.
        "/opt/nvidia/nsight-compute/*/host/target-linux-*/nsys",
        f"{cuda}/nsight-compute*/host/target-linux-*/nsys",
    ]
    found = (path for pattern in patterns for path in sorted(glob.glob(pattern)))  # noqa: PTH207
    candidates = [os.environ["NSYS"]] if os.environ.get("NSYS") else ["nsys", *found]
    for candidate in filter(None, map(shutil.which, candidates)):
        return candidate
    raise InputError(
        "cannot find nsys; install Nsight Systems or Nsight Compute, or set NSYS to its path"
    )


def _capture_flags(cell: str, command: list[str]) -> list[str]:
    """Make nsys record only the NVTX range of that benchmark."""
    if cell + TIMED not in output_of([*command, "--benchmark_list_tests"]).splitlines():
        raise InputError(
            f"--capture: '{cell}' is not among the selected names; see --benchmark_list_tests"
        )
    return ["-c", "nvtx", "-p", f"{cell}@layoutbench", "--capture-range-end=stop"]


def main(argv: list[str]) -> int:
    called, nsys = read_call(argv), _find_nsys()
    flags = Flags(called.flags.without("--capture") | {"--profile": None})
    cell = None
    if "--capture" in called.flags:
        cell = (called.flags["--capture"] or "").removesuffix(TIMED)
        flags.setdefault("--benchmark_filter", f"^{any_of([cell])}{TIMED}")
    if not called.measures:
        return answer(replace(called, flags=flags), USAGE)
    folder = own_folder("profile")
    with claim(folder):
        benchmark = build_benchmark(called, places.build_folder())
        if status := benchmark.check(flags):
            return status
        capture = [] if cell is None else _capture_flags(cell, benchmark.command(flags))
        move_to_earlier(folder)
        flags.setdefault("--benchmark_out", str(folder / "result.json"))
        report = folder / "layoutbench.nsys-rep"
        output = ["-o", str(report.with_suffix(""))]
        status = call([nsys, *NSYS_FLAGS, *capture, *output, *benchmark.command(flags)])
        if not report.is_file():
            raise InputError(
                f"nsys left no report in {folder}; "
                "if it could not import its stream, install libdw (libdw1)"
            )
        say(f"Open {report} in Nsight Systems.")
        return status

"""Checks that the times of cold kernels are within 3% of those that Nsight Systems reports.

Both come from a whole run, with its flush of L2 and its rounds. A run with --profile would not do:
it launches each kernel once, at one address, and with no flush.
"""

import sqlite3
import statistics
import subprocess
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from layoutbench.arguments import Parser
from layoutbench.entry import InputError, run
from layoutbench.results.reading import read_result

TOLERANCE = 0.03
# Our events lie a few microseconds outside the kernel, so it must take some hundreds.
SELECTION = ("--benchmark_filter=^kernel/drift/.*path:tuned/cache:cold", "--n=2^26")


class Event(NamedTuple):
    name: str
    start: int
    end: int

    def holds(self, other: "Event") -> bool:
        return self.start <= other.start and other.end <= self.end


def read_capture(path: Path) -> tuple[list[Event], list[Event]]:
    """The program's NVTX ranges and its kernels, from an export of nsys."""
    queries = (
        "SELECT value, start, end FROM NVTX_EVENTS JOIN StringIds ON textId = id "
        "WHERE end IS NOT NULL AND domainId != 0",
        "SELECT value, start, end FROM CUPTI_ACTIVITY_KIND_KERNEL "
        "JOIN StringIds ON demangledName = id",
    )
    with closing(sqlite3.connect(path)) as database:
        try:
            ranges, kernels = ([Event(*row) for row in database.execute(q)] for q in queries)
        except sqlite3.OperationalError as error:
            raise InputError(f"nsys could not trace this GPU ({error})") from None
    return ranges, kernels


def profiled_times(ranges: list[Event], kernels: list[Event]) -> dict[str, float]:
    """The median duration in nanoseconds of the kernel that each benchmark times."""
    timed = [kernel for kernel in kernels if "route_" in kernel.name]
    cells = [each for each in ranges if each.name.startswith("kernel/")]
    durations: dict[str, list[int]] = defaultdict(list)
    for samples in (each for each in ranges if each.name == "samples"):
        for cell in (each for each in cells if each.holds(samples)):
            durations[cell.name] += [k.end - k.start for k in timed if samples.holds(k)]
    return {name: statistics.median(each) for name, each in durations.items() if each}


def compare(ours: dict[str, float], profiled: dict[str, float]) -> int:
    if not ours or ours.keys() - profiled.keys():
        raise InputError("needs cold kernels of the library, and each of them in the capture")
    ratios = {name: profiled[name] / time for name, time in ours.items()}
    met = {name: abs(ratio - 1) <= TOLERANCE for name, ratio in ratios.items()}
    print(f"{'':<5}{'ours, us':>10}{'nsys, us':>10}{'ratio':>8}")
    for name, ratio in ratios.items():
        times = f"{ours[name] / 1e3:>10.1f}{profiled[name] / 1e3:>10.1f}"
        print(f"{'ok' if met[name] else 'MISS':<5}{times}{ratio:>8.3f}  {name}")
    print(f"{min(ratios.values()):.3f} to {max(ratios.values()):.3f}, for {len(ratios)} kernels.")
    return 0 if all(met.values()) else 1


def main(argv: list[str]) -> int:
    parser = Parser(
        description=__doc__,
        epilog="Other flags, such as --n=2^27, go to the binary.",
        allow_abbrev=False,
    )
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("--nsys", default="nsys", help="Nsight Systems' command")
    arguments, flags = parser.parse_known_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        result, capture = Path(folder, "result.json"), Path(folder, "capture.sqlite")
        measure = [str(arguments.binary.absolute()), "--backend=cuda", *SELECTION, *flags]
        nsys = [arguments.nsys, "profile", "-t", "cuda,nvtx", "-s", "none", "--cpuctxsw=none"]
        nsys += ["--export=sqlite", "-o", str(capture.with_suffix(""))]
        # Our times come from a run of their own, since a profiler slows the events.
        for command in ([*nsys, *measure], [*measure, f"--benchmark_out={result}"]):
            if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
                raise InputError(f"{command[0]} failed; see above")
            if not capture.exists():
                raise InputError("nsys left no report; install libdw (libdw1), if that is missing")
        ours = {cell.name: cell.time_ns for cell in read_result(result).cells if cell.measured}
        return compare(ours, profiled_times(*read_capture(capture)))


if __name__ == "__main__":
    run(main)

"""Times the build of a small file, and of bodies that read every byte of a longer and longer array.

One of 128 bytes may take three times as long as the small file. From one length to the next, the
time may grow as the columns do. `taskset` gives the check fewer cores.
"""

import os
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from layoutbench.arguments import Parser
from layoutbench.build.compiler_flags import CompilerFlags
from layoutbench.build.user_file import user_project
from layoutbench.entry import InputError, run
from layoutbench.system.places import build_folder
from tools import ROOT

SMALL = ROOT / "examples/cross_section.cu"
WIDE_COLUMNS, MOST_WIDE = 128, 3
SOURCE = """#include <layoutbench/benchmark.hpp>
struct Histogram { unsigned moment; unsigned char bins[COLUMNS]; };
LAYOUTBENCH_RECORD(Histogram, moment, bins);
struct Spread {
  using Record = Histogram;
  using Reads = layoutbench::Fields<&Histogram::bins>;
  using Writes = layoutbench::Fields<&Histogram::moment>;
  LAYOUTBENCH_HD void operator()(Histogram& h) const {
    h.moment = 0;
    for (int k = 0; k < COLUMNS; ++k) h.moment += (h.bins[k] - k) * (h.bins[k] - k);
  }
};
LAYOUTBENCH_WORKLOAD(Spread, "spread");
"""


def build_seconds(label: str, source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file, build = Path(folder, "timed.cu"), Path(folder, "build")
        file.write_text(source, encoding="utf-8")
        project = user_project(file, CompilerFlags(), build_folder(), gpu_only=True)
        project.configure(build)
        start, before = time.monotonic(), os.times().children_user
        built = subprocess.run(["cmake", "--build", build], capture_output=True, text=True)
        seconds, busy = time.monotonic() - start, os.times().children_user - before
    if built.returncode:
        raise InputError(f"{label} does not compile:\n{built.stdout}{built.stderr}")
    print(f"{label:<14}{seconds:6.1f} s, and {busy:.0f} s on all cores together", flush=True)
    return seconds


def with_columns(count: int) -> float:
    return build_seconds(f"{count} columns", SOURCE.replace("COLUMNS", str(count)))


def main(argv: list[str]) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("--columns", type=int, nargs="*", default=[20, 200, 2000])
    counts = sorted(parser.parse_args(argv).columns)
    small = build_seconds("a small file", SMALL.read_text("utf-8"))
    ratios = [(f"{WIDE_COLUMNS} columns over it", with_columns(WIDE_COLUMNS) / small, MOST_WIDE)]
    ratios += [
        (f"{more} columns over {fewer}", longer / shorter, more // fewer)
        for (fewer, shorter), (more, longer) in pairwise((n, with_columns(n)) for n in counts)
    ]
    for label, ratio, most in ratios:
        print(f"{'ok' if ratio <= most else 'MISS':<5}{label}: {ratio:.1f}, of at most {most}")
    return 0 if all(ratio <= most for _, ratio, most in ratios) else 1


if __name__ == "__main__":
    run(main)

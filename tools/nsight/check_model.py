"""Sets the modelled DRAM bytes of kernel cells against Nsight Compute's counters.

With --sectors, the L1 sectors that are replayed from a trace.
"""

import json
import subprocess
import sys
from pathlib import Path

from layoutbench.arguments import Parser
from layoutbench.entry import InputError, run
from layoutbench.results.reading import read_result
from layoutbench.results.records import Cell
from layoutbench.results.selecting import at_largest_size, grouped

from .compute import Metrics, profile, read_launches

READ, WRITE = "dram__bytes_read.sum", "dram__bytes_write.sum"
BYTES = dict.fromkeys((READ, WRITE), "byte")
SECTORS = {f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum": "sector" for op in ("ld", "st")}
SECTOR_TOLERANCE = 0.02
STREAMING = ("drift", "fields", "population")
STREAMING_TOLERANCE, RANDOM_TOLERANCE = 0.05, 0.20
CSV_NAME, JSON_NAME = "counters.csv", "result.json"


def tolerance(cell: Cell) -> float | None:
    """None for a cell that is shown but has no target."""
    if cell.workload == "gather":
        by_index = {"sequential": STREAMING_TOLERANCE, "random": RANDOM_TOLERANCE}
        return by_index.get(cell.key("index"))
    return STREAMING_TOLERANCE if cell.workload in STREAMING else None


def read_counters(path: Path, metrics: Metrics) -> list[tuple[float, ...]]:
    return [tuple(one.counters[name] for name in metrics) for one in read_launches(path, metrics)]


def require_pairs(result: Path, cells: int, counters: Path, launches: int) -> None:
    if not cells or cells != launches:
        raise InputError(
            f"{result} has {cells} measured kernel cells and {counters} has {launches} "
            "launches; they must match one to one"
        )


def evaluate_sectors(counters: Path, result: Path) -> int:
    stored = json.loads(result.read_text(encoding="utf-8"))
    traces = {trace["group"]: trace["layouts"] for trace in stored.get("traces", [])}
    rows = [r for r in stored["benchmarks"] if r["keys"]["family"] == "kernel" and "verified" in r]
    launches = read_counters(counters, SECTORS)
    require_pairs(result, len(rows), counters, len(launches))
    print(f"{'':<5}{'loads':>13}{'stores':>13}{'replayed':>13}{'error':>9}  cell")
    met = []
    for row, (loads, stores) in zip(rows, launches, strict=True):
        counts = traces.get(row["group"], {}).get(row["keys"]["layout"])
        if counts and row["keys"]["path"] == "scalar":
            replayed = counts["load_sectors"] + counts["store_sectors"]
            error = replayed / (loads + stores) - 1 if loads + stores else float("inf")
            met.append(abs(error) <= SECTOR_TOLERANCE)
            print(
                f"{'ok' if met[-1] else 'MISS':<5}{loads:>13.0f}{stores:>13.0f}{replayed:>13}"
                f"{error:>+9.1%}  {row['name']}"
            )
    print(f"{sum(met)} of {len(met)} traced scalar cells are within {SECTOR_TOLERANCE:.0%}.")
    return 0 if met and all(met) and "trace_note" not in stored["context"] else 1


def evaluate(counters: Path, result: Path) -> int:
    kernels = [cell for cell in read_result(result).cells if cell.family == "kernel"]
    cells = [cell for cell in kernels if cell.measured]
    launches = read_counters(counters, BYTES)
    require_pairs(result, len(cells), counters, len(launches))
    print(f"{'':<5}{'read MB':>10}{'write MB':>10}{'model MB':>10}{'error':>9}{'target':>8}  cell")
    # Writes that are still in L2 when the kernel ends are not counted, which skews small sizes.
    variants = grouped(cells, lambda cell: (cell.workload, cell.axes)).values()
    large = {cell for variant in variants for cell in at_largest_size(variant)}
    met = []
    for cell, (read, written) in zip(cells, launches, strict=True):
        modelled, allowed = cell.moved_bytes or 0, tolerance(cell)
        error = modelled / (read + written) - 1 if read + written else float("inf")
        mark = target = ""
        if allowed and cell in large:
            met.append(abs(error) <= allowed)
            mark, target = "ok" if met[-1] else "MISS", f"{allowed:.0%}"
        print(
            f"{mark:<5}{read / 1e6:>10.1f}{written / 1e6:>10.1f}{modelled / 1e6:>10.1f}"
            f"{error:>+9.1%}{target:>8}  {cell.name}"
        )
    for cell in kernels:
        if not cell.measured:
            print(f"{cell.status}: {cell.name}: {cell.message}")
    print(f"{sum(met)} of {len(met)} cells with a target meet it.")
    return 0 if met and all(met) and all(cell.status != "failed" for cell in kernels) else 1


def main(argv: list[str]) -> int:
    parser = Parser(
        description=__doc__,
        epilog="Other flags, such as --n=2^26, go to the binary.",
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("binary", metavar="BINARY", type=Path, nargs="?")
    source.add_argument("--saved", metavar=("CSV", "JSON"), type=Path, nargs=2)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, default=Path("build/model"))
    parser.add_argument("--ncu", default="ncu", help="Nsight Compute's command")
    parser.add_argument("--workloads", default="|".join([*STREAMING, "gather"]), help="a regex")
    for key, default in (("layout", "[^/]*"), ("route", "argument")):
        parser.add_argument(f"--{key}", default=default, help=f"a regex (default: {default})")
    parser.add_argument("--path", help="a regex (default: tuned, and scalar with --sectors)")
    parser.add_argument("--sectors", action="store_true", help="check the trace's L1 sectors")
    parser.add_argument("--filter", help="a whole --benchmark_filter, in place of the four above")
    arguments, flags = parser.parse_known_args(argv)
    judge = evaluate_sectors if arguments.sectors else evaluate
    path = arguments.path or ("scalar" if arguments.sectors else "tuned")
    if arguments.saved:
        if flags:
            parser.error(f"--saved runs nothing, so {flags[0]} has no meaning")
        return judge(*arguments.saved)
    selection = arguments.filter or (
        f"^kernel/({arguments.workloads})/layout:({arguments.layout})/route:({arguments.route})"
        f"/path:({path})/cache:cold/"
    )
    arguments.output.mkdir(parents=True, exist_ok=True)
    counters, result = arguments.output / CSV_NAME, arguments.output / JSON_NAME
    flags.append(f"--benchmark_filter={selection}")
    metrics = SECTORS if arguments.sectors else BYTES
    profile(arguments.ncu, metrics, arguments.binary, flags, counters, result)
    if arguments.sectors:
        trace = [str(arguments.binary.absolute()), "--trace", "--profile", *flags]
        subprocess.run([*trace, f"--benchmark_out={result}"], stdout=sys.stderr, check=False)
    return judge(counters, result)


if __name__ == "__main__":
    run(main)

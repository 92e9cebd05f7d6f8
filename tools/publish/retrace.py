"""Adds traces to a result whose build is gone, from a later build of the same kernels.

`--trace` refuses that, since it cannot tell whether the kernels are the same. Nor can this script:
it is for a result whose sources have not changed. The times stay, and `traced_at` names the commit.
Unpack a published result with `xz -dk` first.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from layoutbench.arguments import Parser
from layoutbench.entry import InputError, run
from layoutbench.results.reading import read_result

# What `--trace` holds a result to, besides the model of the GPU.
BUILD_AND_CARD = ("build_id", "gpu_id", "driver", "toolkit")
AFTER_CONTEXT = '\n"workloads": ['


def call(binary: Path, *flags: str) -> None:
    if status := subprocess.run([binary.absolute(), *flags], stdout=sys.stderr).returncode:
        raise InputError(f"{binary} {flags[0]} ended with status {status}")


def context_of(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text("utf-8"))["context"])


def write_with_context(source: Path, context: dict[str, Any], target: Path) -> None:
    """The rest keeps its line for each entry."""
    _, mark, rest = source.read_text("utf-8").partition(AFTER_CONTEXT)
    if not mark:
        raise InputError(f"{source} was reformatted; give the file that --benchmark_out wrote")
    target.write_text(f'{{\n"context": {json.dumps(context, indent=2)},{mark}{rest}', "utf-8")


def main(argv: list[str]) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("result", metavar="RESULT", type=Path)
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="a new file")
    arguments = parser.parse_args(argv)
    binary, result, output = arguments.binary, arguments.result, arguments.output
    if output.exists():
        raise InputError(f"{output} exists; name a new file")
    steps = [cell for cell in read_result(result).cells if cell.is_choice and cell.measured]
    if not steps:
        raise InputError(f"{result} has no measured kernel or step")
    out = f"--benchmark_out={output}"
    # A tiny run tells this build and card.
    one = re.escape(steps[0].name.rpartition("/n:")[0])
    call(binary, "--profile", f"--benchmark_filter=^{one}/n:[0-9]+/manual_time", "--n=4096", out)
    now, then = context_of(output), context_of(result)
    write_with_context(result, then | {key: now.get(key) for key in BUILD_AND_CARD}, output)
    try:
        call(binary, "--trace", out)
    finally:
        note = {key: text for key, text in context_of(output).items() if key == "trace_note"}
        write_with_context(output, then | note | {"traced_at": now["commit"]}, output)
    return 1 if note else 0


if __name__ == "__main__":
    run(main)

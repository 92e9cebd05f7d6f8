"""Stands in for CMake and for the programs that it builds. It needs the standard library alone.

The folder of the link that calls it has `settings.json`, and gets a line in `calls` for each call.
"""

import json
import re
import sys
import time
from pathlib import Path

MEMBERS = "abcdef"
PRESETS = {"aos": "Aos", "soa": "Soa"}
SIZE = "n:1000"


def describe(layout, members):
    """As the library answers for a record whose members are all floats."""
    whole = [{"members": list(range(len(members))), "padded": False}]
    if "name" in layout:
        layout = {"groups": whole if layout["name"] == "aos" else [], "tile": 0}
    groups = [each for each in layout["groups"] if len(each["members"]) > 1]
    parts = (".".join(members[m] for m in g["members"]) + "=padded" * g["padded"] for g in groups)
    name = "aos" if groups == whole else "-".join(["groups", *parts]) if groups else "soa"
    name = f"aosoa{layout['tile']}" if layout["tile"] else name
    return {"name": name, "type": f"Layout<{name}>", "groups": groups, "tile": layout["tile"]}


def time_ns(layout, settings):
    """The kernel gathers b and e, and streams the others."""
    groups = [set(part.removesuffix("=padded").split(".")) for part in layout.split("-")[1:]]
    time = 1e6 + 1e5 * sum(len(each - set("be")) for each in groups)
    if settings.get("gathers", True) and not any(each >= set("be") for each in groups):
        time *= 2
    return {"aos": 3e6, "soa": time}.get(layout, time * 1.002)


def row(layout, rounds, settings):
    name = f"kernel/mine/layout:{layout}/route:argument/path:scalar/cache:cold/{SIZE}/manual_time"
    known = {"name": name, "group": f"kernel/mine/{SIZE}"}
    if re.search(settings.get("wrong", "^$"), layout):
        return known | {"run_type": "aggregate", "error_occurred": True, "error_message": "b is 7"}
    noise = settings.get("noise", 1e-4)
    times = [time_ns(layout, settings) * (1 + k % 2 * noise) for k in range(rounds)]
    return known | {"verified": 1, "time_unit": "ns", "real_time": times[0], "rounds": times}


def measure(flags, settings):
    chosen = re.search(r"layout:\((.*?)\)", flags.get("--benchmark_filter", ""))
    layouts = chosen[1].replace("\\", "").split("|") if chosen else PRESETS
    rounds = int(flags.get("--benchmark_repetitions", 10))
    context = {"layoutbench_schema": 1, "backend": "host", "seed": 1, "min_time": ""}
    workload = {
        **{"name": "mine", "axes": {}, "kernel_type": "Mine", "record_type": "R"},
        "columns": [{"name": m, "member": m, "bytes": 4, "access": "read"} for m in MEMBERS],
        "layouts": {
            name: {
                **{"type": f"layoutbench::{spelling}", "row_records": 1, "slots": [[0, 0]] * 6},
                "planes": [{"region": 0, "offset_bytes": 0, "stride_bytes": 4, "pitch_bytes": 4}],
            }
            for name, spelling in PRESETS.items()
        },
    }
    document = {
        "context": context | {"rounds_given": False},
        "workloads": [workload],
        "benchmarks": [row(layout, rounds, settings) for layout in layouts],
    }
    Path(flags["--benchmark_out"]).write_text(json.dumps(document))


def main(own, words):
    folder = own.resolve().parent
    settings = json.loads((folder / "settings.json").read_text())
    flags = dict(word.partition("=")[::2] for word in words)
    if "--rank" in flags:
        asked = json.loads(Path(flags["--rank"]).read_text())["describe"]
        Path(flags["--benchmark_out"]).write_text(json.dumps([describe(e, MEMBERS) for e in asked]))
        return
    kind = "compile" if "--build" in words else "measure" if own.name != "cmake" else ""
    if not kind or "--trace" in words:
        return
    with (folder / "calls").open("a") as calls:
        print(kind, own.name, *words, file=calls)
    done = (folder / "calls").read_text().splitlines()
    if sum(line.startswith(kind) for line in done) == settings.get(f"hanging_{kind}"):
        time.sleep(600)
    if kind == "measure":
        time.sleep(settings.get("first_run_seconds", 0) if own.name == "workload" else 0)
        measure(flags, settings)
        return
    time.sleep(settings.get("compile_seconds", 0))
    for source in Path(words[1]).glob("batch_*.cu"):
        if not re.search(settings.get("refused", "^$"), source.read_text().partition("\n")[2]):
            source.with_suffix("").symlink_to(own)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

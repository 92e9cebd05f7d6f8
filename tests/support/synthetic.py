"""Seeded result files with known answers, in the format of docs/result-format.md."""

import json
import random
import statistics

from layoutbench.results.shards import read_results
from layoutbench.verdicts.judging import judge

LAYOUTS = ("aos", "aos_aligned", "soa", "aosoa32", "aosoa128", "pitched", "blocks", "split")
ROUTES = ("argument", "constant", "symbol", "device_struct", "grid_constant", "nested", "texture")
CEILING, BUS, L2_BYTES = 3e12, 50e9, 50 * 2**20
LARGE = 2**24
# Bytes that drift moves for each record, to use 24.
MOVED = {"aos": 40, "aos_aligned": 64}
DRIFT_ACCESSES = ("update", "update", "read", "read", "none")


def kernel_name(layout, workload="drift", route="argument", path="tuned", axes="", **keys):
    cache, n = keys.get("cache", "cold"), keys.get("n", LARGE)
    axes = f"{axes}/" if axes else ""
    return f"kernel/{workload}/layout:{layout}/route:{route}/path:{path}/cache:{cache}/{axes}n:{n}"


def choice_name(choice, **keys):
    """For a choice written as "layout route path"."""
    layout, route, path = choice.split()
    return kernel_name(layout, route=route, path=path, **keys)


class Builder:
    def __init__(self, seed=1, rounds=10, noise=0.001, **context):
        self.random, self.rounds, self.noise = random.Random(seed), rounds, noise
        self.rows, self.workloads, self.programs = [], [], []
        self.more = {}
        self.context = {
            "layoutbench_schema": 1,
            "backend": "cuda",
            "gpu": "Test GPU",
            "gpu_id": "card-a",
            "build_id": "build-a",
            "l2_bytes": L2_BYTES,
            "ceilings": {"device_copy": CEILING, "h2d": BUS, "d2h": BUS},
            "seed": seed,
            "rounds": rounds,
            "shard_index": 1,
            "shard_count": 1,
            "complete": True,
            **context,
        }

    def _row(self, name, group, **fields):
        name += "/manual_time"
        self.rows.append({"name": name, "run_name": name, "group": group, **fields})
        return self.rows[-1]

    def add(self, name, time_ns, group="g", rounds=None, **fields):
        rounds = rounds or [
            time_ns * self.random.lognormvariate(0, self.noise) for _ in range(self.rounds)
        ]
        median = statistics.median(rounds)
        times = {"real_time": median, "cpu_time": median, "time_unit": "ns", "rounds": rounds}
        return self._row(name, group, run_type="iteration", verified=1, **times, **fields)

    def skip(self, name, group="g", message="does not fit"):
        self._row(name, group, run_type="aggregate", skipped=True, skip_message=message)

    def fail(self, name, group="g"):
        self._row(name, group, run_type="aggregate", error_occurred=True, error_message="wrong x")

    def layouts(self, times, control=1.0, fields=None, **keys):
        """One group with a cell for each layout, and a control on the first."""
        group = str(sorted(keys.items()))
        for layout, time_ns in times.items():
            self.add(kernel_name(layout, **keys), time_ns, group, **(fields or {}))
        layout, time_ns = next(iter(times.items()))
        self.add(kernel_name(layout, **keys) + "/control:1", time_ns * control, group)
        return self

    def choices(self, times, fields=None, **keys):
        for choice, time_ns in times.items():
            self.add(choice_name(choice, **keys), time_ns, str(keys), **(fields or {}))
        return self

    def describe(self, workload, axes="", accesses=DRIFT_ACCESSES, **fields):
        columns = [{"name": f"f{i}", "bytes": 4, "access": a} for i, a in enumerate(accesses)]
        self.workloads.append(
            {
                "name": workload,
                "axes": dict(key.split(":") for key in axes.split("/") if key),
                "record": "Body",
                "record_bytes": 4 * len(columns),
                "columns": columns,
                "layouts": {layout: layout_entry(layout, len(columns)) for layout in LAYOUTS},
                **fields,
            }
        )
        return self

    def document(self):
        described = {"workloads": self.workloads, "programs": self.programs}
        return {"context": self.context, **described, **self.more, "benchmarks": self.rows}

    def write(self, path):
        path.write_text(json.dumps(self.document(), indent=1), encoding="utf-8")
        return path

    def judge(self, folder):
        return judge(read_results([self.write(folder / "judged.json")])[0])


def layout_entry(layout, count):
    def plane(offset, stride, pitch):
        return {"region": 0, "offset_bytes": offset, "stride_bytes": stride, "pitch_bytes": pitch}

    entry = {"type": f"layoutbench::{layout.title().replace('_', '')}", "row_records": LARGE}
    if layout in MOVED:
        stride = 4 * count if layout == "aos" else -(-count // 4) * 16
        return entry | {
            "planes": [plane(0, stride, 0)],
            "slots": [[0, 4 * c] for c in range(count)],
        }
    tile = int(layout[5:]) if layout.startswith("aosoa") else LARGE
    planes = [plane(4 * tile * c, 4, 4 * tile * count) for c in range(count)]
    return entry | {"row_records": tile, "planes": planes, "slots": [[c, 0] for c in range(count)]}

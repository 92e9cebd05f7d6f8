"""Adds the rows and the description of a program to a synthetic result."""

import json

from layoutbench.report.verdict_file import verdicts_json
from synthetic import LARGE, LAYOUTS, layout_entry

PROGRAM_LAYOUTS = [layout for layout in LAYOUTS if layout != "split"]
# Particle in cell, in ms, by the layouts of Particle and Cell.
SORTED = {"aos": 3.05, "soa": 1.88, "aos,soa": 1.885, "soa,aos": 3.0, "aos,blocks": 2.4}
UNSORTED = {"aos": 3.3, "soa": 12.7, "aos,soa": 12.9, "soa,aos": 3.4, "aos,aos_aligned": 3.6}


class Steps:
    """One program at one value of its axes and one size. Types in lower case are plain arrays."""

    def __init__(self, builder, name="pic", types=("Particle", "Cell"), axes="", n=LARGE, **fields):
        self.builder, self.name = builder, name
        self.end = "/".join(filter(None, [axes, f"n:{n}"]))
        self.group = f"program/{name}/{self.end}"
        self.records = list(dict.fromkeys(t for t in types if not t.islower()))
        layouts = {layout: layout_entry(layout, 2) for layout in PROGRAM_LAYOUTS}
        addresses = {"columns": [{"bytes": 4}] * 2, "layouts": layouts}
        builder.programs.append(
            {
                "name": name,
                "axes": dict(key.split(":") for key in axes.split("/") if key),
                "program_type": "Pic",
                "takes": "on",
                "collections": [
                    {"type": t} | ({} if t.islower() else {"record": self.records.index(t)})
                    for t in types
                ],
                "records": [
                    {"record": t.rpartition("::")[2], "record_type": t, **addresses}
                    for t in self.records
                ],
                **fields,
            }
        )

    def cell(self, choice, suffix="", cache="cold"):
        """The name for a choice written as "layouts" or "layouts route"."""
        layout, route, *_ = *choice.split(), "argument"
        return f"program/{self.name}/layout:{layout}/route:{route}/cache:{cache}/{self.end}{suffix}"

    def row(self, choice):
        return f"{self.cell(choice)}/manual_time"

    def add(self, times_ms, suffix="", cache="cold", **fields):
        for choice, time_ms in times_ms.items():
            layouts = choice.split()[0].split(",")
            layouts *= len(self.records) // len(layouts)
            name = self.cell(choice, suffix, cache)
            self.builder.add(name, time_ms * 1e6, self.group, layouts=layouts, **fields)
        return self

    def conversion(self, collection, source, target):
        ends = f"from:{source}/to:{target}/method:library"
        return f"convert/{self.name}/{ends}/collection:{collection}/{self.end}"

    def convert(self, collection, layout, time_ms):
        """There and back, each in this time."""
        for ends in (("aos", layout), (layout, "aos")):
            name = self.conversion(collection, *ends)
            self.builder.add(name, time_ms * 1e6, f"convert/{collection}", useful_bytes=1e9)
        return self

    def transfer(self, collection, layout, time_ms):
        name = f"transfer/{self.name}/layout:{layout}/direction:h2d/host:pinned"
        name += f"/collection:{collection}/{self.end}"
        self.builder.add(name, time_ms * 1e6, f"transfer/{collection}", useful_bytes=1e8)
        return self


def pic(builder, name="pic", types=("Particle", "Cell", "int")):
    """With every kind of row, for two values of an axis."""
    for order, times in (("sorted", SORTED), ("unsorted", UNSORTED)):
        for n in (1024, 2**17):
            small = Steps(builder, name, types, f"order:{order}", n)
            small.add({layout: 0.01 + times[layout] * n / LARGE for layout in ("aos", "soa")})
        steps = Steps(builder, name, types, f"order:{order}").add(times)
        steps.add({"aos symbol": times["aos"] * 1.02, "soa symbol": times["soa"] * 1.02})
        steps.add({"aos": times["aos"]}, "/control:1")
        steps.add({layout: times[layout] for layout in ("aos", "soa")}, "/twin:1")
        steps.add(dict.fromkeys(times, 0.5), "/kernel:Push")
        steps.add({choice: time - 0.5 for choice, time in times.items()}, "/kernel:Deposit")
        for collection in (1, 2):
            steps.convert(collection, "soa", 2 / collection).transfer(collection, "soa", 2)
    return builder


def program_advice(builder, folder):
    document = json.loads(verdicts_json([builder.judge(folder)], []))
    return document["results"][0]["workloads"][0]["advice"]

"""Everything that a result says, computed once for the terminal, the page and the files."""

from dataclasses import dataclass

from ..results.records import Cell, Result, Variant, grouped
from .break_even import Payback, Step, device_paybacks, whole_steps
from .changes import Change, find_changes
from .contests import Contest, headline_contests, kernel_contests
from .controls import Noise, assess_noise
from .mixes import Mix, rank_mixes
from .stats import Comparison, compare


@dataclass(frozen=True)
class Workload:
    name: str
    cells: list[Cell]
    variants: list[Variant]
    # By dimension: layout, route and path.
    contests: dict[str, list[Contest]]
    # The layout contests that answer for each variant and path.
    headlines: list[Contest]
    mixes: list[Mix]
    changes: list[Change]
    paybacks: dict[Contest, list[Payback]]
    steps: list[Step]
    # The generic kernel against each hand-written one, by the twin's name.
    twins: dict[str, Comparison]


@dataclass(frozen=True)
class Verdicts:
    result: Result
    noise: Noise
    workloads: list[Workload]


def _twins(cells: list[Cell], noise: Noise) -> dict[str, Comparison]:
    usable = {c.name: c for c in cells if c.rankable and not c.is_control and not noise.refusal(c)}
    found = {}
    for name, twin in usable.items():
        path = f"/path:{twin.key('path')}"
        generic = usable.get(name.replace(path, path.removesuffix("_twin")))
        if generic and not twin.is_choice:
            found[name] = compare(generic, twin, floor=noise.floor(twin))
    return found


def _judge_workload(
    name: str, cells: list[Cell], variants: list[Variant], noise: Noise
) -> Workload:
    held = kernel_contests(cells, noise)
    contests = {d: [c for c in held if c.dimension == d] for d in ("layout", "route", "path")}
    headlines = headline_contests(contests["layout"])
    kernels = {c.key("kernel") for c in cells} | {s.axes.get("kernel", "") for s in variants}
    mixes = rank_mixes(contests["layout"], kernels - {""})
    largest = headline_contests([mix.contest for mix in mixes])
    return Workload(
        name=name,
        cells=cells,
        variants=variants,
        contests=contests,
        headlines=headlines,
        mixes=[mix for mix in mixes if mix.contest in largest],
        changes=[
            *find_changes([mix.contest for mix in mixes]),
            *find_changes(contests["layout"]),
            *find_changes(contests["route"]),
        ],
        paybacks={contest: device_paybacks(contest, cells) for contest in largest + headlines},
        steps=whole_steps(cells, noise),
        twins=_twins(cells, noise),
    )


def judge(result: Result) -> Verdicts:
    noise = assess_noise(result)
    variants = grouped(result.variants, lambda variant: variant.workload)
    by_workload = grouped(
        result.cells, lambda cell: "ceilings" if cell.family == "ceiling" else cell.workload
    )
    workloads = [
        _judge_workload(name, cells, variants.get(name, []), noise)
        for name, cells in by_workload.items()
    ]
    workloads.sort(key=lambda workload: not workload.headlines)
    return Verdicts(result, noise, workloads)

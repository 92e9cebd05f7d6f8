"""Everything that a result says, computed once for the terminal, the page and the files."""

from dataclasses import dataclass, replace

from ..results.records import Cell, Result, Variant
from ..results.searches import Search
from ..results.selecting import Neighbours, grouped
from .advice import Advice, advise
from .break_even import Payback, Step, advice_paybacks, device_paybacks, whole_steps
from .changes import Change, find_changes
from .choices import Choice
from .contests import Contest, headline_contests, kernel_contests
from .controls import Noise, assess_noise
from .mixes import Mix, rank_mixes
from .stats import Comparison, compare

FEW_WORKLOADS = 5


@dataclass(frozen=True)
class Workload:
    name: str
    cells: list[Cell]
    neighbours: Neighbours
    variants: list[Variant]
    advice: list[Advice]
    # By dimension: layout, route and path.
    contests: dict[str, list[Contest]]
    # The layout contests at the largest size, for each variant and path.
    headlines: list[Contest]
    mixes: list[Mix]
    changes: list[Change]
    paybacks: dict[Contest, list[Payback]]
    steps: list[Step]
    # The generic kernel against each hand-written one, by the twin's name.
    twins: dict[str, Comparison]
    searches: list[Search]

    @property
    def is_program(self) -> bool:
        return any(advice.is_program for advice in self.advice)

    def search_for(self, advice: Advice) -> Search | None:
        return next((search for search in self.searches if search.axes == dict(advice.axes)), None)

    def payback(self, advice: Advice, aos: Choice | None) -> Payback | None:
        """When converting to the advised layout pays, if its conversions were timed."""
        layout = advice.advised.layout if advice.advised else ""
        return advice_paybacks(advice, aos, self.neighbours).get(layout)


@dataclass(frozen=True)
class Verdicts:
    result: Result
    noise: Noise
    workloads: list[Workload]

    @property
    def advice(self) -> list[Advice]:
        return [advice for workload in self.workloads for advice in workload.advice]

    @property
    def is_suite(self) -> bool:
        """Whether these are the built-in workloads, or as many. A user's file has few."""
        built_in = self.result.runs[0].context.get("executable") == "layoutbench"
        return built_in or sum(bool(workload.advice) for workload in self.workloads) > FEW_WORKLOADS


def _without_twin(twin: Cell) -> Cell:
    """With the keys of the library's cell that this twin imitates."""
    if twin.family == "program":
        return replace(twin, keys={key: v for key, v in twin.keys.items() if key != "twin"})
    return replace(twin, keys={**twin.keys, "path": twin.path.removesuffix("_twin")})


def _twins(cells: list[Cell], noise: Noise) -> dict[str, Comparison]:
    timed = (c for c in cells if c.measured and not c.is_control and not noise.refusal(c))
    usable = {cell.identity(): cell for cell in timed}
    return {
        twin.name: compare(generic, twin, floor=noise.floor(twin))
        for twin in usable.values()
        if twin.is_twin
        if (generic := usable.get(_without_twin(twin).identity()))
    }


def _judge_workload(
    name: str, cells: list[Cell], variants: list[Variant], searches: list[Search], noise: Noise
) -> Workload:
    held = kernel_contests(cells, noise)
    contests = {d: [c for c in held if c.dimension == d] for d in ("layout", "route", "path")}
    headlines = headline_contests(contests["layout"])
    named = [cell.kernel for cell in cells if not cell.is_part]
    named += [variant.axes.get("kernel", "") for variant in variants]
    kernels = list(dict.fromkeys(filter(None, named)))
    mixes = rank_mixes(contests["layout"], set(kernels))
    largest = headline_contests([mix.contest for mix in mixes])
    neighbours = Neighbours(cells)
    return Workload(
        name=name,
        cells=cells,
        neighbours=neighbours,
        variants=variants,
        advice=advise(name, cells, kernels, noise),
        contests=contests,
        headlines=headlines,
        mixes=[mix for mix in mixes if mix.contest in largest],
        changes=[
            *find_changes([mix.contest for mix in mixes]),
            *find_changes(contests["layout"]),
            *find_changes(contests["route"]),
        ],
        paybacks={c: device_paybacks(c, neighbours) for c in largest + headlines},
        steps=whole_steps(cells, noise),
        twins=_twins(cells, noise),
        searches=searches,
    )


def judge(result: Result) -> Verdicts:
    noise = assess_noise(result)
    variants = grouped(result.variants, lambda variant: variant.workload)
    searches = grouped(result.searches, lambda search: search.workload)
    by_workload = grouped(
        result.cells, lambda cell: "ceilings" if cell.family == "ceiling" else cell.workload
    )
    workloads = [
        _judge_workload(name, cells, variants.get(name, []), searches.get(name, []), noise)
        for name, cells in by_workload.items()
    ]
    workloads.sort(key=lambda workload: not workload.advice)
    return Verdicts(result, noise, workloads)

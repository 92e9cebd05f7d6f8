"""The manual's tables of figures. Each function gives the headings, and then the rows."""

from collections.abc import Callable, Iterator

from layoutbench.report.folder import SUMMARY
from layoutbench.report.words import terms, units
from layoutbench.results.records import AOS, BASELINES, SOA, Cell
from layoutbench.verdicts.advice import Advice
from tools import ROOT

from .published import (
    FOLDER,
    GPU,
    PROGRAMS,
    SEARCHES,
    SUITE,
    advice_in,
    files,
    judged,
    largest_cell,
)

Rows = Iterator[list[str]]

NOT_MEASURED = "–"  # noqa: RUF001
RECORDS = {
    "floats5": "5 floats",
    "floats59": "59 floats",
    "weights18": "18 B, mixed",
}
ROUTE_EXAMPLES = "drift", "md, 64 B", "md, 60 KB", "lookup, uniform", "lookup, divergent"
RULE_LAYOUTS = (AOS, SOA)
# How a kernel uses a struct, the layout for that, and the example: an answer and its record type.
RULES = [
    ("1 of 16 floats, in order", SOA, "fields, touched 1", ""),
    ("4 of 5 floats, in order", SOA, "drift", ""),
    ("All 16 floats updated, in order", SOA, "fields, touched 16", ""),
    ("All 5 floats read, in order", AOS, "gather, sequential", ""),
    ("One value from each neighbour", SOA, "lbm", "Site"),
    ("Sorted lookups", SOA, "pic, sorted", "Cell"),
    ("Parts of nearby structs", "aosoa32", "md, 64 B", ""),
    ("Random lookups and atomics", "aos_aligned", "pic, unsorted", "Cell"),
    ("Whole structs at random", "aos_aligned", "gather, random", ""),
    ("Looked up, and also streamed", AOS, "flux", "State"),
    ("Binary search on one member", "per_member", "xs_lookup", "Point"),
    ("An array member, used whole", "per_member", "quantised", "Block"),
    ("Appended to a queue", "per_member", "ray_queue", "Ray"),
    ("Bound by arithmetic", AOS, "nbody", ""),
]


def _ratio(over: Cell | None, under: Cell | None) -> float | None:
    return over.time_ns / under.time_ns if over and under else None


def _text(value: float | None, form: Callable[[float], str]) -> str:
    return NOT_MEASURED if value is None else form(value)


def _microseconds(cell: Cell | None) -> str:
    return units.digits(cell.time_ns / 1e3) if cell else NOT_MEASURED


def _rate(cell: Cell | None) -> str:
    return _text(cell.bytes_per_second if cell else None, lambda rate: units.digits(rate / 1e9))


def _plain(advice: Advice, layout: str, route: str = BASELINES["route"]) -> Cell | None:
    """With one record per thread, as a user's own kernel has it."""
    wanted = {"layout": layout, "route": route, "path": BASELINES["path"]}
    cells = (choice.total for choice in advice.choices)
    return next((c for c in cells if all(c.key(k) in (v, "") for k, v in wanted.items())), None)


def _over_best_twin(advice: Advice, advised: Cell) -> str:
    return _text(_ratio(advised, advice.best_twin), "{:.2f}".format)


def slowdowns(advice: Advice, record: str) -> dict[str, float]:
    """The time of each layout over that of the fastest, with all else unchanged."""
    if record:
        (line,) = (effect.line for effect in advice.effects if effect.record == record)
        cells = {name: choice.total for name, choice in line.items()}
    else:
        cells = {name: cell for name in advice.by_layout if (cell := _plain(advice, name))}
    fastest_ns = min(cell.time_ns for cell in cells.values())
    return {name: cell.time_ns / fastest_ns for name, cell in cells.items()}


def rules() -> Rows:
    yield [
        "how the kernel uses the struct",
        "use",
        *(f"`{name}`" for name in RULE_LAYOUTS),
        "example",
    ]
    advice = advice_in(SUITE, PROGRAMS)
    for usage, layout, title, record in RULES:
        if title in advice:
            times = slowdowns(advice[title], record)
            texts = (_text(times.get(name), units.factor).rstrip("x") for name in RULE_LAYOUTS)
            example = f"{title}: {record}" if advice[title].varies_records else title
            yield [usage, f"**`{layout}`**", *texts, example]


def _conversion(record: str, source: str, to: str, method: str) -> Cell | None:
    return largest_cell("convert", record, {"from": source, "to": to, "method": method})


def _across_the_bus(host: str, end: str, method: str) -> Cell | None:
    layout = AOS if method == "memcpy" else SOA
    ends = {"from": "host_aos", "to": "host_aos", end: layout}
    return largest_cell("convert", "drift", {**ends, "host": host, "method": method})


def findings() -> Rows:
    yield ["finding", "measured"]
    advice = advice_in(SUITE, PROGRAMS)
    if lbm := advice.get("lbm"):
        gap = _ratio(_plain(lbm, AOS), _plain(lbm, SOA))
        yield ["SoA makes a lattice Boltzmann step faster", _text(gap, units.factor)]
    gap = _ratio(*(_plain(advice["md, 4 KB"], SOA, way) for way in ("argument", "device_struct")))
    text = "A 4 KB lookup table is slower as an argument than behind a pointer"
    yield [text, _text(gap, units.factor)]
    gap = _ratio(*(_across_the_bus("pageable", "to", way) for way in ("memcpy", "library")))
    text = "A `std::vector` reaches SoA on the device faster than `cudaMemcpy` moves it"
    yield [text, _text(gap, units.factor)]


def runs() -> Rows:
    yield ["summary", "CUDA", "commit", "date", "benchmarks", "failed", "controls that differ"]
    results = list(map(judged, files()))
    contexts = [verdicts.result.runs[0].context for verdicts in results]
    cells = [cell for verdicts in results for cell in verdicts.result.cells]
    differing = sum(len(verdicts.noise.differing) for verdicts in results)
    yield [
        f"[{GPU}](../{(FOLDER / SUMMARY).relative_to(ROOT).as_posix()})",
        *(", ".join(dict.fromkeys(c[key] for c in contexts)) for key in ("toolkit", "commit")),
        max(context["date"] for context in contexts).partition("T")[0],
        str(sum(cell.measured for cell in cells)),
        str(sum(cell.status == "failed" for cell in cells)),
        f"{differing} of {sum(len(verdicts.noise.controls) for verdicts in results)}",
    ]


def real_codes() -> Rows:
    yield ["program", "all `aos`, µs", "all `soa`, µs", "advice", "µs", "over hand-written"]
    for title, advice in advice_in(PROGRAMS).items():
        if advised := advice.advised:
            times = (_microseconds(_plain(advice, layout)) for layout in (AOS, SOA))
            against = _over_best_twin(advice, advised.total)
            yield [title, *times, terms.choice_name(advised), _microseconds(advised.total), against]


def searches() -> Rows:
    gains = ["gain over `aos`", "over the best built-in layout", "time over hand-written"]
    yield ["search", "advice", *gains]
    for workload in (w for path in files(SEARCHES) for w in judged(path).workloads):
        for advice in workload.advice:
            if workload.search_for(advice) and (advised := advice.advised):
                found = (advice.gain, advice.gain_over_best_preset)
                yield [
                    terms.title(advice),
                    terms.choice_name(advised),
                    *(units.factor(gain.ratio.value) if gain else NOT_MEASURED for gain in found),
                    _over_best_twin(advice, advised.total),
                ]


def rates() -> Rows:
    yield ["GB/s", "`aos`", "`soa`", "plain copy"]
    advice = advice_in(SUITE)
    copy = largest_cell("ceiling", "device_copy", {})
    for title in ("drift", "fields, touched 1", "gather, random"):
        if found := advice.get(title):
            cells = _plain(found, AOS), _plain(found, SOA), copy
            yield [title, *map(_rate, cells)]


def routes() -> Rows:
    names = [name for name in terms.ROUTES if name != "grid_constant"]
    yield ["µs", *(f"`{name}`" for name in names)]
    for title, advice in advice_in(SUITE).items():
        if title in ROUTE_EXAMPLES:
            times = (_microseconds(_plain(advice, SOA, name)) for name in names)
            yield [title, *times]


def launches() -> Rows:
    ways = {
        "`argument`": ("argument", "once"),
        "`constant`, set once": ("constant", "once"),
        "`constant`, updated": ("constant", "every"),
        "`device_struct`, updated": ("device_struct", "every"),
    }
    yield ["µs", *ways]
    sizes = {"16 B": 16, "4 KB": 4096, "60 KB": 61440}
    for label, size_bytes in sizes.items():
        keys = {"cost": "launch", "via": "stream", "bytes": str(size_bytes)}
        cells = (
            largest_cell("launch", "params", {**keys, "route": route, "update": update})
            for route, update in ways.values()
        )
        yield [label, *(f"{cell.time_ns / 1e3:.1f}" if cell else NOT_MEASURED for cell in cells)]


def conversions() -> Rows:
    yield ["GB/s", "`copy`", "naive kernel", "`cublasSgeam`", "plain copy"]
    for record, label in RECORDS.items():
        for ends in ((AOS, SOA), (SOA, AOS)):
            methods = ("library", "naive", "cublas")
            cells = [_conversion(record, *ends, method) for method in methods]
            cells.append(_conversion(record, AOS, AOS, "memcpy"))
            yield [f"{label}, to `{ends[1]}`", *map(_rate, cells)]


def transfers() -> Rows:
    yield ["GB/s", "`copy`, converting to or from `soa`", "`cudaMemcpy`"]
    for host in ("pinned", "pageable"):
        for end, way in (("to", "up"), ("from", "down")):
            cells = (_across_the_bus(host, end, method) for method in ("library", "memcpy"))
            yield [f"{host}, {way}", *map(_rate, cells)]


def pieces() -> Rows:
    yield ["16 MiB in 4096 blocks", "µs"]
    methods = {
        "slab": "one copy of one allocation",
        "batch": "`cudaMemcpyBatchAsync`",
        "each": "a copy for each",
        "allocate_each": "an allocation and a copy for each",
    }
    for method, label in methods.items():
        cell = largest_cell("transfer", "pieces", {"method": method, "pieces": "4096"})
        yield [label, _microseconds(cell)]


TABLES = {
    table.__name__: table
    for table in (
        *(findings, rules, runs, real_codes, searches),
        *(rates, routes, launches, conversions, transfers, pieces),
    )
}

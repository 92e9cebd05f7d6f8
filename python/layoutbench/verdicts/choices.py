"""What a user can adopt: a layout for each record type, and a route and a path for each kernel."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from ..results.records import AOS, BASELINES, SOA, Cell
from ..results.selecting import grouped
from .stats import CLOSE_GAP, compare, is_close

# The layouts that every run measures, the plainest first.
PRESETS = (
    AOS,
    SOA,
    "aos_aligned",
    "per_member",
    "aosoa32",
    "aosoa128",
    "pitched",
    "blocks",
    "split",
)


def weight(cell: Cell) -> float:
    return 1.0 if cell.weight is None else cell.weight


def weighted_sum(parts: list[Cell]) -> Cell:
    """A cell for one time step of a mix, from a cell of each kernel.

    The kernels are separate groups, hence independent. Adding round i of each therefore gives
    independent sums that are still paired between layouts.
    """
    rounds = zip(*([weight(c) * time for time in c.rounds_ns] for c in parts), strict=False)
    return replace(
        parts[0],
        keys={key: value for key, value in parts[0].keys.items() if key != "kernel"},
        group=" + ".join(cell.group for cell in parts),
        rounds_ns=tuple(map(sum, rounds)),
        time_ns=sum(weight(cell) * cell.time_ns for cell in parts),
        resolution_ns=sum(weight(cell) * cell.resolution_ns for cell in parts),
        useful_bytes=None,
        moved_bytes=None,
        items_per_second=None,
        trace=None,
    )


@dataclass(frozen=True)
class Choice:
    """A measured cell, or one for each kernel of a mix."""

    cells: tuple[Cell, ...]

    @cached_property
    def total(self) -> Cell:
        return self.cells[0] if len(self.cells) == 1 else weighted_sum(list(self.cells))

    @property
    def time_ns(self) -> float:
        return self.total.time_ns

    @property
    def layout(self) -> str:
        return self.cells[0].layout

    @property
    def layouts(self) -> tuple[str, ...]:
        """One for each record type."""
        return self.cells[0].layouts or (self.layout,)

    @property
    def own_layouts(self) -> list[str]:
        """Those that are no preset: the user listed them, or a search found them."""
        return [name for name in self.layouts if name not in PRESETS]

    def values(self, dimension: str) -> tuple[str, ...]:
        return tuple(cell.key(dimension) for cell in self.cells)


def quickest(choices: list[Choice]) -> Choice:
    """By the median round, which disturbed rounds do not move."""
    return min(choices, key=lambda choice: choice.time_ns)


def baseline_cell(cells: list[Cell]) -> Cell | None:
    """What a user has today: aos, scalar, and `argument` or else the first route that ran.

    Where a filter left out the scalar path, the tuned one stands in.
    """
    plain = [cell for cell in cells if cell.layout == BASELINES["layout"]]
    return min(
        plain, key=lambda c: [c.key(d) != BASELINES[d] for d in ("path", "route")], default=None
    )


def _layout_intricacy(layout: str) -> int:
    """Beyond the presets, the name has a mark for each group, joined field, padding and tiling."""
    if layout in PRESETS:
        return PRESETS.index(layout)
    return len(PRESETS) + sum(map(layout.count, "-.=@"))


def _intricacy(choice: Choice) -> int:
    return sum(map(_layout_intricacy, choice.layouts))


def changes(choice: Choice, baseline: Choice | None) -> tuple[int, ...]:
    """Orders choices by how much a user must change. A layout is more work than a route."""
    if layouts := choice.total.layouts:
        route = baseline.total.route if baseline else BASELINES["route"]
        return sum(name != AOS for name in layouts), choice.total.route != route
    altered = [
        sum(
            cell.key(dimension) != (baseline.cells[i].key(dimension) if baseline else usual)
            for i, cell in enumerate(choice.cells)
        )
        for dimension, usual in BASELINES.items()
    ]
    kinds = [count > 0 for count in altered]
    return (sum(kinds), *kinds, *altered)


def effort(choice: Choice, baseline: Choice | None) -> tuple[int, ...]:
    """Presets first; then few changes, routes that streams can share, and plain layouts."""
    own = len(choice.own_layouts), sum(map(_layout_intricacy, choice.own_layouts))
    unshared = sum(not cell.stream_safe for cell in choice.cells)
    return (*own, *changes(choice, baseline), unshared, _intricacy(choice))


def plainest_near(advised: Choice, choices: list[Choice], baseline: Choice | None) -> Choice:
    """For a user who would give up 3% of the advised speed. It need not tie with the fastest."""
    near = (c for c in choices if c.time_ns <= advised.time_ns * (1 + CLOSE_GAP))
    no_more_intricate = (c for c in near if _intricacy(c) <= _intricacy(advised))
    return min(
        no_more_intricate,
        key=lambda c: (changes(c, baseline), _intricacy(c), c != advised, effort(c, baseline)),
    )


def ties_with_fastest(choices: list[Choice], floor: float) -> list[Choice]:
    """Those close to the fastest that nothing beats, so that ties cannot form a chain.

    One that is slower than a beaten one is out too, or noisy rounds would be an advantage.
    """
    fastest = quickest(choices)
    close = [choice for choice in choices if is_close(choice.total, fastest.total)]
    others = max(1, len(choices) - 1)
    beaten_ns = [
        choice.time_ns
        for choice in close
        if any(
            compare(choice.total, other.total, others, floor).outcome == "slower"
            for other in close
            if other.time_ns < choice.time_ns
        )
    ]
    return [choice for choice in close if choice.time_ns < min(beaten_ns, default=inf)]


def _mix_choices(kernels: list[list[Cell]], floor: float) -> list[Choice]:
    """For one layout. All combinations would be too many, and these hold the fastest of them."""
    alone = [[Choice((cell,)) for cell in cells] for cells in kernels]
    fastest = [quickest(own) for own in alone]
    easiest = [min(ties_with_fastest(own, floor), key=lambda c: effort(c, None)) for own in alone]
    alike = grouped((cell for cells in kernels for cell in cells), lambda c: (c.route, c.path))
    return [Choice(tuple(cells)) for cells in alike.values() if len(cells) == len(kernels)] + [
        Choice(tuple(choice.cells[0] for choice in picks)) for picks in (easiest, fastest)
    ]


def all_choices(kernels: list[list[Cell]], floor: float) -> list[Choice]:
    """From the measured cells of each kernel, in the order of the file."""
    if len(kernels) == 1:
        return [Choice((cell,)) for cell in kernels[0]]
    choices = []
    for layout in dict.fromkeys(cell.layout for cell in kernels[0]):
        own = [[cell for cell in cells if cell.layout == layout] for cells in kernels]
        if all(own):
            choices += _mix_choices(own, floor)
    return list(dict.fromkeys(choices))


def layouts_beside(advised: Choice, choices: list[Choice]) -> dict[str, Choice]:
    """Each layout at its fastest.

    One that was not timed on the advised route is absent, or a slow route would be blamed on it.
    """

    def routes(some: list[Choice]) -> set[tuple[str, str]]:
        return {(c.kernel, c.route) for choice in some for c in choice.cells}

    by_layout = grouped(choices, lambda choice: choice.layout).items()
    return {name: quickest(own) for name, own in by_layout if routes(own) >= routes([advised])}

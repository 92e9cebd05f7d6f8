"""Which record types of a program matter, from cells that differ in nothing else."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ..results.records import AOS, BASELINES, SOA, Cell
from ..results.selecting import grouped
from .excess import Excess, find_excess
from .stats import Comparison, compare

# A cell this close to the advised time may stand in for it, where the search changed that one.
NEAR = 1.1
# A smaller gap is not worth a user's attention.
MATTERS = 0.05


@dataclass(frozen=True)
class Effect:
    """What the layout of one record type, or the route, does to the time of a step."""

    # Empty for the route.
    record: str
    advised: str
    # What the user has; or, where that is advised, the usual alternative to it.
    rival: str
    # A cell with the rival and one with the advised value, and the first's time over the second's.
    pair: tuple[Cell, Cell]
    comparison: Comparison
    # The fullest set of cells that differ only in this, by their value of it, fastest first.
    line: dict[str, Cell]
    # Whether the rounds show that `soa` is slower than the advised value in that set.
    soa_loses: bool

    @property
    def matters(self) -> bool | None:
        """None where the gap is large, but so is the noise."""
        if self.comparison.ratio.gap < MATTERS:
            return False
        return None if self.comparison.outcome == "tie" else True

    @property
    def excess(self) -> Excess | None:
        """Extra accesses that weigh on every value of this record type but `aos`."""
        found = find_excess(self.pair[0]) if self.record else []
        return next((excess for excess in found if excess.concerns(self.record)), None)

    @property
    def runner_up(self) -> str:
        """The fastest value but the advised one."""
        return next(value for value in self.line if value != self.advised)

    def slowdown(self, value: str) -> float:
        return self.line[value].time_ns / self.line[self.advised].time_ns

    @property
    def spread(self) -> float:
        """How much slower the slowest of all values is than the fastest."""
        times = [cell.time_ns for cell in self.line.values()]
        return max(max(times) / min(times) - 1, self.comparison.ratio.gap)


def _settings(cell: Cell) -> tuple[str, ...]:
    return (*cell.layouts, cell.route)


def _effect(
    place: int, advised: Cell, cells: list[Cell], judge: Callable[[Cell, Cell], Comparison]
) -> Effect | None:
    def rest(cell: Cell) -> Hashable:
        return _settings(cell)[:place], _settings(cell)[place + 1 :]

    is_route, own = place == len(advised.layouts), _settings(advised)[place]
    usual = BASELINES["route"] if is_route else SOA if own == AOS else AOS
    by_time = sorted(cells, key=lambda cell: cell.time_ns)
    lines = [
        line
        for peers in grouped(by_time, rest).values()
        if len(line := {_settings(cell)[place]: cell for cell in peers}) > 1
        if own in line and line[own].time_ns <= advised.time_ns * NEAR
    ]
    if not lines:
        return None
    lines.sort(key=lambda line: (usual not in line, line[own] is not advised, line[own].time_ns))
    nearest = lines[0]
    others = [value for value in nearest if value != own]
    rival = usual if usual in others else others[0]
    pair = nearest[rival], nearest[own]
    record = "" if is_route else advised.record_names[place]
    fullest = max(lines, key=len)
    soa_loses = SOA in fullest and judge(fullest[SOA], fullest[own]).outcome == "slower"
    return Effect(record, own, rival, pair, judge(*pair), fullest, soa_loses)


def find_effects(advised: Cell, cells: list[Cell], floor: float) -> list[Effect]:
    """For each record type in order and then the route, but for those that were not varied."""

    def judge(rival: Cell, own: Cell) -> Comparison:
        return compare(rival, own, max(1, len(cells) - 1), floor)

    places = range(len(advised.layouts) + 1) if advised.layouts else ()
    return [found for place in places if (found := _effect(place, advised, cells, judge))]


def kernel_parts(step: Cell, cells: list[Cell]) -> dict[str, Cell]:
    """By body, the timed launches within this step of a program."""
    return {
        cell.kernel: cell
        for cell in cells
        if cell.is_part and cell.measured and not cell.is_control
        if cell.identity() == step.identity(kernel=cell.kernel)
    }

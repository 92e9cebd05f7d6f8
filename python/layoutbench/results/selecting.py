"""Groups cells, and picks the size and the route that speak for a workload."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from .records import BASELINES, Cell
from .subjects import Axes

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by key, both in order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Neighbours:
    """A workload's cells by variant, so that the report of one does not pass over all others."""

    def __init__(self, cells: list[Cell]) -> None:
        self._program_axes = next((cell.axes for cell in cells if cell.is_program), ())
        self._by_variant = grouped(cells, self._variant)

    def _variant(self, cell: Cell) -> Axes:
        if cell.is_of_program:
            return tuple((name, cell.axis(name)) for name, _ in self._program_axes)
        return cell.axes if cell.family in ("kernel", "step") else ()

    def of(self, cells: Iterable[Cell]) -> list[Cell]:
        """Those with their axes, and those that all variants share, such as conversions."""
        variants = dict.fromkeys([*map(self._variant, cells), ()])
        return [each for variant in variants for each in self._by_variant.get(variant, [])]


def ordered(values: Iterable[str]) -> list[str]:
    """The distinct values of a key: ascending if all are numbers, else as they first appear."""
    distinct = list(dict.fromkeys(values))
    return sorted(distinct, key=int) if all(v.isdecimal() for v in distinct) else distinct


def large_size(cell_counts: Mapping[int, int]) -> int | None:
    """The largest size that has most of the cells: a few huge ones must not speak for all."""
    most = max(cell_counts.values(), default=0)
    return max((n for n, count in cell_counts.items() if count > most / 2), default=None)


def _breadth(cells: list[Cell]) -> int:
    """How much these cells compare. The length of a program's search does not add to that."""
    steps = (cell for cell in cells if cell.is_program)
    tried = {(*placed, cell.is_searched) for cell in steps for placed in enumerate(cell.layouts)}
    return len(tried or cells)


def at_largest_size(cells: list[Cell]) -> list[Cell]:
    """Of the sizes at which the most routes were tried: a sweep on one route must not decide."""
    by_size = grouped((cell for cell in cells if cell.measured), lambda cell: cell.n)
    counts = {n: _breadth(own) for n, own in by_size.items()}
    routes = {n: len({cell.route for cell in cells if cell.n == n}) for n in counts}
    n = large_size({n: counts[n] for n in counts if routes[n] == max(routes.values())})
    return [cell for cell in cells if cell.n == n]


def on_main_route(cells: list[Cell]) -> list[Cell]:
    """The cells on the route that has the most measured ones, and those that have no route."""
    routes = grouped((c for c in cells if c.route and c.measured), lambda c: c.route)
    usual = BASELINES["route"]
    main = max(routes, key=lambda route: (len(routes[route]), route == usual), default=usual)
    return [cell for cell in cells if cell.route in (main, "")]

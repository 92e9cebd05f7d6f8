"""Groups cells, and picks the size and the route that speak for a workload."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from .records import BASELINES, Cell

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by key, both in order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def ordered(values: Iterable[str]) -> list[str]:
    """The distinct values of a key: ascending if all are numbers, else as they first appear."""
    distinct = list(dict.fromkeys(values))
    return sorted(distinct, key=int) if all(v.isdecimal() for v in distinct) else distinct


def large_size(cell_counts: Mapping[int, int]) -> int | None:
    """The largest size that has most of the cells: a few huge ones must not speak for all."""
    most = max(cell_counts.values(), default=0)
    return max((n for n, count in cell_counts.items() if count > most / 2), default=None)


def at_largest_size(cells: list[Cell]) -> list[Cell]:
    """Of the sizes at which the most routes were tried: a sweep on one route must not decide."""
    counts = Counter(cell.n for cell in cells if cell.measured)
    routes = {n: len({cell.key("route") for cell in cells if cell.n == n}) for n in counts}
    n = large_size({n: counts[n] for n in counts if routes[n] == max(routes.values())})
    return [cell for cell in cells if cell.n == n]


def on_main_route(cells: list[Cell]) -> list[Cell]:
    """The cells on the route that has the most measured ones, and those that have no route."""
    routes = grouped((c for c in cells if c.key("route") and c.measured), lambda c: c.key("route"))
    usual = BASELINES["route"]
    main = max(routes, key=lambda route: (len(routes[route]), route == usual), default=usual)
    return [cell for cell in cells if cell.key("route") in (main, "")]

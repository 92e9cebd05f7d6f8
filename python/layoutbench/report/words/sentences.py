"""Puts contests, changes and break-evens into words."""

from ...results.records import AOS, Cell
from ...results.selecting import grouped
from ...verdicts.break_even import Payback, Step
from ...verdicts.changes import Change, Stretch
from ...verdicts.contests import Contest
from . import units
from .reasons import resources, served_by_cache

# A tie whose interval allows a gap of this size is no evidence that the choices are level.
LOOSE_TIE = 0.05
TRAP = 2.0


def speed(cell: Cell) -> str:
    if cell.items_per_second:
        return f"{units.digits(cell.items_per_second / 1e9)} G interactions/s"
    if "above_pin_rate" in cell.flags:
        return units.duration(cell.time_ns)
    if cell.share_of_ceiling and not served_by_cache(cell):
        return f"{cell.share_of_ceiling:.0%} of the copy rate"
    if cell.bytes_per_second:
        return units.rate(cell.bytes_per_second)
    return units.duration(cell.time_ns)


def _doubt(contests: list[Contest]) -> str:
    widest = max(
        max(c.standings[name].ratio.widest_gap, c.floor) for c in contests for name in c.winners
    )
    if widest < LOOSE_TIE:
        return ""
    return f" (a gap of {f'up to {widest:.0%}' if widest < 1 else '2x or more'} could be hidden)"


def _trap(contest: Contest) -> str:
    """The slowest layout, where it loses far more than the one that the headline names."""
    slowest = contest.losers[-1]
    if contest.between(slowest, contest.rival).ratio.low < TRAP:
        return ""
    gap = units.times(contest.between(slowest, contest.choice).ratio)
    return f" The slowest, {slowest}, takes {gap} as long."


def _ranking(contest: Contest) -> str:
    choice = contest.choice
    at = f"at {speed(contest.entrants[choice])}"
    tied = [name for name in contest.entrants if name in contest.winners and name != choice]
    doubt = _doubt([contest])
    if not contest.losers:
        if not tied:
            return f"{choice} runs {at}, with no other layout to rank."
        if len(contest.close_winners) < len(contest.winners):
            return f"too noisy to say{doubt}; {choice} looks the fastest, {at}."
        return f"a tie of all {len(contest.entrants)} layouts{doubt}; {choice} runs {at}."
    ties = f" It ties with {units.listed(tied)}{doubt}." if tied else ""
    rival, victor = contest.rival, contest.victor_over(contest.rival)
    gap = f"{victor} is {units.times(contest.between(rival, victor).ratio)} faster than {rival}"
    if victor == choice:
        return f"{gap}, {at}.{ties}{_trap(contest)}"
    return f"nothing beats {choice}, {at}.{ties} Among the others, {gap}."


def layouts(contest: Contest) -> str:
    line = f"not ranked: {contest.refusal}." if contest.refusal else _ranking(contest)
    left_out = [f"{name} ({why})" for name, why in contest.left_out.items()]
    return line + (f" Left out: {units.listed(left_out)}." if left_out else "")


def _route_gap(contest: Contest) -> str:
    losers, slowest = contest.losers, contest.losers[-1]
    fastest = contest.victor_over(slowest)
    gap = units.times(contest.between(slowest, fastest).ratio)
    against = resources(contest.entrants[slowest], contest.entrants[fastest])
    line = f"on {contest.cell.layout}, {slowest} is {gap} slower than {fastest}"
    line += f" (it has {against})" if against else ""
    if len(losers) > 1:
        line += f", and {units.listed(losers[:-1])} also lose{'s' * (len(losers) == 2)}"
    return line


def routes(contests: list[Contest], layout: str) -> str:
    """Speaks of `layout`, and of the layout on which the route matters most."""
    ranked = [contest for contest in contests if contest.standings]
    if not ranked:
        return ""
    decided = [contest for contest in ranked if contest.losers]
    if not decided:
        return f"no measurable difference{_doubt(ranked)}."
    worst = max(decided, key=lambda contest: contest.standings[contest.losers[-1]].ratio.value)
    own = next((contest for contest in ranked if contest.cell.layout == layout), worst)
    if own.losers:
        return f"{_route_gap(own)}."
    return f"no measurable difference on {layout}{_doubt([own])}; {_route_gap(worst)}."


def tuning(path_contests: list[Contest]) -> str:
    losses = [
        f"{contest.cell.layout} ({contest.standings['tuned'].ratio.value:.2f}x)"
        for contest in path_contests
        if "tuned" in contest.losers
    ]
    return f"Tuned is slower than scalar on {units.listed(losses)}." if losses else ""


def source(cell: Cell) -> str:
    """Where a conversion starts. The host backend has no device."""
    return "aos" if cell.run.backend == "host" else "device aos"


def payback(found: Payback, cell: Cell, unit: str) -> str:
    after = f"pays after {units.plural(found.launches, unit)}" if found.launches else "does not pay"
    changed = grouped(
        (item for item in zip(cell.record_names, cell.layouts, strict=True) if item[1] != AOS),
        lambda item: item[1],
    )
    moves = [f"{units.listed([name for name, _ in own])} to {to}" for to, own in changed.items()]
    what = ", ".join(moves) or f"to {found.layout}"
    return f"From {source(cell)}, converting {what} and back {after}."


def step(found: Step) -> str:
    launches, layout = found.payback.launches, found.payback.layout
    line = f"From host aos, at {units.count(found.n)} records and with the tuned loop, {layout} "
    line += f"for {found.kernel} alone " * bool(found.kernel)
    line += f"pays after {units.plural(launches, 'launch')}" if launches else "does not pay"
    if not found.wholes:
        return f"{line}; no whole step was timed."
    check = {"confirmed": "confirm", "contradicted": "contradict", "unconfirmed": "cannot confirm"}
    error = max(abs(whole.error) for whole in found.wholes)
    return f"{line}; whole steps {check[found.check]} it (predicted within {error:.1%})."


def _stretch(axis: str, stretch: Stretch, baseline: str) -> str:
    values = [units.count(int(v)) if axis == "n" else v for v in stretch.values]
    span = units.listed(values)
    if len(values) > 2 and stretch.values[0].isdecimal():
        span = f"{values[0]} to {values[-1]}"
    if baseline in stretch.winners and len(stretch.winners) > 1:
        return f"nothing beats {baseline} at {span}"
    verb = "wins" if len(stretch.winners) == 1 else "win"
    return f"{units.listed(stretch.winners, most=4)} {verb} at {span}"


def change(found: Change, baseline: str) -> str:
    setting = ", ".join(
        value if key in ("path", "cache", "layout") else f"{key}:{value}"
        for key, value in found.fixed.items()
    )
    stretches = "; ".join(_stretch(found.axis, stretch, baseline) for stretch in found.stretches)
    axis = "number of records" if found.axis == "n" else found.axis
    return f"Best {found.dimension} by {axis} ({setting}): {stretches}."

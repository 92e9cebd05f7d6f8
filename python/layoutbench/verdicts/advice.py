"""One answer for each workload or program and value of its axes: the fastest choice measured."""

from dataclasses import dataclass, field, replace

from ..results.records import AOS, Axes, Cell
from ..results.selecting import at_largest_size, grouped
from .choices import (
    Choice,
    all_choices,
    baseline_cell,
    changes,
    effort,
    layouts_beside,
    plainest_near,
    quickest,
    ties_with_fastest,
    weight,
)
from .controls import Noise
from .effects import Effect, find_effects
from .stats import CLOSE_GAP, Comparison, compare

# A gain counts only if it is this many times the gap of a control that differs beside it.
CONTROL_MARGIN = 2.0
# Rounds count as disturbed where their mean ratio is this far from the ratio of their medians.
DISTURBED_GAP = 0.1
# Two names for the same code, as `soa` and `per_member` often are, come at least this close.
SAME_CODE_GAP = 0.001


@dataclass(frozen=True, eq=False)
class Advice:
    workload: str
    axes: Axes
    # The cells at the size and cache state that the advice is for, or all where there is none.
    cells: list[Cell]
    # Why nothing is advised. The fields below are then empty.
    refusal: str = ""
    choices: list[Choice] = field(default_factory=list)
    # Those that tie with the fastest, in the order of the work that they ask of the user.
    tied: list[Choice] = field(default_factory=list)
    advised: Choice | None = None
    baseline: Choice | None = None
    # The baseline's time over the advised time.
    gain: Comparison | None = None
    # The advised choice had the lowest time, but the rounds do not show that it is faster.
    too_noisy: bool = False
    by_layout: dict[str, Choice] = field(default_factory=dict)
    # For a program, what each record type and the route change.
    effects: list[Effect] = field(default_factory=list)

    @property
    def is_program(self) -> bool:
        return any(cell.family == "program" for cell in self.cells)

    @property
    def varies_records(self) -> bool:
        """Whether the advice is a layout for each of several record types."""
        return bool(self.advised and len(self.advised.total.layouts) > 1)

    @property
    def hidden_gain(self) -> float:
        """The largest gain over the baseline that the rounds would allow the fastest other."""
        others = [choice for choice in self.choices if choice != self.baseline]
        if not self.baseline or not others:
            return 1.0
        return compare(self.baseline.total, quickest(others).total).ratio.high

    @property
    def plainer(self) -> Choice | None:
        """One that asks less of the user and is nearly as fast, where the gain does not show it.

        A layout that adds little over aos is left out, and so is a program's route.
        """
        advised, baseline = self.advised, self.baseline
        if not advised or self.too_noisy:
            return None
        found = plainest_near(advised, self.choices, baseline)
        if self.is_program and changes(found, baseline) != changes(advised, baseline):
            return None
        return (
            None if found in (advised, baseline) or found.layout == AOS != advised.layout else found
        )

    @property
    def best_preset(self) -> Choice | None:
        presets = [choice for choice in self.choices if not choice.own_layouts]
        if not presets:
            return None
        most_ns = quickest(presets).time_ns * (1 + SAME_CODE_GAP)
        alike = (choice for choice in presets if choice.time_ns <= most_ns)
        return min(alike, key=lambda choice: effort(choice, self.baseline))

    @property
    def gain_over_best_preset(self) -> Comparison | None:
        if not self.advised or not (preset := self.best_preset):
            return None
        return compare(preset.total, self.advised.total, max(1, len(self.choices) - 1))

    def best_in(self, layout: str) -> Choice | None:
        own = [choice for choice in self.choices if choice.layout == layout]
        return quickest(own) if own else None

    @property
    def best_aos(self) -> Choice | None:
        """The fastest choice that needs no new layout."""
        return self.best_in(AOS)


def _agrees(gain: Comparison, baseline: Choice, choice: Choice) -> bool:
    return gain.ratio.scaled(choice.time_ns / baseline.time_ns).gap < DISTURBED_GAP


def _decide(advice: Advice, kernels: list[list[Cell]], noise: Noise) -> Advice:
    floor = max(noise.floor(min(cells, key=lambda cell: cell.time_ns)) for cells in kernels)
    choices = all_choices(kernels, floor)
    if not choices:
        return replace(advice, refusal="no layout has a time for every kernel")
    plain = tuple(filter(None, map(baseline_cell, kernels)))
    baseline = Choice(plain) if len(plain) == len(kernels) else None
    if baseline and baseline not in choices:
        choices.append(baseline)
    tied = sorted(ties_with_fastest(choices, floor), key=lambda choice: effort(choice, baseline))
    control_gap = max(noise.control_gap(cell) for cells in kernels for cell in cells)
    advised, gain, too_noisy = tied[0], None, control_gap > CLOSE_GAP
    others, least = max(1, len(choices) - 1), max(floor, CONTROL_MARGIN * control_gap)
    if baseline:
        gains = {choice: compare(baseline.total, choice.total, others, least) for choice in tied}
        proven = [choice for choice in tied if gains[choice].outcome == "slower"]
        if advised != baseline:
            too_noisy = not proven
            # A tied choice whose own rounds were disturbed would misstate the gain.
            steady = (c for c in tied if c in proven or _agrees(gains[c], baseline, c))
            advised = next(steady, advised)
        gain = gains[advised]
    return replace(
        advice,
        choices=choices,
        tied=tied,
        advised=advised,
        baseline=baseline,
        gain=gain,
        too_noisy=too_noisy,
        by_layout=layouts_beside(
            advised, [c for c in choices if c == advised or not c.total.is_searched]
        ),
        effects=find_effects(advised.total, kernels[0], least),
    )


def _why_no_time(cells: list[Cell]) -> str:
    failed = [cell for cell in cells if cell.status == "failed"]
    if failed:
        return f"always fails: {failed[0].message}"
    # A route that never applies has its own reason, which says nothing about the workload.
    messages = grouped(cells, lambda cell: cell.message)
    return f"skipped: {max(messages, key=lambda m: len(messages[m]))}" if cells else "did not run"


def _advise(advice: Advice, names: list[str], noise: Noise) -> Advice:
    tried = [[cell for cell in advice.cells if cell.kernel == name] for name in names]
    for name, cells in zip(names, tried, strict=True):
        if not any(cell.measured for cell in cells):
            return replace(advice, refusal=f"{name} {_why_no_time(cells)}".strip())
    shared = set.intersection(*({(c.n, c.cache) for c in cells if c.measured} for cells in tried))
    settings = {setting for setting in shared if setting[1] == "cold"} or shared
    cells = at_largest_size([c for c in advice.cells if (c.n, c.cache) in settings])
    if not cells:
        return replace(advice, refusal="its kernels were not timed at one size")
    advice = replace(advice, cells=cells)
    measured = [cell for cell in cells if cell.measured]
    if refusal := max(map(noise.untimed, measured)):
        return replace(advice, refusal=refusal)
    if len(names) > 1 and not any(map(weight, measured)):
        return replace(advice, refusal="every kernel has weight 0")
    kernels = [[cell for cell in measured if cell.kernel == name] for name in names]
    return _decide(advice, kernels, noise)


def advise(workload: str, cells: list[Cell], mix: list[str], noise: Noise) -> list[Advice]:
    """At the largest size, with a cold cache. `mix` names the kernels, if there are several."""
    by_axes = grouped(
        (cell for cell in cells if cell.is_choice),
        lambda cell: tuple(item for item in cell.axes if item[0] != "kernel"),
    )

    def serves(own: Axes, axes: Axes) -> bool:
        """A kernel of a mix that lacks an axis takes part at every value of it."""
        return set(own) <= set(axes) if mix else own == axes

    found = []
    for axes in by_axes:
        if not any(serves(axes, other) for other in by_axes if other != axes):
            peers = [cell for own in by_axes if serves(own, axes) for cell in by_axes[own]]
            found.append(_advise(Advice(workload, axes, peers), mix or [""], noise))
    return found

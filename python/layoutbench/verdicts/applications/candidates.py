"""What all of an application's kernels would take with a layout for each of its arrays."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...results.applications import NARROW, Application, Array, Copies, Kernel, Layouts
from ...results.records import Cell
from ..controls import Noise
from ..stats import CLOSE_GAP, Comparison, Interval, compare, typical_time

# What a conversion costs however few bytes a copy moves.
LAUNCH_SECONDS = 5e-6
# ptxas adds up to this factor of registers for any small change.
FEW_MORE_REGISTERS = 1.25


@dataclass(frozen=True)
class Replay:
    """One launch of a kernel in some layouts, beside the rows that it is judged by."""

    kernel: Kernel
    cell: Cell
    original: Cell
    control: Cell
    # The best of a kernel's rows is picked from the data, so intervals must hold for all of them.
    comparisons: int

    @cached_property
    def _rewriting(self) -> Comparison:
        """The control's time over the original's."""
        return compare(self.control, self.original)

    @property
    def deviation(self) -> float:
        """By what share the rewriting alone changes the time."""
        return abs(self._rewriting.ratio.value - 1)

    @property
    def penalty(self) -> float:
        """The deviation, if the rewriting loses."""
        return max(0.0, self._rewriting.ratio.value - 1)

    @property
    def reference(self) -> Cell:
        """The control if it is faster: changed source would not gain what rewriting alone does."""
        return self.control if self._rewriting.outcome == "faster" else self.original

    @cached_property
    def comparison(self) -> Comparison:
        """This time over the reference's."""
        before = self.original if self.cell is self.original else self.reference
        return compare(self.cell, before, self.comparisons, max(CLOSE_GAP, self.penalty))

    @property
    def seconds(self) -> float:
        return self.kernel.seconds * self.comparison.ratio.value

    @property
    def saved_seconds(self) -> float:
        return self.kernel.seconds - self.seconds

    @property
    def may_gain_by_occupancy(self) -> bool:
        """ptxas may give a rewritten kernel far more registers than changed source would get.
        With half the warps at once, one that overflows L1 can be twice as fast in any layout."""
        new, old = self.cell, self.original
        if not (new.registers and old.registers and new.occupancy and old.occupancy):
            return False
        has_many_more = new.registers > FEW_MORE_REGISTERS * old.registers
        return has_many_more and new.occupancy / old.occupancy < self.comparison.ratio.value < 1


@dataclass(frozen=True)
class Hole:
    """A row that a candidate needs, and that has no time to compare."""

    # None for a conversion.
    kernel: Kernel | None
    # By array, the layouts other than today's. Empty for a kernel's original and its control.
    changes: tuple[tuple[int, str], ...]
    # None if the result lacks the row.
    cell: Cell | None
    is_control: bool = False


def with_errors(value: float, parts: Iterable[Interval]) -> Interval:
    """`value` with the errors of independent parts, each of which was timed in its own rounds."""
    errors = [(part.value - part.low, part.high - part.value) for part in parts if part.value]
    below, above = (math.hypot(*(error[side] for error in errors)) for side in (0, 1))
    return Interval(value, value - below, value + above)


@dataclass(frozen=True, eq=False)
class Candidate:
    application: Application
    layouts: Layouts
    # Of the kernels that it changes.
    replays: Mapping[Kernel, Replay]
    # In seconds, by array, layout and direction.
    conversions: Mapping[tuple[int, str, str], Interval]
    # With any of these, it has no time.
    holes: tuple[Hole, ...]

    @property
    def changes(self) -> dict[int, str]:
        return self.application.changes(self.layouts)

    @property
    def conversion_seconds(self) -> float:
        return sum(time.value for time in self.conversions.values())

    @cached_property
    def time(self) -> Interval:
        """In seconds. Kernels that it does not change count as they are."""
        selected = (kernel for kernel in self.application.kernels if kernel.selected)
        seconds = sum(self.replays[k].seconds if k in self.replays else k.seconds for k in selected)
        parts = [r.comparison.ratio.scaled(k.seconds) for k, r in self.replays.items()]
        return with_errors(seconds + self.conversion_seconds, [*parts, *self.conversions.values()])

    @property
    def gain(self) -> Interval:
        """Today's time over this one."""
        today, time = self.application.selected_seconds, self.time
        high = today / time.low if time.low > 0 else math.inf
        return Interval(today / time.value, today / time.high, high)

    @property
    def unmeasured(self) -> list[Kernel]:
        """Those that were not replayed, and that may touch an array that it changes."""
        kernels = (k for k in self.application.kernels if k.selected and k.obstacle)
        return [kernel for kernel in kernels if self.application.changes(self.layouts, kernel)]


def _conversion_time(array: Array, copies: Copies, cell: Cell) -> Interval:
    whole_arrays = copies.size_bytes / max(1, array.size_bytes)
    time = typical_time(cell.rounds_ns).scaled(whole_arrays / 1e9)
    least = copies.count * LAUNCH_SECONDS
    return Interval(max(least, time.value), max(least, time.low), max(least, time.high))


class Rows:
    """The rows of one application, by what they time."""

    def __init__(self, application: Application, cells: list[Cell], noise: Noise) -> None:
        self.application, self._noise = application, noise
        self._by_keys = {
            (c.kernel, c.direction, c.is_control, c.key(NARROW), *placed.items()): c
            for c in cells
            for placed in [application.row_layouts(c.keys)]
        }
        # Narrow rows are counted apart, so that they do not widen the advice's intervals.
        rivals = (cell for cell in cells if cell.measured and not cell.is_control)
        self._counts = Counter((cell.kernel, NARROW in cell.keys) for cell in rivals)

    def _timed(self, cell: Cell | None) -> Cell | None:
        return cell if cell and cell.measured and not self._noise.untimed(cell) else None

    def _launch(
        self, kernel: Kernel, layouts: Layouts, is_control: bool = False, narrow: str = ""
    ) -> Cell | None:
        placed = zip(kernel.arrays, kernel.own(layouts), strict=True)
        return self._by_keys.get((kernel.name, "", is_control, narrow, *placed))

    def original(self, kernel: Kernel) -> Cell | None:
        return self._timed(self._launch(kernel, self.application.today))

    def replay(self, kernel: Kernel, layouts: Layouts, narrow: str = "") -> Replay | Hole:
        """`narrow` names a set of fields that are stored in fewer bytes."""
        cell, today = self._launch(kernel, layouts, narrow=narrow), self.application.today
        original, control = (self._launch(kernel, today, each) for each in (False, True))
        if not original or not self._timed(original):
            return Hole(kernel, (), original)
        if not control or not self._timed(control):
            return Hole(kernel, (), control, is_control=True)
        if not cell or not self._timed(cell):
            return Hole(kernel, tuple(self.application.changes(layouts, kernel).items()), cell)
        count = self._counts[kernel.name, True] if narrow else self._counts[kernel.name, False] - 1
        return Replay(kernel, cell, original, control, max(1, count))

    def _conversion(self, index: int, layout: str, direction: str) -> Interval | Hole:
        array = self.application.arrays[index]
        cell = self._by_keys.get(("", direction, False, "", (index, layout)))
        if timed := self._timed(cell):
            return _conversion_time(array, array.copies_to_convert(layout)[direction], timed)
        return Hole(None, ((index, layout),), cell)

    def candidate(self, layouts: Layouts) -> Candidate:
        application = self.application
        changed = (
            k for k in application.kernels if k.is_replayed and application.changes(layouts, k)
        )
        replays = {kernel: self.replay(kernel, layouts) for kernel in changed}
        conversions = {
            (index, layout, direction): self._conversion(index, layout, direction)
            for index, layout in enumerate(layouts)
            for direction in application.arrays[index].copies_to_convert(layout)
        }
        return Candidate(
            application,
            layouts,
            {kernel: each for kernel, each in replays.items() if isinstance(each, Replay)},
            {key: each for key, each in conversions.items() if isinstance(each, Interval)},
            tuple(h for h in (*replays.values(), *conversions.values()) if isinstance(h, Hole)),
        )

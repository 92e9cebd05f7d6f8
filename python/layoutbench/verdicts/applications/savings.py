"""Divides what a candidate saves among the arrays that it changes."""

from statistics import fmean

from ...results.applications import Kernel
from .candidates import Candidate, Replay, Rows


def _own_part(rows: Rows, candidate: Candidate, whole: Replay, array: int) -> float | None:
    """What its change adds to the kernel's gain or loss: the mean over all pairs of rows that
    differ in it alone. An array may gain nothing until another has changed."""
    application, kernel = rows.application, whole.kernel
    ends = application.today[array], candidate.layouts[array]
    pairs = (
        [(*others[:array], end, *others[array + 1 :]) for end in ends]
        for others in (application.today, candidate.layouts, *application.candidates)
    )
    parts = []
    # Most candidates differ only in the arrays of other kernels.
    for pair in {kernel.own(pair[0]): pair for pair in pairs}.values():
        before, after = (rows.replay(kernel, layouts) for layouts in pair)
        if isinstance(before, Replay) and isinstance(after, Replay):
            part = after.saved_seconds - before.saved_seconds
            parts.append(max(0.0, part if whole.saved_seconds > 0 else -part))
    return fmean(parts) if parts else None


def _divided(rows: Rows, candidate: Candidate, replay: Replay) -> dict[int, float]:
    """In proportion to each array's own part, or where one is not known, to their accesses."""
    kernel = replay.kernel
    changes = rows.application.changes(candidate.layouts, kernel)
    own = {i: _own_part(rows, candidate, replay, i) for i in changes}
    weights = {i: part for i, part in own.items() if part is not None}
    if len(weights) < len(changes):
        weights = {i: kernel.uses[i].accesses if i in kernel.uses else 0.0 for i in changes}
    if not any(weights.values()):
        weights = dict.fromkeys(changes, 1.0)
    return {i: replay.saved_seconds * each / sum(weights.values()) for i, each in weights.items()}


def kernel_savings(rows: Rows, candidate: Candidate) -> dict[int, dict[Kernel, float]]:
    """In seconds, by changed array and kernel."""
    savings: dict[int, dict[Kernel, float]] = {array: {} for array in candidate.changes}
    for kernel, replay in candidate.replays.items():
        for array, seconds in _divided(rows, candidate, replay).items():
            savings[array][kernel] = seconds
    return savings


def share_saved(candidate: Candidate, array: int, by_kernel: dict[Kernel, float]) -> float:
    """Of the kernels' time, less the array's conversions. The shares add up to the whole saving."""
    cost = sum(time.value for key, time in candidate.conversions.items() if key[0] == array)
    return (sum(by_kernel.values()) - cost) / candidate.application.selected_seconds

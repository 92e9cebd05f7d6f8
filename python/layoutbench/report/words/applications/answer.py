"""The sentence and the table that answer for an application."""

from ....verdicts.applications.advice import ApplicationAdvice, ArrayAdvice, Outcome
from ....verdicts.applications.candidates import Candidate
from ....verdicts.applications.facts import Fact, Habit, Measure, why_slower
from ....verdicts.applications.leads import Doubt, is_within_control
from ....verdicts.stats import CLOSE_GAP
from .. import units
from . import names

HEADINGS = "data", "change", "saves", "because"
FACTS = {
    Measure.BYTES_USED: "{kernel} uses {after} B of each {before}",
    Measure.SECTORS_OF_A_LOAD: "a warp's load of a field in {kernel} falls from {before} sectors "
    "to {after}",
    Measure.SECTORS_OF_A_STORE: "a warp's store of a field in {kernel} falls from {before} sectors "
    "to {after}",
    Measure.SECTORS_OF_A_RECORD: "{kernel} takes scattered records; each falls from {before} "
    "sectors to {after}",
    Measure.SECTORS_OF_AN_INDEX: "{kernel} takes scattered indices; each falls from {before} "
    "sectors to {after}",
    Measure.ROW_BYTES: "{kernel} goes along rows of {before} B, which do not start on a cache "
    "line; rows of {after} B do",
    Measure.LANES_APART: "{before}% of neighbouring threads in {kernel} read different entries, "
    "which constant memory serves in turn",
    Measure.LANES_TOGETHER: "a warp of {kernel} reads one entry at a time, which constant memory "
    "broadcasts",
    Measure.LOCAL_BYTES: "the stack of {kernel} falls from {before} B a thread to {after}",
    Measure.REGISTERS: "{kernel} falls from {before} registers to {after}",
}
HABITS = {
    Habit.SCATTERED: "{kernel} takes scattered records",
    Habit.NEIGHBOURS: "neighbouring threads of {kernel} take neighbouring elements",
    Habit.LANES_TOGETHER: "a warp of {kernel} reads one entry at a time",
    Habit.LANES_APART: "the threads of a warp in {kernel} read different entries",
}
DOUBTS = {
    Doubt.NOISE: "that is within the noise of the rounds",
    Doubt.CONTROL: "rewriting the kernels changes their time about as much with no new layout",
    Doubt.CLOCK: "the launches are too short for the clock to show that",
    Doubt.OCCUPANCY: "that may come from the lower occupancy of the rewritten code",
    Doubt.UNMEASURED_KERNEL: "a kernel that was not measured could lose more",
}


def _share_of_run(advice: ApplicationAdvice) -> str:
    """Kernels on several streams overlap, so their sum can exceed the run."""
    application = advice.application
    if not (seconds := application.process.seconds):
        return f"Kernels take {units.duration(application.kernel_seconds * 1e9)}"
    within = " in the range" if application.process.range else ""
    share = units.percent(min(1, application.kernel_seconds / seconds))
    return f"Kernels{within} are {share} of the run"


def why_no_advice(advice: ApplicationAdvice) -> str | None:
    application = advice.application
    if advice.outcome is Outcome.NO_KERNELS:
        if application.kernel_seconds:
            return "--kernel selects none of them"
        return f"no kernel was timed{' in the range' if application.process.range else ''}"
    if advice.outcome is not Outcome.NOT_MEASURED:
        return None
    if not any(kernel.is_replayed for kernel in application.kernels):
        return "none of them could be measured"
    return "no other layout could be measured"


def verdict(advice: ApplicationAdvice) -> str:
    application = advice.application
    is_filtered = not all(kernel.selected for kernel in application.kernels)
    them = "the selected ones" if is_filtered else "them"
    unmeasured = sum(kernel.seconds for kernel in application.kernels if not kernel.is_replayed)
    is_whole = unmeasured < CLOSE_GAP * application.kernel_seconds
    start = _share_of_run(advice)
    if reason := why_no_advice(advice):
        if not application.kernel_seconds:
            return f"There is no advice: {reason}."
        return f"{start}, but there is no advice: {reason}."
    if advice.outcome is Outcome.NOTHING_TO_TRY:
        they = "They" if is_whole else "Those that were measured"
        return (
            f"{start}. {they} use no array of records, and have no arrays to pack, indices to "
            "swap, rows to pad or table to move, so there is no layout to change."
        )
    if advice.outcome is Outcome.KEEP:
        if advice.passed_over:
            return f"{start}, and no change is sure to make {them} faster: keep what you have."
        timed = "No" if is_whole and not advice.holes else "In what was measured, no"
        return f"{start}. {timed} other layout is clearly faster: keep what you have."
    these = "these changes make" if len(advice.advised.changes) > 1 else "this change makes"
    return f"{start}, and {these} {them} {units.measured_factor(advice.advised.gain)} faster."


def headline(advice: ApplicationAdvice, device: str) -> str:
    return f"{advice.application.process.name} on {device}. {verdict(advice)}"


def _fact(fact: Fact) -> str:
    before, after = map(units.two_digits, (fact.before, fact.after))
    return FACTS[fact.measure].format(kernel=fact.kernel, before=before, after=after)


def trade(candidate: Candidate) -> str:
    """`push 2.1x faster but gather 1.40x slower`. Empty unless one gains and another loses. Of
    several, it names the one that gains most and the one that loses most."""
    replays = sorted(candidate.replays.values(), key=lambda replay: -abs(replay.saved_seconds))
    sides = [
        [
            f"{replay.kernel.name} {names.speed(replay.comparison.ratio.value)}"
            for replay in replays
            if replay.comparison.outcome == outcome
        ]
        for outcome in ("faster", "slower")
    ]
    return " but ".join(side[0] for side in sides) if all(sides) else ""


def _alternative(advice: ApplicationAdvice, kept: ArrayAdvice, other: Candidate) -> str:
    layout, doubt = other.layouts[kept.index], advice.doubts[other]
    start, gain = f"as {names.layout_name(kept.array, layout)}", other.gain
    today = advice.application.selected_seconds
    if gain.widest_gap < CLOSE_GAP:
        whole = f"{start} the kernels' time changes by under {CLOSE_GAP:.0%}"
    elif doubt is Doubt.SMALL and gain.low <= 1 <= gain.high:
        whole = f"{start} any change is within the noise"
    elif doubt is Doubt.SMALL and is_within_control(other):
        return f"{start} any change is within what the rewriting alone does"
    else:
        whole = f"{start} the kernels are {names.speed(1 / gain.value)}"
    if doubt is not Doubt.SMALL:
        return f"{whole}, but {DOUBTS[doubt]}" if doubt else f"{whole}, if nothing else changes"
    if other.conversion_seconds >= CLOSE_GAP * today:
        saved = sum(replay.saved_seconds for replay in other.replays.values())
        if saved >= CLOSE_GAP * today:
            saves, costs = (units.percent(s / today) for s in (saved, other.conversion_seconds))
            return f"{start} it saves {saves}, but converting its copies costs {costs}"
        return f"{whole}, with the conversions for its copies"
    if both := trade(other):
        return f"{whole}: {both}"
    worst = min(other.replays.values(), key=lambda replay: replay.saved_seconds)
    loses = worst.comparison.outcome == "slower" and gain.value < 1
    if loses and (habit := why_slower(kept.array, layout, worst.kernel.uses.get(kept.index))):
        return f"{whole}; {HABITS[habit].format(kernel=worst.kernel.name)}"
    return whole


def because(advice: ApplicationAdvice, each: ArrayAdvice) -> str:
    if each.is_change:
        return _fact(each.fact) if each.fact else ""
    if each.alternative:
        return _alternative(advice, each, each.alternative)
    return each.array.obstacle


def change(advice: ApplicationAdvice, each: ArrayAdvice) -> str:
    if not any(each.index in candidate.changes for candidate in advice.timed):
        return "left alone" if each.array.obstacle else "not measured"
    return names.change(each.array, each.layout)


def _saves(each: ArrayAdvice) -> str:
    if not each.is_change:
        return ""
    return f"{each.saves:.0%}" if abs(each.saves) >= 0.01 else "<1%"


def table_rows(advice: ApplicationAdvice) -> list[tuple[str, str, str, str]]:
    return [
        (names.data(each.array), change(advice, each), _saves(each), because(advice, each))
        for each in advice.by_importance
    ]

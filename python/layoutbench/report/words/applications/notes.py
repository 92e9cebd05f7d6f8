"""What a reader must know beside an application's table, the most important first."""

import signal

from ....results.applications import Application, Kernel, Process
from ....results.selecting import grouped
from ....verdicts.applications.advice import ApplicationAdvice, Outcome
from ....verdicts.applications.candidates import Hole
from ....verdicts.applications.leads import FEARED_SLOWDOWN, Doubt
from ....verdicts.stats import CLOSE_GAP
from ...declarations.spelling import goes_by_offsets
from .. import units
from ..notes import MOST_UNCHECKED
from . import names
from .answer import DOUBTS, trade

# Below this share of the run, the kernels' gain would mislead without that of the whole run.
SMALL_SHARE = 0.5
MOST_KERNELS, MOST_OBSTACLES = 4, 3
SIGNALS = {number.value: number.name for number in signal.Signals}


def _ending(process: Process) -> str:
    seen = "The answer is for what it did until then."
    if process.ending == "stopped":
        return f"--stop_after ended the application after {units.digits(process.seconds)} s. {seen}"
    if process.ending == "signal":
        name = SIGNALS.get(process.status, f"signal {process.status}")
        return f"The application crashed or was killed ({name}). {seen}"
    status = f"The application exited with status {process.status}." if process.status else ""
    cut = "" if process.complete else f"The watched process did not end normally. {seen}"
    return units.joined(status, cut, by=" ")


def _other_processes(process: Process) -> str:
    if not (count := process.other_processes):
        return ""
    others = "1 other process" if count == 1 else f"{count} other processes"
    watched = f"process {process.pid}" if process.pid else "the first to launch one"
    return f"{others} launched kernels too. Only {watched} was watched."


def _trade(advice: ApplicationAdvice) -> str:
    both = trade(advice.advised)
    return both and f"The advice makes {both}; the sum decides."


def _passed_over(advice: ApplicationAdvice) -> str:
    if not (rival := advice.passed_over) or not (doubt := advice.doubts[rival]):
        return ""
    which = names.changes(advice.application, rival.changes.items())
    start = f"Not advised: {which}, which measured {units.measured_factor(rival.gain)} faster"
    if doubt is Doubt.UNMEASURED_KERNEL:
        kernels = units.listed([kernel.name for kernel in rival.unmeasured], MOST_KERNELS)
        return (
            f"{start}. It may also change {kernels}, which could not be measured, and the gain "
            f"would be gone if that became {FEARED_SLOWDOWN} times slower."
        )
    is_in_table = any(each.alternative is rival for each in advice.arrays)
    return f"{start}; {DOUBTS[doubt]}." if doubt in DOUBTS and not is_in_table else ""


def _not_measured(application: Application, kernels: list[Kernel]) -> str:
    listed = units.listed([kernel.name for kernel in kernels], MOST_KERNELS)
    share = f"{names.share_of_time(application, kernels)} of the kernels' time"
    return f"{listed} ({share}) {'were' if len(kernels) > 1 else 'was'} not measured"


def _unmeasured_kernels(advice: ApplicationAdvice) -> list[str]:
    application = advice.application
    blocked = (kernel for kernel in application.kernels if kernel.selected and kernel.obstacle)
    groups = list(grouped(blocked, lambda kernel: kernel.obstacle).values())
    lines = [
        f"{_not_measured(application, own)}{'. For each' if len(own) > 1 else ''}: "
        f"{own[0].obstacle.rstrip('.')}."
        for own in groups[:MOST_OBSTACLES]
    ]
    if rest := [kernel for own in groups[MOST_OBSTACLES:] for kernel in own]:
        lines.append(f"{_not_measured(application, rest)}; the report says why.")
    if at_risk := [kernel.name for kernel in advice.advised.unmeasured]:
        lines[-1] += (
            f" The advice holds even if it makes {units.listed(at_risk, MOST_KERNELS)} "
            f"{FEARED_SLOWDOWN} times slower."
        )
    return lines


def why_no_time(found: Hole) -> str:
    if not (cell := found.cell):
        return "it was not run"
    why = units.joined(cell.status, cell.message.rstrip("."), by=": ")
    return "too few rounds" if cell.measured else why


def hole(application: Application, found: Hole) -> str:
    """`push with particles as SoA (failed: x differs)`."""
    layouts = names.changes(application, found.changes)
    if not found.kernel:
        what = f"the conversion for {layouts}"
    elif found.is_control:
        what = f"{found.kernel.name} rewritten to the same layout"
    else:
        what = f"{found.kernel.name} {f'with {layouts}' if layouts else 'as it is'}"
    return f"{what} ({why_no_time(found)})"


def _holes(advice: ApplicationAdvice) -> str:
    if not (holes := advice.holes):
        return ""
    count = len(advice.candidates) - len(advice.timed)
    first = hole(advice.application, holes[0])
    return (
        f"Not measured: {units.first_and_more(first, len(holes))}. That rules out {count} of "
        f"{units.plural(len(advice.candidates), 'candidate')}."
    )


def _conversions(advice: ApplicationAdvice) -> str:
    share = advice.advised.conversion_seconds / (advice.application.selected_seconds or 1)
    if share < 0.01:
        return ""
    return (
        "What the application copies to and from the host must then be converted on the GPU. That "
        f"costs {units.percent(share)} of the kernels' time, and is already taken off the gain."
    )


def _deviation(advice: ApplicationAdvice) -> str:
    seconds = sum(k.seconds * replay.deviation for k, replay in advice.advised.replays.items())
    share = seconds / (advice.application.selected_seconds or 1)
    if share < CLOSE_GAP:
        return ""
    return (
        f"Rewritten with no new layout, the kernels' time changes by {units.percent(share)}, so "
        "the saving may be off by as much."
    )


def _atypical(advice: ApplicationAdvice) -> str:
    if not (replay := advice.atypical):
        return ""
    kernel = replay.kernel
    return (
        f"The replayed launch of {kernel.name} takes {units.duration(replay.original.time_ns)}, "
        f"but its launches in the application average {units.duration(kernel.mean_ns)}, so they "
        "may gain more or less than it does."
    )


def _small_share(advice: ApplicationAdvice) -> str:
    run, seconds = advice.application.process.seconds, advice.application.selected_seconds
    if not seconds or seconds >= SMALL_SHARE * run:
        return ""
    start = "Most of the run, start-up included, is spent outside these kernels"
    if advice.outcome is not Outcome.CHANGE:
        return f"{start}: they take {units.duration(seconds * 1e9)} of {units.duration(run * 1e9)}."
    saved = units.percent((seconds - advice.advised.time.value) / run)
    return f"{start}, so the advice saves {saved} of its {units.duration(run * 1e9)}."


def _left_out(application: Application) -> list[str]:
    lines, process = [], application.process
    others = [kernel for kernel in application.kernels if not kernel.selected]
    if others and application.kernel_seconds:
        share = units.percent(sum(k.seconds for k in others) / application.kernel_seconds)
        listed = units.listed([kernel.name for kernel in others], MOST_KERNELS)
        lines.append(
            f"--kernel={process.kernel_filter} left out {listed}, {share} of all kernels' time. "
            "A new layout could slow what was left out."
        )
    if process.range:
        lines.append(
            f"--range={process.range} left out all launches outside that range. "
            "A new layout could slow those."
        )
    return lines


def _unchecked(advice: ApplicationAdvice) -> str:
    parts = dict.fromkeys(f"{p} in {cell.kernel}" for cell in advice.cells for p in cell.unchecked)
    if not parts:
        return ""
    listed = units.listed(list(parts), MOST_UNCHECKED)
    return f"Not checked, as it differs from run to run in your own layout too: {listed}."


def rebuild_title(advice: ApplicationAdvice) -> str:
    """Empty unless an array to change lacks names that a rebuild may bring."""
    changed = [each.array for each in advice.arrays if each.is_change]
    how = "For their names, rebuild with this in the environment:"
    if any(map(goes_by_offsets, changed)):
        return f"Fields go by their offsets in bytes. {how}"
    if any(not array.is_named and not array.is_struct for array in changed):
        return f"Arrays go by numbers without -g, or if the source has moved since the build. {how}"
    return ""


def rebuild_line(architecture: str) -> str:
    target = f"compute_{architecture.removeprefix('sm_')}"
    ptx = f"-gencode arch={target},code={target} " if architecture else ""
    return f"NVCC_APPEND_FLAGS='{ptx}-Xcompiler -g -lineinfo'"


def notes(advice: ApplicationAdvice) -> list[str]:
    application = advice.application
    found = [
        _ending(application.process),
        _trade(advice),
        _small_share(advice),
        _conversions(advice),
        _deviation(advice),
        _atypical(advice),
        _passed_over(advice),
        *_unmeasured_kernels(advice),
        _holes(advice),
        *_left_out(application),
        _other_processes(application.process),
        _unchecked(advice),
        *application.notes,
    ]
    return list(filter(None, found))

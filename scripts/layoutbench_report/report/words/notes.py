"""What a reader must know about a run before trusting its numbers."""

from collections import Counter

from ...results.records import Result
from ...verdicts.controls import Noise
from ...verdicts.judging import Verdicts
from . import units

FLAGS = {
    "throttled": "measured while the GPU was throttled",
    "shared_gpu": "measured while another process used the GPU",
    "above_pin_rate": "above the pin rate, and not ranked",
    "ungated": "timed without the gate, so launch latency is included",
}
MOST_FAILURES = 5


def caveats(result: Result) -> list[str]:
    """Short enough to stand on every plot."""
    found = []
    if missing := result.missing_shards:
        shards = units.listed([str(index) for index in missing], most=12)
        found.append(
            f"shard{'s' * (len(missing) > 1)} {shards} of {result.runs[0].shard_count} missing"
        )
    if not all(run.complete for run in result.runs):
        found.append("incomplete run: it stopped before all cells were measured")
    if result.runs[0].profile:
        found.append("--profile run: one launch a cell, no flush, nothing is ranked")
    elif max((len(cell.rounds_ns) for cell in result.cells), default=0) == 1:
        found.append("one round: no intervals, nothing is ranked")
    return found


def _noise_notes(result: Result, noise: Noise) -> list[str]:
    found = []
    total, differing = len(noise.controls), len(noise.differing)
    if differing:
        gap = max(control.comparison.ratio.gap for control in noise.differing)
        counted = f"{differing} of {units.plural(total, 'control')} differed, by up to {gap:.1%}"
        found.append(
            f"This run is too noisy: {counted}, which is more than chance. Their groups are not "
            "ranked, and in groups of similar duration a gap as small as theirs is a tie."
            if noise.beyond_chance
            else f"Too noisy to rank in {units.plural(differing, 'group')}: {counted}. Chance "
            "allows as many, so the other groups are ranked."
        )
    elif total:
        found.append(f"Controls: 0 of {total} differ.")
    sizes = Counter(
        (cell.run, cell.group)
        for cell in result.cells
        if cell.family == "kernel" and len(cell.rounds_ns) > 1
    )
    for control in noise.controls:
        del sizes[control.cell.run, control.cell.group]
    if unchecked := sum(size > 1 for size in sizes.values()):
        found.append(f"No control was measured in {units.plural(unchecked, 'group')}.")
    return found


def notes(verdicts: Verdicts) -> list[str]:
    result, noise = verdicts.result, verdicts.noise
    found = []
    first = result.runs[0]
    if first.backend == "host":
        why = first.context.get("backend_note")
        found.append(
            f"Host backend{f' ({why})' if why else ''}: these are CPU times, and say nothing "
            "about a GPU."
        )
    found += [f"{caveat[0].upper()}{caveat[1:]}." for caveat in caveats(result)]
    if (cards := len({run.context.get("gpu_id") for run in result.runs})) > 1:
        found.append(f"The shards ran on {cards} cards; each cell is set against its own ceiling.")
    statuses = Counter(cell.status for cell in result.cells)
    found.append(
        f"Cells: {statuses['measured']} measured, {statuses['skipped']} skipped, "
        f"{statuses['failed']} failed."
    )
    failed = [cell for cell in result.cells if cell.status == "failed"]
    found += [f"Failed: {cell.name}: {cell.message}" for cell in failed[:MOST_FAILURES]]
    flags = Counter(flag for cell in result.cells for flag in cell.flags)
    found += [f"{units.plural(flags[f], 'cell')} {FLAGS[f]}." for f in FLAGS if flags[f]]
    return found + _noise_notes(result, noise)

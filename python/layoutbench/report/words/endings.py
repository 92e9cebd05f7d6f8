"""How a search ended: what it tried, the layout to paste, and what that gains."""

from dataclasses import dataclass

from ...results.records import Variant
from ...results.searches import Search
from ...results.selecting import grouped
from ...verdicts.advice import Advice
from ...verdicts.judging import Workload
from ...verdicts.uses import record_variants
from . import terms, units

ENDS = {"no_gain": "until none gained more", "budget": "until its time ran out"}


@dataclass(frozen=True)
class Array:
    """The columns that lie side by side for each record."""

    columns: list[int]
    padding_bytes: int


def arrays(variant: Variant, layout: str) -> list[Array]:
    placements = variant.layouts[layout].placements
    in_order = sorted(range(len(placements)), key=lambda c: placements[c].offset_bytes)
    found = [
        Array(
            own, placements[own[0]].stride_bytes - sum(variant.columns[c].size_bytes for c in own)
        )
        for own in grouped(in_order, lambda c: placements[c].plane).values()
    ]
    return sorted(found, key=lambda array: (len(array.columns) == 1, min(array.columns)))


def found_layouts(workload: Workload, advice: Advice) -> list[tuple[Variant, str]]:
    """The record types for which a search was made, and whose advised layout is not built in."""
    if not advice.advised or advice.too_noisy or not workload.search_for(advice):
        return []
    described = record_variants(advice.advised.cells[0], workload.variants)
    return [
        (variant, layout)
        for variant, layout in zip(described, advice.advised.layouts, strict=True)
        if variant and layout in variant.layouts and layout in advice.advised.own_layouts
    ]


def sketch(variant: Variant, layout: str) -> str:
    """`Atom: [x y z, 4 B padding] [u v], and an array for each other field`."""
    all_arrays = arrays(variant, layout)
    boxes = [
        " ".join(variant.field_names(array.columns))
        + f", {array.padding_bytes} B padding" * (array.padding_bytes > 0)
        for array in all_arrays
        if len(array.columns) > 1
    ]
    parts = [" ".join(f"[{box}]" for box in boxes)]
    if len(boxes) < len(all_arrays):
        parts.append(f"{'and ' * bool(boxes)}an array for each {'other ' * bool(boxes)}field")
    tiles = terms.layout_meaning(layout) if layout.startswith("aosoa") else ""
    return f"{variant.record_type}: {', '.join(filter(None, [*parts, tiles and f'in {tiles}']))}."


def _effort(search: Search, advice: Advice) -> str:
    parts = [f"{terms.title(advice)}: the search tried {units.plural(search.tried, 'layout')}"]
    parts += ["by measuring alone"] * (search.guided_by == "measuring")
    return f"{', '.join(filter(None, [*parts, ENDS.get(search.ended)]))}."


def _failures(search: Search) -> str:
    if not search.failures:
        return ""
    layout, message = next(iter(search.failures.items()))
    more = f" and {len(search.failures) - 1} more" * (len(search.failures) > 1)
    return f"Failed, and left out: {layout}{more}: {message.rstrip('.')}."


def _outcome(advice: Advice) -> str:
    preset, over_preset = advice.best_preset, advice.gain_over_best_preset
    if not advice.advised or advice.too_noisy or not preset or not over_preset:
        return ""
    if not advice.advised.own_layouts:
        return "None is measurably faster than the built-in layouts, so the advice is one of those."
    factor = units.measured_factor(over_preset.ratio)
    gains = [f"{factor} over the best built-in layout ({terms.choice_name(preset)})"]
    if advice.gain:
        gains.insert(0, f"{units.measured_factor(advice.gain.ratio)} over what you have")
    return f"The winner gains {units.listed(gains)}."


def ending(workload: Workload, advice: Advice) -> list[str]:
    """Empty without a search."""
    search = workload.search_for(advice)
    if not search:
        return []
    untried = "Only the built-in layouts were measured; give --search more seconds."
    outcome = _outcome(advice) if search.tried else untried
    lines = [_effort(search, advice), _failures(search), outcome]
    return [*filter(None, lines), *(sketch(*found) for found in found_layouts(workload, advice))]

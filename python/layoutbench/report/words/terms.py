"""Names of layouts, routes and paths in plain words."""

import re
from collections.abc import Sequence

from ...results.records import BASELINES, SOA, Cell
from ...verdicts.advice import Advice
from ...verdicts.choices import Choice
from ...verdicts.effects import Effect
from . import units

LAYOUTS = {
    "aos": "array of structs",
    "aos_aligned": "padded structs",
    "soa": "struct of arrays",
    "per_member": "soa, members whole",
    "pitched": "soa in padded rows",
    "blocks": "soa in blocks",
    "split": "used fields apart",
}
ROUTES = {
    "argument": "parameters as a kernel argument",
    "grid_constant": "parameters as a __grid_constant__ argument",
    "constant": "parameters in __constant__ memory",
    "symbol": "parameters in a __device__ variable",
    "device_struct": "parameters behind a device pointer",
    "nested": "parameters behind two device pointers",
    "texture": "tables read through a texture",
}
PATHS = {"scalar": "one record per thread", "tuned": "the library's optimised loop"}
# A longer name of groups is cut to "groups" in a table.
MOST_NAME = 24
# Axes of the built-in workloads whose values are sizes in bytes.
BYTE_AXES = {("md", "params")}


def layout_meaning(name: str) -> str:
    if tile := re.fullmatch(r"aosoa(\d+)", name):
        return f"tiles of {tile[1]} records"
    return LAYOUTS.get(name, "fields in groups" if name.startswith("groups") else "")


def _short(layout: str) -> str:
    return "groups" if len(layout) > MOST_NAME and layout.startswith("groups") else layout


def cut_groups(text: str, choice: Choice | None) -> str:
    """Without the field names of a choice's groups, if they are too many for a table."""
    for layout in sorted(choice.own_layouts if choice else [], key=len, reverse=True):
        text = text.replace(layout, _short(layout))
    return text


def explained_layout(name: str) -> str:
    meaning = layout_meaning(name)
    return f"{name} ({meaning})" if meaning else name


def phrase(dimension: str, name: str) -> str:
    """`soa`, `by symbol` or `tuned loop`."""
    return {"route": f"by {name}", "path": f"{name} loop"}.get(dimension, name)


def departures(choice: Choice) -> dict[tuple[str, str], list[str]]:
    """The routes and paths other than the plain ones, each with the kernels that take it."""
    found: dict[tuple[str, str], list[str]] = {}
    for dimension in ("route", "path"):
        for cell in choice.cells:
            if cell.key(dimension) not in (BASELINES[dimension], ""):
                found.setdefault((dimension, cell.key(dimension)), []).append(cell.kernel)
    return found


def _record_layouts(cell: Cell) -> list[str]:
    return list(map(" ".join, zip(cell.record_names, cell.layouts, strict=True)))


def held_fixed(effect: Effect) -> str:
    """What the cells of its line share: `with Particle aos, by symbol`."""
    cell = effect.line[effect.advised]
    layouts = zip(cell.record_names, _record_layouts(cell), strict=True)
    parts = [layout for name, layout in layouts if name != effect.record]
    if effect.record and cell.route != BASELINES["route"]:
        parts.append(phrase("route", cell.route))
    return f"with {', '.join(parts)}" if parts else ""


def collection_name(cell: Cell) -> str:
    """For a conversion or transfer of a program: `Cell (2), order:sorted`."""
    if not (number := cell.collection):
        return ""
    collections = enumerate(cell.program.collections if cell.program else (), 1)
    names = {str(k): cell.record_names[c.record] for k, c in collections if c.record is not None}
    later_keys = list(cell.keys.items())[list(cell.keys).index("collection") + 1 :]
    axes = units.keyed(item for item in later_keys if item[0] != "n")
    return ", ".join(filter(None, [f"{names.get(number, 'collection')} ({number})", axes]))


def layouts_name(choice: Choice) -> str:
    return ", ".join(_record_layouts(choice.total)) or choice.layout


def choice_name(choice: Choice, layouts: str = "") -> str:
    """The layouts, and any route or path but the plain one. `layouts` replaces their names."""
    parts = [layouts or layouts_name(choice)]
    for (dimension, name), kernels in departures(choice).items():
        only = f" in {units.listed(kernels)}" if len(kernels) < len(choice.cells) else ""
        parts.append(phrase(dimension, name) + only)
    return ", ".join(parts)


def bar_name(choice: Choice) -> str:
    """One layout is explained. Of many, the most common is named once, so that the label fits."""
    cell = choice.total
    if len(cell.layouts) < 2:
        return choice_name(choice, explained_layout(choice.layout))
    common = max(cell.layouts, key=cell.layouts.count)
    if len(cell.layouts) == 2 or cell.layouts.count(common) == 1:
        return choice_name(choice)
    named = zip(_record_layouts(cell), cell.layouts, strict=True)
    others = [name for name, layout in named if layout != common]
    return choice_name(choice, ", ".join([*others, f"{'the rest' if others else 'all'} {common}"]))


def twin_name(cell: Cell) -> str:
    """Of a program's twin, `Particle aos, Cell soa, order:sorted`. Others keep their row's name."""
    if not cell.layouts:
        return cell.name
    warm = cell.cache.replace("cold", "")
    return ", ".join(filter(None, [*_record_layouts(cell), units.keyed(cell.axes), warm]))


def unit_of_work(choice: Choice) -> str:
    """What the time of this choice is the time of."""
    return "step" if choice.total.layouts else "time step" if len(choice.cells) > 1 else "launch"


def baseline_meaning(all_advice: list[Advice]) -> str:
    only_programs = all(advice.is_program for advice in all_advice)
    return "aos for every record type" if only_programs else f"aos, {PATHS['scalar']}"


def meanings(all_advice: list[Advice], also: Sequence[Choice] = ()) -> dict[str, str]:
    """What the terms in these answers stand for, and those in the bars of `also`."""
    layouts = {"aos": LAYOUTS["aos"]}
    others = {key for choice in also for key in departures(choice)}
    for advice in all_advice:
        if advice.advised:
            names = [*advice.advised.layouts]
            names += [effect.rival for effect in advice.effects if effect.record]
            if not advice.varies_records:
                names += [effect.runner_up for effect in advice.effects if effect.record]
            if any(effect.soa_loses for effect in advice.effects):
                names.append(SOA)
            if plainer := advice.plainer:
                names += plainer.layouts
                others |= set(departures(plainer))
            layouts |= {_short(name): layout_meaning(name) for name in names}
            others |= set(departures(advice.advised))
        if advice.baseline:
            others |= set(departures(advice.baseline))
    # The bar of a single record type explains its layout itself.
    for several in (choice.total.layouts for choice in also if len(choice.total.layouts) > 1):
        layouts |= {name: layout_meaning(name) for name in several}
    return {name: meaning for name, meaning in layouts.items() if meaning} | {
        phrase(dimension, name): meaning
        for dimension, known in (("route", ROUTES), ("path", PATHS))
        for name, meaning in known.items()
        if (dimension, name) in others
    }


def _axis_value(workload: str, key: str, value: str) -> str:
    if not value.isdecimal():
        return value if value[:1].isalpha() else f"{key} {value}"
    if (workload, key) in BYTE_AXES:
        return f"{int(value) // 1024} KB" if int(value) % 1024 == 0 else f"{value} B"
    return f"{key} {value}"


def title(advice: Advice) -> str:
    """`gather, random`, `fields, touched 4` or `md, 4 KB`."""
    values = (_axis_value(advice.workload, key, value) for key, value in advice.axes)
    return ", ".join([advice.workload, *values])

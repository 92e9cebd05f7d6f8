"""Names of layouts, routes and paths in plain words."""

import re
from collections.abc import Iterable

from ...results.records import BASELINES
from ...verdicts.advice import Advice
from ...verdicts.choices import Choice
from . import units

LAYOUTS = {
    "aos": "array of structs",
    "aos_aligned": "padded structs",
    "soa": "array per field",
    "per_member": "array per member",
    "pitched": "arrays in padded rows",
    "blocks": "table of blocks",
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
GLOSSARY = {
    "workload": "A kernel's body and its data. Its axes are the settings that it is run with.",
    "route": "How parameters reach the kernel. "
    + " ".join(f"{name}: {meaning}." for name, meaning in ROUTES.items()),
    "path": "The loop around the kernel's body. "
    + " ".join(f"{name}: {meaning}." for name, meaning in PATHS.items()),
    "cell": "One workload, layout, route, path and size. Each is checked before it is timed.",
    "round": "One timing of each cell in a group, the cells that are compared. A cell's time is "
    "its median round.",
    "control": "A cell that is timed twice. If the two times differ, the machine was noisy.",
    "tie": "The rounds cannot tell two cells apart, or they differ by less than 1% or less than "
    "the clock can show. Brackets and whiskers are 99% intervals.",
    "cold, warm": "With the L2 cache flushed before the launch, or not. Advice is for cold.",
    "ceiling": "The rate of a plain copy in the same run. Rates count useful bytes, those that "
    "the work needs; the model counts moved bytes, those that the layout makes the hardware fetch.",
    "h2d, d2h": "From host to device, and back.",
    "mix": "Several kernels on one record, each with its launches in a time step.",
}
# Axes of the built-in workloads whose values are sizes in bytes.
BYTE_AXES = {("md", "params")}


def layout_meaning(name: str) -> str:
    if tile := re.fullmatch(r"aosoa(\d+)", name):
        return f"tiles of {tile[1]} records"
    return LAYOUTS.get(name, "fields in groups" if name.startswith("groups") else "")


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
                found.setdefault((dimension, cell.key(dimension)), []).append(cell.key("kernel"))
    return found


def choice_name(choice: Choice, layout: str = "") -> str:
    """The layout, and any route or path but the plain one. `layout` replaces the layout's name."""
    parts = [layout or choice.layout]
    for (dimension, name), kernels in departures(choice).items():
        only = f" in {units.listed(kernels)}" if len(kernels) < len(choice.cells) else ""
        parts.append(phrase(dimension, name) + only)
    return ", ".join(parts)


def meanings(all_advice: list[Advice], also: Iterable[Choice] = ()) -> dict[str, str]:
    """What the terms in these answers stand for, with the routes and paths of `also`."""
    layouts = {"aos": LAYOUTS["aos"]}
    others = {key for choice in also for key in departures(choice)}
    for advice in all_advice:
        if advice.advised:
            layouts[advice.advised.layout] = layout_meaning(advice.advised.layout)
            others |= set(departures(advice.advised))
        if advice.baseline:
            others |= set(departures(advice.baseline))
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

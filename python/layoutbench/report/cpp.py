"""The C++ that adopts a piece of advice."""

import re
import textwrap

from ..results.programs import Collection, Program
from ..results.records import Cell, Variant
from ..verdicts.advice import Advice

# What for_each takes when it is given no option.
DEFAULTS = {"route": "argument", "path": "tuned"}
INCLUDE = "// After #include <layoutbench/for_each.hpp>:"
CHECK_VIEWS = [
    "// In CMakeLists.txt, so that the build refuses `auto b = v[i];` as the benchmark's did:",
    "//   layoutbench_check_views(your_target)",
]
WIDTH = 100


def _identifier(name: str) -> str:
    word = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return word if word[:1].isalpha() else f"my_{word}"


def _pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in _identifier(name).split("_"))


def _bare(cpp_type: str) -> str:
    return cpp_type.partition("<")[0].rpartition("::")[2]


def _alias(record_type: str) -> str:
    return f"{_pascal_case(_bare(record_type))}Layout"


def _numbered(names: list[str]) -> list[str]:
    return [f"{name}{i}" if names.count(name) > 1 else name for i, name in enumerate(names, 1)]


def _call(start: str, arguments: list[str]) -> str:
    for gap in ("", "\n    "):
        call = f"{start}({gap}{', '.join(arguments)});"
        if len(call.rpartition("\n")[2]) <= WIDTH:
            return call
    return f"{start}(\n    " + ",\n    ".join(arguments) + ");"


def _options(cell: Cell, variant: Variant) -> list[str]:
    options = [
        f"layoutbench::{key}s::{_pascal_case(cell.key(key))}"
        for key, default in DEFAULTS.items()
        if cell.key(key) not in (default, "")
    ]
    # A record on the stack would otherwise carry its undeclared fields, which were not timed.
    # Long arrays move as they were timed only with this option, too.
    undeclared = cell.local_bytes and any(column.access == "none" for column in variant.columns)
    if undeclared or "copies_arrays" in cell.flags:
        options.append("layoutbench::DeclaredFieldsOnly")
    return options


def _launch(cell: Cell, variant: Variant) -> str:
    kernel = cell.kernel
    prefix = f"{_identifier(kernel)}_" if kernel else ""
    kernel_type = variant.kernel_type or _pascal_case(kernel or "your_kernel")
    arguments = ["data", f"{prefix}params" if variant.has_params else "{}"]
    arguments += [f"{prefix}results"] * variant.returns + ["stream"]
    start = f"layoutbench::for_each<{', '.join([kernel_type, *_options(cell, variant)])}>"
    return _call(start, arguments)


def _launcher(step: Cell) -> str:
    route = step.route
    option = "" if route == DEFAULTS["route"] else f"layoutbench::routes::{_pascal_case(route)}"
    return f"const layoutbench::On<{option}> on{{stream}};"


def _buffer_names(program: Program) -> list[str]:
    """Those of `step`; where the result has none, the type's in the plural."""

    def name(collection: Collection) -> str:
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", _bare(collection.cpp_type))
        return _identifier(collection.name or f"{words.lower()}s")

    return _numbered([name(collection) for collection in program.collections])


def _program_lines(step: Cell, program: Program) -> str | None:
    chosen = list(zip(program.records, step.layouts, strict=True))
    if any(layout not in record.layout_types for record, layout in chosen):
        return None
    aliases = _numbered([_alias(record.cpp_type) for record in program.records])
    lines = [INCLUDE] + [
        f"using {alias} = {record.layout_types[layout]};"
        for alias, (record, layout) in zip(aliases, chosen, strict=True)
    ]
    names = []
    for name, collection in zip(_buffer_names(program), program.collections, strict=True):
        if collection.record is not None:
            types = f"{program.records[collection.record].cpp_type}, {aliases[collection.record]}"
            lines.append(f"layoutbench::Buffer<{types}> {name}(host_{name}.size());")
            lines.append(f"layoutbench::copy(host_{name}, {name}, stream);")
            names.append(name)
    if program.takes_on:
        lines.append(_launcher(step))
    views = ", ".join(f"{name}.view()" for name in names)
    launches = f"Launch your kernels here as you measured them, on {views}."
    lines += textwrap.wrap(launches, WIDTH, initial_indent="// ", subsequent_indent="// ")
    lines += [f"layoutbench::copy({name}, host_{name}, stream);" for name in names]
    return "\n".join([*lines, *CHECK_VIEWS])


def adopting_lines(advice: Advice, variants: list[Variant]) -> str | None:
    """Statements for the body of a function. None if the result does not name the types."""
    if not advice.advised:
        return None
    if program := advice.advised.total.program:
        return _program_lines(advice.advised.total, program)
    launches = []
    for cell in advice.advised.cells:
        variant = next((v for v in variants if v.describes(cell)), None)
        if not variant or cell.layout not in variant.layouts:
            return None
        launches.append((cell, variant))
    # Layouts such as `split` follow the kernel, and those of a mix are the same for all of them.
    first = launches[0][1]
    alias = _alias(first.record_type)
    size = "layoutbench::Shape::grid(width, height)" if any(v.grid for _, v in launches) else "n"
    return "\n".join(
        [
            INCLUDE,
            f"using {alias} = {first.layouts[advice.advised.layout].cpp_type};",
            f"layoutbench::Buffer<{first.record_type}, {alias}> data({size});",
            "layoutbench::copy(host_records, data, stream);",
            *(_launch(cell, variant) for cell, variant in launches),
        ]
    )


def using_lines(advice: Advice, variants: list[Variant]) -> list[str]:
    """Only those that name the layouts."""
    lines = (adopting_lines(advice, variants) or "").splitlines()
    return [line for line in lines if line.startswith("using ")]

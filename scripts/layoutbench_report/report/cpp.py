"""The C++ that adopts a piece of advice."""

import re

from ..results.records import Cell, Variant
from ..verdicts.advice import Advice

# What for_each takes when it is given no option.
DEFAULTS = {"route": "argument", "path": "tuned"}


def _identifier(name: str) -> str:
    word = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return word if word[:1].isalpha() else f"my_{word}"


def _pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in _identifier(name).split("_"))


def _options(cell: Cell, variant: Variant) -> list[str]:
    options = [
        f"layoutbench::{key}s::{_pascal_case(cell.key(key))}"
        for key, default in DEFAULTS.items()
        if cell.key(key) not in (default, "")
    ]
    # A record on the stack would otherwise carry its undeclared fields, which were not timed.
    if cell.local_bytes and any(column.access == "none" for column in variant.columns):
        options.append("layoutbench::DeclaredFieldsOnly")
    return options


def _launch(cell: Cell, variant: Variant) -> str:
    kernel = cell.key("kernel")
    prefix = f"{_identifier(kernel)}_" if kernel else ""
    kernel_type = variant.kernel_type or _pascal_case(kernel or "your_kernel")
    arguments = ["data", f"{prefix}params" if variant.has_params else "{}"]
    arguments += [f"{prefix}results"] * variant.returns + ["stream"]
    start = f"layoutbench::for_each<{', '.join([kernel_type, *_options(cell, variant)])}>("
    end = f"{', '.join(arguments)});"
    return start + end if len(start + end) <= 100 else f"{start}\n    {end}"


def adopting_lines(advice: Advice, variants: list[Variant]) -> str | None:
    """Statements for the body of a function. None if the result does not name the types."""
    if not advice.advised:
        return None
    launches = []
    for cell in advice.advised.cells:
        variant = next((v for v in variants if v.describes(cell)), None)
        if not variant or cell.key("layout") not in variant.layouts:
            return None
        launches.append((cell, variant))
    # Layouts such as `split` follow the kernel, and those of a mix are the same for all of them.
    first = launches[0][1]
    alias = f"{_pascal_case(first.record_type.partition('<')[0].rpartition('::')[2])}Layout"
    size = "layoutbench::Shape::grid(width, height)" if any(v.grid for _, v in launches) else "n"
    return "\n".join(
        [
            "// After #include <layoutbench/for_each.hpp>:",
            f"using {alias} = {first.layouts[advice.advised.layout].cpp_type};",
            f"layoutbench::Buffer<{first.record_type}, {alias}> data({size});",
            "layoutbench::copy(host_records, data, stream);",
            *(_launch(cell, variant) for cell, variant in launches),
        ]
    )

"""The file that compiles the user's own for some candidates. See describe/search.hpp."""

from collections.abc import Iterable, Mapping, Sequence

from ..layouts import Candidate, Layout
from ..subjects import Subject

DETAIL = "layoutbench::detail::"


def _list(kind: str, types: Iterable[str], separator: str = ", ") -> str:
    return f"{DETAIL}{kind}<{separator.join(types)}>"


def _for_any_kernel(layout: Layout) -> str:
    """A layout that takes the fields in use is given without them: each kernel adds its own."""
    return layout.cpp_type.partition("::By<")[0]


def _shares_code(a: Subject, b: Subject) -> bool:
    """Workloads on one record may have kernels in common, so they all get the same layouts."""
    if a.is_program or b.is_program:
        return a.cpp_type == b.cpp_type
    return a.records[0].cpp_type == b.records[0].cpp_type


def _trying(subject: Subject, wanted: Mapping[Subject, Sequence[Candidate]]) -> str:
    peers = [c for other in wanted if _shares_code(subject, other) for c in wanted[other]]
    # The reference and the conversions are set up whether or not a filter keeps their cells.
    needed = subject.plain[:1] if subject.is_program else subject.plain
    types = [
        _list("TypeList", (each.cpp_type for each in candidate))
        if subject.is_program
        else _for_any_kernel(candidate[0])
        for candidate in dict.fromkeys([*needed, *peers])
    ]
    return _list("Trying", [subject.cpp_type, *types], ",\n    ")


def source(wanted: Mapping[Subject, Sequence[Candidate]], routes: Iterable[str]) -> str:
    on_gpu = any(subject.fastest[0].run.backend == "cuda" for subject in wanted)
    names = (route.title().replace("_", "") for route in sorted(set(routes)) if on_gpu)
    arguments = [
        _list("TypeList", (f"layoutbench::routes::{name}" for name in names)),
        *dict.fromkeys(_trying(subject, wanted) for subject in wanted),
    ]
    return (
        "#define LAYOUTBENCH_DETAIL_SEARCH\n"
        '#include "workload.cu"\n'
        "#include <layoutbench/bench/describe/search.hpp>\n"
        "LAYOUTBENCH_DETAIL_SEARCH_WITH(\n  " + ",\n  ".join(arguments) + ")\n"
    )

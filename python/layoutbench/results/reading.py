"""Reads one result file, or says in one line why it cannot."""

from pathlib import Path

from ..entry import InputError
from .application_entries import read_applications
from .document import DAMAGED, read_document
from .records import Result, Run
from .rows import read_cells
from .searches import read_searches
from .subjects import read_subjects
from .values import Json, printable


def _run(source: str, context: Json) -> Run:
    index, count = (int(context.get(name, 1)) for name in ("shard_index", "shard_count"))
    if index > count:
        raise ValueError(f"`context` is of shard {index} of {count}")
    return Run(
        source=source,
        backend=context["backend"],
        gpu=context.get("gpu", "unnamed device"),
        l2_bytes=context.get("l2_bytes"),
        pin_bytes_per_second=context.get("pin_bytes_per_second"),
        ceilings={name: rate for name, rate in (context.get("ceilings") or {}).items() if rate},
        shard_index=index,
        shard_count=count,
        complete=bool(context.get("complete", True)),
        profile=bool(context.get("profile")),
        context={name: str(value) for name, value in context.items() if name != "ceilings"},
        has_display=bool(context.get("has_display")),
    )


def _result(source: str, document: Json) -> Result:
    """Raises ValueError where one part of the file contradicts another, which no schema sees."""
    try:
        run, subjects = _run(source, document["context"]), read_subjects(document)
        cells, applications = read_cells(document, run, subjects), read_applications(document)
        described = {application.name for application in applications}
        for cell in cells:
            if cell.is_of_application and cell.workload not in described:
                raise ValueError(f"`applications` does not describe {cell.workload:.200}")
    except ValueError as error:
        raise ValueError(f"{error}; {DAMAGED}") from None
    label = f"host backend (CPU): {run.gpu}" if run.backend == "host" else run.gpu
    return Result(label, (run,), cells, subjects, read_searches(document), applications)


def read_result(path: Path) -> Result:
    source = printable(str(path))
    try:
        return _result(source, read_document(path))
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None

"""Reads one result file, or says in one line why it cannot."""

import json
from pathlib import Path

from ..entry import InputError
from .programs import Program, read_program
from .records import Cell, Result, Run
from .rows import read_cell, read_record_variants, read_variant, with_trace
from .searches import read_searches
from .traces import read_traces
from .values import Json, boolean, integer, mapping, number, sequence, text

SCHEMA = 1
MAX_FILE_BYTES = 64 * 2**20
MAX_SHARDS = 10_000


def _decode(path: Path) -> object:
    # A pipe has no size to ask for, so the read is bounded as well.
    too_large = ValueError(f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise too_large
    try:
        return json.loads(data)
    except UnicodeDecodeError:
        raise ValueError("not JSON: the file is not UTF-8 text") from None
    except RecursionError:
        raise ValueError("not a result: the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise ValueError(_why_not_json(error)) from None


def _why_not_json(error: json.JSONDecodeError) -> str:
    content = error.doc.strip()
    if not content:
        return "the file is empty"
    if content.startswith("{"):
        return f"the JSON is cut off or damaged at line {error.lineno} ({error.msg})"
    kind = "CSV, not JSON" if "name,iterations," in content else "not JSON"
    return f"the file is {kind}; give the file that --benchmark_out wrote"


def _read_run(path: Path, context: Json) -> Run:
    if context["layoutbench_schema"] != SCHEMA:
        raise ValueError(
            f"the file has schema {context['layoutbench_schema']!r}, and this release reads "
            f"schema {SCHEMA}"
        )
    if not context.get("backend"):
        raise ValueError("`context` has no `backend`")
    ceilings = mapping(context.get("ceilings") or {}, "ceilings")
    shard_count = integer(context.get("shard_count", 1), "shard_count", 1, MAX_SHARDS)
    return Run(
        source=text(path),
        backend=text(context["backend"]),
        gpu=text(context.get("gpu", "unnamed device")),
        l2_bytes=number(context.get("l2_bytes"), "l2_bytes"),
        pin_bytes_per_second=number(context.get("pin_bytes_per_second"), "pin_bytes_per_second"),
        ceilings={k: rate for k, v in ceilings.items() if (rate := number(v, "ceilings"))},
        shard_index=integer(context.get("shard_index", 1), "shard_index", 1, shard_count),
        shard_count=shard_count,
        complete=boolean(context, "complete", True),
        profile=boolean(context, "profile", False),
        context={text(k): text(v) for k, v in context.items() if k != "ceilings"},
    )


def _read_cells(rows: list[Json], run: Run, programs: dict[str, Program]) -> tuple[Cell, ...]:
    def is_statistic(row: Json) -> bool:
        has_reason = row.get("skipped") or row.get("error_occurred")
        return row.get("run_type") == "aggregate" and not has_reason

    if rows and all(map(is_statistic, rows)):
        raise ValueError("the file holds aggregates only, and intervals need the rounds")
    cells: dict[str, Cell] = {}
    for row in rows:
        if is_statistic(row):
            continue
        try:
            cell = read_cell(row, run, programs)
        except ValueError as error:
            raise ValueError(f"{text(row.get('name', 'a row')):.200}: {error}") from None
        if cells.setdefault(cell.name, cell) is not cell:
            raise ValueError(f"{cell.name} appears twice")
    return tuple(cells.values())


def _read(path: Path) -> Result:
    document = _decode(path)
    if not isinstance(document, dict) or "benchmarks" not in document:
        raise ValueError("not a result: the JSON has no `benchmarks`")
    context = mapping(document.get("context"), "context")
    if "layoutbench_schema" not in context:
        raise ValueError("another program's Google Benchmark file: it has no `layoutbench_schema`")
    run = _read_run(path, context)
    rows = [mapping(row, "benchmarks") for row in sequence(document["benchmarks"], "benchmarks")]
    entries = sequence(document.get("workloads") or [], "workloads")
    variants = [read_variant(mapping(entry, "workloads")) for entry in entries]
    programs: dict[str, Program] = {}
    for entry in sequence(document.get("programs") or [], "programs"):
        program = read_program(mapping(entry, "programs"))
        # Its types are the same for each value of its axes.
        if programs.setdefault(program.name, program) is program:
            variants += read_record_variants(entry, program)
    label = f"host backend (CPU): {run.gpu}" if run.backend == "host" else run.gpu
    traces = read_traces(document)
    cells = tuple(with_trace(c, traces.get(c.group)) for c in _read_cells(rows, run, programs))
    return Result(label, (run,), cells, tuple(variants), read_searches(document))


def read_result(path: Path) -> Result:
    try:
        return _read(path)
    except OSError as error:
        raise InputError(f"{text(path)}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{text(path)}: {error}") from None

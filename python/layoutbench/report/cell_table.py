"""Every cell as one flat row, for the CSV file and the page."""

import csv
import io
from collections.abc import Iterator

from ..results.records import Cell, Result
from .words import units

Value = str | float | None
OWN_COLUMNS = ("layout", "route", "path", "cache")
COLUMNS = (
    *("result", "name", "family", "workload", *OWN_COLUMNS, "other_keys", "n", "status"),
    *("time_ns", "useful_gb_per_s", "share_of_ceiling", "useful_bytes", "moved_bytes"),
    *("registers", "local_bytes", "occupancy", "loop", "rounds", "shard", "flags", "message"),
)


def _row(result: Result, cell: Cell) -> dict[str, Value]:
    others = [item for item in cell.keys.items() if item[0] not in (*OWN_COLUMNS, "n")]
    flags = [*sorted(cell.flags), "control" if cell.is_control else ""]
    flags.append("" if cell.stream_safe else "not_stream_safe")
    values = (
        *(result.label, cell.name, cell.family, cell.workload, *map(cell.key, OWN_COLUMNS)),
        *(units.keyed(others), cell.n or None, cell.status, cell.time_ns or None),
        cell.bytes_per_second and round(cell.bytes_per_second / 1e9, 4),
        cell.share_of_ceiling and round(cell.share_of_ceiling, 4),
        *(cell.useful_bytes, cell.moved_bytes, cell.registers, cell.local_bytes, cell.occupancy),
        *(cell.loop, len(cell.rounds_ns) or None, cell.run.shard_index),
        *(" ".join(filter(None, flags)), cell.message),
    )
    return dict(zip(COLUMNS, values, strict=True))


def table_rows(results: list[Result]) -> Iterator[dict[str, Value]]:
    return (_row(result, cell) for result in results for cell in result.cells)


def _csv_field(value: Value) -> str:
    if isinstance(value, str):
        # A spreadsheet would run such a field as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else str(value).removesuffix(".0")


def cells_csv(results: list[Result]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(map(_csv_field, row.values()) for row in table_rows(results))
    return output.getvalue()

"""Decodes a result file and holds it to result.schema.json. A bad file raises ValueError."""

import json
import lzma
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import fastjsonschema

from .values import Json, with_printable_text

SCHEMA: Json = json.loads(files(__package__).joinpath("result.schema.json").read_bytes())
FORMAT: int = SCHEMA["definitions"]["context"]["properties"]["layoutbench_schema"]["const"]
MAX_FILE_BYTES = 64 * 2**20
WRONG_FILE = "give the file that --benchmark_out wrote"
DAMAGED = "undo any edit, or measure again"


def _content(path: Path) -> bytes:
    # Neither a pipe nor a compressed file tells its size, so the read itself is bounded.
    try:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (lzma.LZMAError, EOFError):
        raise ValueError("not a whole xz file; compress the result again") from None
    if len(content) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 2**20} MiB"
        raise ValueError(f"larger than the limit of {limit}; split the run with --shard")
    return content


def _why_not_json(error: json.JSONDecodeError) -> str:
    content = error.doc.strip()
    if not content:
        return f"the file is empty; {WRONG_FILE}"
    if content.startswith("{"):
        return f"the JSON is cut off or damaged at line {error.lineno} ({error.msg}); {DAMAGED}"
    kind = "CSV, not JSON" if "name,iterations," in content else "not JSON"
    return f"the file is {kind}; {WRONG_FILE}"


def decode(path: Path) -> Any:
    content = _content(path)
    try:
        # Google Benchmark writes NaN and Infinity, which stand for no value.
        return with_printable_text(json.loads(content, parse_constant=lambda _: None))
    except UnicodeDecodeError:
        raise ValueError(f"not JSON: the file is not UTF-8 text; {WRONG_FILE}") from None
    except RecursionError:
        raise ValueError(f"not a result: the JSON is nested too deeply; {WRONG_FILE}") from None
    except json.JSONDecodeError as error:
        raise ValueError(_why_not_json(error)) from None


def _of_this_format(document: object) -> Json:
    """These mistakes are common, and the schema's words for them would not help."""
    if not isinstance(document, dict) or "benchmarks" not in document:
        raise ValueError(f"not a result: the JSON has no `benchmarks`; {WRONG_FILE}")
    context = document.get("context")
    if not isinstance(context, dict) or "layoutbench_schema" not in context:
        raise ValueError(
            "another program's Google Benchmark file: it has no `layoutbench_schema`; "
            "give one that layoutbench wrote"
        )
    if (found := context["layoutbench_schema"]) != FORMAT:
        raise ValueError(
            f"the file has schema {found!r:.40}, and this release reads schema {FORMAT}; "
            "use the release that wrote it"
        )
    return document


@cache
def _validator() -> Callable[[Json], object]:
    return fastjsonschema.compile(dict(SCHEMA))


def _validate(document: Json) -> None:
    try:
        _validator()(document)
    except fastjsonschema.JsonSchemaValueException as error:
        name = error.name or ""
        place, rule = name.removeprefix("data."), error.message.removeprefix(name)
        found = "" if isinstance(error.value, dict) else f" is {error.value!r:.40}, but"
        raise ValueError(f"`{place:.200}`{found}{rule}; {DAMAGED}") from None


def _keys_from_name(name: str) -> dict[str, str]:
    family, *parts = name.removesuffix("/manual_time").split("/")
    first_key = next((i for i, part in enumerate(parts) if i and ":" in part), len(parts))
    keys = {key: value for key, _, value in (part.partition(":") for part in parts[first_key:])}
    start = {"family": family, "workload": "/".join(parts[:first_key])} if parts else {}
    return keys | start


def is_statistic(row: Json) -> bool:
    """Such as the mean that Google Benchmark's tools add."""
    has_reason = row.get("skipped") or row.get("error_occurred")
    return row.get("run_type") == "aggregate" and not has_reason


def read_document(path: Path) -> Json:
    """Every row but a statistic gets `keys`, which files of release 0.1.0 lack."""
    document = _of_this_format(decode(path))
    _validate(document)
    rows = (row for row in document["benchmarks"] if not is_statistic(row))
    if without_keys := [row for row in rows if "keys" not in row]:
        for row in without_keys:
            row["keys"] = _keys_from_name(row["name"])
        _validate(document)
    return document

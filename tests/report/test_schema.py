"""The schema describes every field that a build writes or a stored result has."""

import re

import fastjsonschema
import pytest

from layoutbench.results.document import SCHEMA, decode
from programs import ONCE, ROOT
from tools.publish.published import files

STORED = sorted((ROOT / "tests/report/stored").iterdir())
FROZEN = sorted((ROOT / "tests/compat").glob("*/*.json.xz"))
PUBLISHED = files()


def resolved(part):
    """With what it refers to, and what `allOf` adds to it."""
    if "$ref" in part:
        return resolved(SCHEMA["definitions"][part["$ref"].rpartition("/")[2]])
    inherited = (resolved(other)["properties"] for other in part.get("allOf", []))
    fields = {name: each for own in inherited for name, each in own.items()}
    return part | {"properties": fields | part.get("properties", {})}


def undescribed_fields(part):
    if not isinstance(part, dict):
        return set()
    fields = part.get("properties", {})
    inner = [*fields.values(), *part.get("definitions", {}).values(), part.get("items")]
    own = {name for name, each in fields.items() if not each.get("description")}
    return own.union(*map(undescribed_fields, inner))


def unknown_fields(value, part):
    part = resolved(part)
    if isinstance(value, list):
        return set().union(*(unknown_fields(each, part["items"]) for each in value))
    found = set()
    for name, each in value.items() if isinstance(value, dict) else ():
        inner = part["properties"].get(name, part.get("additionalProperties"))
        found |= unknown_fields(each, inner) if inner else {name}
    return found


def assert_meets_the_schema(document):
    fastjsonschema.validate(SCHEMA, document)
    assert unknown_fields(document, SCHEMA) == set()


def test_the_schema_describes_every_field():
    assert undescribed_fields(SCHEMA) == set()
    nested = {"definitions": {"list": {"items": {"properties": {"new": {}}}}}}
    assert undescribed_fields(nested) == {"new"}


def test_the_manual_names_the_parts_that_the_schema_has():
    page = (ROOT / "docs/result-format.md").read_text("utf-8")
    (table,) = re.findall(r"(?m)^\| part \|.*\n((?:\|.*\n)+)", page)
    first_column = " ".join(re.findall(r"(?m)^\|([^|]*)", table))
    assert set(re.findall(r"`(\w+)`", first_column)) == set(SCHEMA["properties"])


def test_a_field_that_the_schema_lacks_is_found():
    document = {"benchmarks": [{"keys": {"any": "key"}, "new": 1}], "workloads": [{"record": "R"}]}
    assert unknown_fields(document, SCHEMA) == {"new"}


@pytest.mark.parametrize(
    "path", STORED + FROZEN + PUBLISHED, ids=lambda p: str(p.relative_to(ROOT))
)
def test_a_stored_result_meets_the_schema(path):
    assert_meets_the_schema(decode(path))


@pytest.mark.parametrize(
    ("program", "pattern", "marks"),
    [
        ("layoutbench", "/(drift|nbody)/", {"moved_bytes", "items_per_second"}),
        ("steps", "/(sand/.*:few|sieve)/", {"layouts", "skipped"}),
        ("faults", "^kernel/undeclared_write/", {"error_occurred"}),
    ],
)
def test_what_a_build_writes_meets_the_schema(request, backend, program, pattern, marks):
    flags = [f"--backend={backend}", f"--benchmark_filter={pattern}", "--n=300", *ONCE]
    result = request.getfixturevalue(program)(*flags).result
    assert marks <= {field for row in result["benchmarks"] for field in row}
    assert_meets_the_schema(result)

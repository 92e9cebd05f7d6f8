"""Checked access to decoded JSON. A wrong type raises ValueError with the field's name."""

import math
from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]

# Past any real time or byte count, and small enough that products stay finite.
LARGEST = 1e30


def text(value: object) -> str:
    """One printable line, so that a name cannot steer a terminal or break an SVG file."""
    line = str(value)
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def number(value: object, name: str) -> float | None:
    """None for an absent value, and for the NaN and Infinity that Google Benchmark writes."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < LARGEST:
        raise ValueError(f"`{name}` is {value!r:.40}, not a number in range")
    return float(value)


def integer(value: object, name: str, low: int = 0, high: int = 2**64) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise ValueError(f"`{name}` is {value!r:.40}, not a whole number from {low} to {high}")
    return value


def boolean(parent: Json, name: str, default: bool) -> bool:
    value = parent.get(name, default)
    if value not in (True, False):
        raise ValueError(f"`{name}` is {value!r:.40}, not true or false")
    return bool(value)


def mapping(value: object, name: str) -> Json:
    if not isinstance(value, dict):
        raise ValueError(f"`{name}` is missing or not an object")
    return value


def sequence(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"`{name}` is missing or not a list")
    return value

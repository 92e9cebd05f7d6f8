"""Decoded JSON, and the text in it."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def printable(text: str) -> str:
    """One line, so that a name cannot steer a terminal or break an SVG file."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def with_printable_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(key): with_printable_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_printable_text(each) for each in value]
    return printable(value) if isinstance(value, str) else value

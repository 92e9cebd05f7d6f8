"""Flags: the parser that the commands share, and those that they pass on to a benchmark."""

import argparse
import re
from collections.abc import Iterable
from typing import NoReturn

from .entry import InputError

# Google Benchmark ends each name with this.
TIMED = "/manual_time"


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, as for a wrong file."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


class Flags(dict[str, str | None]):
    """A benchmark's flags by their lower-case names, such as `--n`. A switch has the value None."""

    def words(self) -> list[str]:
        return [name if value is None else f"{name}={value}" for name, value in self.items()]

    def without(self, *names: str) -> "Flags":
        return Flags({name: value for name, value in self.items() if name not in names})


def any_of(texts: Iterable[str]) -> str:
    """In the POSIX syntax of --benchmark_filter, which leaves other escapes undefined."""
    escaped = (re.sub(r"[.[\\()*+?{|^$]", r"\\\g<0>", text) for text in sorted(set(texts)))
    return f"({'|'.join(escaped)})"

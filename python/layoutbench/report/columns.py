"""Sets a table in the width of a terminal."""

import re
import textwrap
from collections.abc import Sequence

WIDTH = 100
GAP = "  "
# The last column is prose, and is hard to read in less room than this.
LEAST_ROOM = 32
# A text of up to this length always gets its column, or hardly a row would be straight.
ALWAYS_ALIGNED = 20

Row = Sequence[str]


def wrapped(text: str, indent: int = 0) -> list[str]:
    return textwrap.wrap(
        text, WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False
    )


def wrapped_between(phrases: Sequence[str], indent: int = 0) -> list[str]:
    """No line breaks inside a phrase."""
    glued = " ".join(phrase.replace(" ", "\0") for phrase in phrases)
    return [line.replace("\0", " ") for line in wrapped(glued, indent)]


def _row_lines(row: Row, widths: list[int]) -> list[str]:
    """A text that is too long for its column pushes the next ones along, until they catch up."""
    line, start = "", 0
    for text, width in zip(row[:-1], widths, strict=True):
        start += width + len(GAP)
        line = ((line + text).rstrip() + GAP).ljust(start)
    first, *clauses = re.split(r"(?<=;) ", row[-1])
    by_word = wrapped(line + row[-1], start)
    by_clause = wrapped_between([(line + first).rstrip(), *clauses], start)
    fits = len(by_clause) <= len(by_word) and max(map(len, by_clause)) <= WIDTH
    return by_clause if fits else by_word


def _widths(rows: Sequence[Row], most: int) -> list[int]:
    columns = list(zip(*rows, strict=True))[:-1]
    return [max(len(text) for text in texts if len(text) <= most) for texts in columns]


def table(rows: Sequence[Row], line_count: int) -> list[list[str]]:
    """The lines of each row, of which the first has the headings.

    The columns are as straight as `line_count` allows; if nothing fits it, the table is as short
    as it can be.
    """
    candidates = [
        [_row_lines(row, widths) for row in rows]
        for most in range(WIDTH, ALWAYS_ALIGNED - 1, -1)
        if sum(widths := _widths(rows, most)) + len(GAP) * len(widths) <= WIDTH - LEAST_ROOM
    ]
    return min(candidates, key=lambda lines: max(sum(map(len, lines)), line_count))

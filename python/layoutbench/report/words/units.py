"""Numbers and lists as people read them."""

from collections.abc import Iterable, Sequence

from ...verdicts.stats import Interval

# A gain whose interval reaches this far above it is only "about" that large.
ROUGH = 1.1
# From these a number rounds to 2, to 10 and to 1000.
NEARLY_2, NEARLY_10, NEARLY_1000 = 1.995, 9.95, 999.5


def digits(value: float) -> str:
    """Three significant digits, and all of those before the point."""
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def two_digits(value: float) -> str:
    return f"{value:.0f}" if value >= NEARLY_10 else f"{value:.1f}".removesuffix(".0")


def _scaled(value: float, units: Sequence[str]) -> str:
    for unit in units[:-1]:
        if value < NEARLY_1000:
            return f"{digits(value)} {unit}".strip()
        value /= 1000
    return f"{digits(value)} {units[-1]}"


def count(value: float) -> str:
    return f"{value:.0f}" if value < 10_000 else _scaled(value, ("", "k", "M", "G"))


def size(size_bytes: float) -> str:
    return _scaled(size_bytes, ("B", "kB", "MB", "GB"))


def duration(time_ns: float) -> str:
    return _scaled(time_ns, ("ns", "us", "ms", "s"))


def rate(bytes_per_second: float) -> str:
    return f"{digits(bytes_per_second / 1e9)} GB/s"


def factor(ratio: float) -> str:
    """With as many digits as a reader can use: 1.69x, 8.2x, 14x."""
    return f"{ratio:.{2 if ratio < NEARLY_2 else 1 if ratio < NEARLY_10 else 0}f}x"


def measured_factor(ratio: Interval) -> str:
    return f"~{factor(ratio.value)}" if ratio.high > ratio.value * ROUGH else factor(ratio.value)


def percent(gap: float) -> str:
    return "under 1%" if gap < 0.01 else f"{gap:.0%}"


def gain(ratio: float) -> str:
    return percent(ratio - 1) if ratio < NEARLY_2 else factor(ratio)


def times(ratio: Interval) -> str:
    places = 3 if ratio.gap < 0.1 else 2
    return f"{ratio.value:.{places}f}x [{ratio.low:.{places}f}, {ratio.high:.{places}f}]"


def plural_of(noun: str) -> str:
    return noun + ("es" if noun.endswith("ch") else "s")


def plural(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else plural_of(noun)}"


def joined(*parts: str, by: str = ", ") -> str:
    """Those that are not empty."""
    return by.join(filter(None, parts))


def some_of(shown: int, total: int, noun: str = "") -> str:
    """What to add to a title where not everything is shown."""
    return f" ({joined(f'{shown} of {total}', noun, by=' ')})" if shown < total else ""


def first_and_more(first: str, count: int) -> str:
    return f"{first} and {count - 1} more" if count > 1 else first


def listed(names: Sequence[str], most: int = 8) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def keyed(keys: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{key}:{value}" for key, value in keys)

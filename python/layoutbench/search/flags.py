"""The flags of a search, and those that it passes to each of its runs."""

import re
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from ..arguments import Parser

# The other cells do not bear on the advice.
FIRST_FILTER = "^(kernel|program)/.*/cache:cold/"
SELECTING = (
    "preset",
    "benchmark_filter",
    "n",
    "seed",
    "benchmark_repetitions",
    "benchmark_min_time",
)


def parse_call(argv: list[str]) -> Namespace:
    parser = Parser(prog="search.py", allow_abbrev=False, add_help=False)
    parser.add_argument("--search", type=int, required=True)
    parser.add_argument("--program", required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--benchmark_out", type=Path, required=True)
    parser.add_argument("--resume", action="store_true")
    for name in SELECTING:
        parser.add_argument(f"--{name}")
    # The benchmark takes its flags in any case.
    words = [re.sub(r"^--[^=]*", lambda flag: flag[0].lower(), word) for word in argv]
    options, others = parser.parse_known_args(words)
    options.others = others
    return options


def first_flags(options: Namespace) -> list[str]:
    given = {name: value for name in SELECTING if (value := getattr(options, name)) is not None}
    # Without these flags, a resumed run takes them from its file.
    if "benchmark_filter" not in given and (given or not options.resume):
        given = {"preset": "quick", "benchmark_filter": FIRST_FILTER, **given}
    selection = (f"--{name}={value}" for name, value in given.items())
    return [*selection, *options.others, *["--resume"] * options.resume]


def later_flags(options: Namespace, context: Mapping[str, str], final: bool) -> tuple[str, ...]:
    """`context` is that of the first run."""
    flags = [*options.others, f"--backend={context['backend']}", f"--seed={context['seed']}"]
    if context["min_time"]:
        flags.append(f"--benchmark_min_time={context['min_time']}")
    if final and context["rounds_given"] == "True":
        flags.append(f"--benchmark_repetitions={context['rounds']}")
    return tuple(flags)

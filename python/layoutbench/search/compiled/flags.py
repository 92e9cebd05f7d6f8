"""The flags that a search passes to each of its runs."""

from collections.abc import Mapping

from ...arguments import Flags

# The other cells do not bear on the advice.
FIRST_FILTER = "^(kernel|program)/.*/cache:cold/"
SELECTING = (
    *("--preset", "--benchmark_filter", "--n", "--seed"),
    *("--benchmark_repetitions", "--benchmark_min_time"),
)


def common_flags(given: Flags) -> Flags:
    return given.without(*SELECTING, "--resume")


def first_flags(given: Flags) -> Flags:
    # A resumed run takes its selection from its file, unless the flags make one.
    is_as_before = "--resume" in given and not any(name in given for name in SELECTING)
    if "--benchmark_filter" in given or is_as_before:
        return given
    return Flags({"--preset": "quick", "--benchmark_filter": FIRST_FILTER, **given})


def later_flags(given: Flags, first_context: Mapping[str, str], is_final: bool) -> Flags:
    flags = common_flags(given)
    flags.update({"--backend": first_context["backend"], "--seed": first_context["seed"]})
    if first_context["min_time"]:
        flags["--benchmark_min_time"] = first_context["min_time"]
    if is_final and first_context["rounds_given"] == "True":
        flags["--benchmark_repetitions"] = first_context["rounds"]
    return flags

"""The table of advice: for each workload, what to use, the gain and the cause."""

from dataclasses import dataclass, replace

from ...results.selecting import grouped
from ...verdicts.advice import Advice
from ...verdicts.explaining import Explanation
from ...verdicts.judging import Verdicts, Workload
from . import terms, units
from .causes import say


@dataclass(frozen=True)
class Answer:
    advice: Advice
    explanation: Explanation
    title: str
    use: str
    gain: str
    because: str

    @property
    def texts(self) -> tuple[str, str, str, str]:
        return self.title, self.use, self.gain, self.because


def headings(verdicts: Verdicts) -> tuple[str, str, str, str]:
    only_programs = all(advice.is_program for advice in verdicts.advice)
    return "program" if only_programs else "workload", "use", "gain", "because"


def _use(advice: Advice, explanation: Explanation) -> str:
    if not advice.advised:
        return "no advice"
    if advice.too_noisy:
        return "too noisy to say"
    if advice.advised == advice.baseline:
        return "most layouts failed" if explanation.mostly_failed else "keep what you have"
    return terms.choice_name(advice.advised, is_short=True)


def answer(workload: Workload, advice: Advice) -> Answer:
    explanation, gain = workload.explanations[advice], ""
    because = "; ".join(map(say, explanation.causes))
    if advice.gain and advice.baseline and advice.settled not in (None, advice.baseline):
        gain = units.measured_factor(advice.gain.ratio)
        if terms.departures(advice.baseline):
            because += f" (over {terms.choice_name(advice.baseline)})"
    return Answer(
        advice, explanation, terms.title(advice), _use(advice, explanation), gain, because
    )


def workload_answers(workload: Workload) -> list[Answer]:
    """A workload that has no advice for any value of its axes is said once."""
    found = [answer(workload, advice) for advice in workload.advice]
    if found and not any(advice.advised for advice in workload.advice):
        return [replace(found[0], title=workload.name)]
    return found


def all_answers(verdicts: Verdicts) -> list[Answer]:
    return [found for workload in verdicts.workloads for found in workload_answers(workload)]


def _joined(alike: list[Answer]) -> Answer:
    first = alike[0]
    if len(alike) == 1:
        return first
    by_gain = sorted(alike, key=lambda a: a.advice.gain.ratio.value if a.advice.gain else 0)
    gains = dict.fromkeys(filter(None, (by_gain[0].gain, by_gain[-1].gain)))
    same_cause = len({found.because for found in alike}) == 1
    return replace(
        first,
        title=units.first_and_more(first.title, len(alike)),
        gain=" to ".join(gains),
        because=first.because if same_cause else "the report has the cause of each",
    )


def folded(answers: list[Answer]) -> list[Answer]:
    """One row for all values of a workload's axes that have the same advice."""
    return [
        _joined(alike) for alike in grouped(answers, lambda a: (a.advice.workload, a.use)).values()
    ]

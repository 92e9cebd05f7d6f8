"""The table of what `layoutbench-app` says about public programs."""

import shlex
from collections import Counter
from pathlib import Path

from layoutbench.report.words import units
from layoutbench.report.words.applications import answer, names
from layoutbench.verdicts.applications.advice import ApplicationAdvice, Outcome

from .published import GPU, judged

INTRODUCTION = f"""# Public programs on an {GPU}

What `layoutbench-app` advises for each, built unchanged with `-O3 -arch=sm_90 -Xcompiler -g`.
The gain is that of all kernels, less conversions.
[Results](../../docs/results.md#unchanged-applications) says whose programs these are, and which
gains were confirmed in the source. For one program's whole answer, give its file in `applications/`
to `scripts/plot.py`.
"""
HEADINGS = ["program", "arguments", "kernels' share of the run", "advice", "gain"]


def _advice(advice: ApplicationAdvice) -> str:
    if advice.outcome is Outcome.NOTHING_TO_TRY:
        return "no layout to try"
    changes = Counter[str]()
    for each in (each for each in advice.by_importance if each.is_change):
        changes[names.change(each.array, each.layout)] += each.array.instances
    texts = (f"{units.plural(count, 'array')}: `{text}`" for text, count in changes.items())
    return answer.why_no_advice(advice) or "; ".join(texts) or "keep"


def application_row(path: Path) -> list[str]:
    (advice,) = judged(path).applications
    application, run = advice.application, advice.application.process
    arguments = f"`{shlex.join(run.arguments)}`" if run.arguments else ""
    ending = f"first {run.seconds:.0f} s" if run.ending == "stopped" else ""
    return [
        run.name,
        units.joined(arguments, ending),
        units.percent(application.kernel_seconds / run.seconds),
        _advice(advice),
        units.measured_factor(advice.advised.gain) if advice.advised.changes else "",
    ]

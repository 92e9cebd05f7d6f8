"""verdicts.json. docs/report.md describes its fields."""

import json
import math
from dataclasses import asdict
from typing import Any

from ..results.records import Cell
from ..verdicts.advice import Advice
from ..verdicts.break_even import Step
from ..verdicts.choices import Choice
from ..verdicts.contests import Contest
from ..verdicts.effects import Effect, kernel_parts
from ..verdicts.judging import Verdicts, Workload
from ..verdicts.stats import Comparison
from .cpp import adopting_lines
from .words.answers import answer
from .words.findings import findings, reason
from .words.notes import remarks, warnings

SCHEMA = 1


def _comparison(comparison: Comparison) -> dict[str, Any]:
    ratio = comparison.ratio
    return {
        "ratio": round(ratio.value, 4),
        "low": round(ratio.low, 4),
        "high": round(ratio.high, 4) if math.isfinite(ratio.high) else None,
        "outcome": comparison.outcome,
    }


def _contest(contest: Contest) -> dict[str, Any]:
    return {
        "keys": {k: v for k, v in contest.cell.keys.items() if k != contest.dimension},
        "not_ranked": contest.refusal or None,
        "choice": contest.choice if contest.standings else None,
        "winners": contest.winners,
        "against_fastest": {name: _comparison(c) for name, c in contest.standings.items()},
        "left_out": contest.left_out,
    }


def _layouts(workload: Workload, contest: Contest) -> dict[str, Any]:
    entry = _contest(contest)
    if contest.baseline in contest.standings:
        entry["speedup_over_aos"] = _comparison(contest.between(contest.baseline, contest.choice))
    if contest in workload.headlines and (why := reason(workload, contest)):
        entry["reason"] = asdict(why)
    if paybacks := workload.paybacks.get(contest):
        entry["break_even_launches"] = {found.layout: found.launches for found in paybacks}
    return entry


def _step(step: Step) -> dict[str, Any]:
    return {
        "n": step.n,
        "kernel": step.kernel or None,
        "layout": step.payback.layout,
        "route": step.route,
        "break_even_launches": step.payback.launches,
        "check": step.check,
        "wholes": [asdict(whole) for whole in step.wholes],
    }


def _names(choice: Choice | None) -> list[str]:
    return [cell.row_name for cell in choice.cells] if choice else []


def _effect(effect: Effect | None) -> dict[str, Any]:
    if not effect:
        return {"matters": None}
    cells = [cell.row_name for cell in effect.pair]
    compared = {"against": effect.rival, "cells": cells, **_comparison(effect.comparison)}
    return {"matters": effect.matters, **compared}


def _program_advice(workload: Workload, advice: Advice, step: Cell) -> dict[str, Any]:
    effects = {effect.record: effect for effect in advice.effects}
    parts = kernel_parts(step, workload.neighbours.of(step))
    return {
        "records": [
            {"record": name, "layout": layout, **_effect(effects.get(name))}
            for name, layout in zip(step.record_names, step.layouts, strict=True)
        ],
        "route": {"route": step.route, **_effect(effects.get(""))},
        "kernels": {name: cell.row_name for name, cell in parts.items()},
    }


def _advice(workload: Workload, advice: Advice) -> dict[str, Any]:
    gain = _comparison(advice.gain) if advice.gain else {}
    said = answer(workload, advice)
    paybacks = {
        "break_even_launches": workload.payback(advice, advice.baseline),
        "break_even_launches_over_best_aos": workload.payback(advice, advice.best_aos),
    }
    entry = {
        "axes": dict(advice.axes),
        "cells": _names(advice.advised),
        "baseline_cells": _names(advice.baseline),
        **{key: gain.get(key) for key in ("ratio", "low", "high")},
        "cpp": adopting_lines(advice, workload.variants),
        "use": said.use,
        "because": said.because,
        "too_noisy": advice.too_noisy,
        "not_ranked": advice.refusal or None,
        **{key: found.launches for key, found in paybacks.items() if found},
    }
    if workload.search_for(advice) and (over_preset := advice.gain_over_best_preset):
        entry["best_preset"] = {"cells": _names(advice.best_preset), **_comparison(over_preset)}
    if advice.is_program and advice.advised:
        entry |= _program_advice(workload, advice, advice.advised.total)
    return entry


def _workload(workload: Workload) -> dict[str, Any]:
    return {
        "name": workload.name,
        "text": [line for f in findings(workload) for line in (f.headline, *f.details)],
        "advice": [_advice(workload, advice) for advice in workload.advice],
        "layouts": [_layouts(workload, contest) for contest in workload.contests["layout"]],
        "routes": [_contest(contest) for contest in workload.contests["route"]],
        "tuned_loses": [_contest(c) for c in workload.contests["path"] if "tuned" in c.losers],
        "mixes": [{"weights": m.weights, **_layouts(workload, m.contest)} for m in workload.mixes],
        "changes": [asdict(change) for change in workload.changes],
        "steps": [_step(step) for step in workload.steps],
        "twins": {name: _comparison(comparison) for name, comparison in workload.twins.items()},
    }


def _result(verdicts: Verdicts) -> dict[str, Any]:
    result, noise = verdicts.result, verdicts.noise
    return {
        "label": result.label,
        "backend": result.runs[0].backend,
        "gpu": result.runs[0].gpu,
        "complete": all(run.complete for run in result.runs) and not result.missing_shards,
        "missing_shards": result.missing_shards,
        "too_noisy": noise.beyond_chance,
        "notes": warnings(verdicts) + remarks(verdicts),
        "controls": {c.original.name: _comparison(c.comparison) for c in noise.controls},
        "workloads": [_workload(w) for w in verdicts.workloads if findings(w) or w.steps],
    }


def verdicts_json(all_verdicts: list[Verdicts], plot_files: list[str]) -> str:
    document = {
        "layoutbench_verdicts_schema": SCHEMA,
        "plots": plot_files,
        "results": [_result(verdicts) for verdicts in all_verdicts],
    }
    return json.dumps(document, allow_nan=False, separators=(",", ":")) + "\n"

"""Asks the user's program about layouts that nobody has compiled yet. See bench/search/rank.hpp."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...entry import InputError
from ...system.processes import call_logged
from ...verdicts.choices import PRESETS
from ..layouts import Candidate, Group, Layout, Proposal
from ..subjects import Subject

REPLAY_SECONDS = 2.0


def _asked(layout: Proposal | str) -> dict[str, Any]:
    return {"name": layout} if isinstance(layout, str) else asdict(layout)


def read_layout(answer: Mapping[str, Any]) -> Layout:
    proposal = None
    if "groups" in answer:
        groups = (Group(tuple(each["members"]), each["padded"]) for each in answer["groups"])
        proposal = Proposal(tuple(groups), answer["tile"])
    return Layout(answer["name"], answer["type"], proposal, answer["name"] in PRESETS)


class Library:
    def __init__(self, program: Path) -> None:
        self.program = program

    def _ask(self, request: Mapping[str, object]) -> list[Any]:
        with tempfile.TemporaryDirectory() as folder:
            asked, answer, log = (Path(folder, name) for name in ("request", "answer", "log"))
            asked.write_text(json.dumps(request), encoding="utf-8")
            command = [str(self.program), f"--rank={asked}", f"--benchmark_out={answer}"]
            if status := call_logged(command, log):
                reason = log.read_text("utf-8", "replace").strip() or f"exit status {status}"
                raise InputError(f"the search cannot rank its layouts: {reason}")
            return list(json.loads(answer.read_bytes()))

    def describe(
        self, workload: str, first_type: str, record: int, layouts: Sequence[Proposal | str]
    ) -> list[Layout]:
        """As `subjects.Describe`."""
        known = {"workload": workload, "record_type": first_type, "record": record}
        return list(map(read_layout, self._ask({**known, "describe": list(map(_asked, layouts))})))

    def replay(self, subject: Subject, candidates: Sequence[Candidate]) -> list[float]:
        def asked(candidate: Candidate) -> list[dict[str, Any]]:
            return [
                _asked(each.proposal if each.proposal and each.name not in r.listed else each.name)
                for r, each in zip(subject.records, candidate, strict=True)
            ]

        return self._ask(
            {
                "workload": subject.workload,
                "record_type": subject.records[0].cpp_type,
                "seconds": REPLAY_SECONDS,
                "traces": [{"file": str(path), "weight": each} for path, each in subject.traces],
                "candidates": list(map(asked, candidates)),
            }
        )

"""The entry `search`: what was tried before the run that the file holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from .values import Json


@dataclass(frozen=True)
class Search:
    """For one workload or program at one value of its axes."""

    workload: str
    axes: Mapping[str, str]
    tried: int
    ended: str
    guided_by: str
    # By layout, why a candidate was left out.
    failures: Mapping[str, str]


def _search(entry: Json) -> Search:
    return Search(
        workload=entry.get("workload", ""),
        axes=entry.get("axes") or {},
        tried=int(entry["tried"]),
        ended=entry.get("ended", ""),
        guided_by=entry.get("guided_by", ""),
        failures={each["layout"]: each["message"] for each in entry.get("failed", [])},
    )


def read_searches(document: Json) -> tuple[Search, ...]:
    return tuple(map(_search, document.get("search", {}).get("subjects", [])))

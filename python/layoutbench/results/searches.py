"""The entry `search`: what was tried before the run that the file holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from .values import Json, integer, mapping, sequence, text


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
    failed = (mapping(item, "failed") for item in sequence(entry.get("failed", []), "failed"))
    return Search(
        workload=text(entry.get("workload", "")),
        axes={text(k): text(v) for k, v in mapping(entry.get("axes", {}), "axes").items()},
        tried=integer(entry.get("tried"), "tried"),
        ended=text(entry.get("ended", "")),
        guided_by=text(entry.get("guided_by", "")),
        failures={text(item.get("layout")): text(item.get("message")) for item in failed},
    )


def read_searches(document: Json) -> tuple[Search, ...]:
    subjects = mapping(document.get("search", {}), "search").get("subjects", [])
    return tuple(_search(mapping(entry, "subjects")) for entry in sequence(subjects, "subjects"))

import json

import pytest

from families import add_conversions, add_steps
from layoutbench.report.verdict_file import verdicts_json
from layoutbench.report.words.findings import findings
from synthetic import LARGE, Builder


def launches(builder, folder):
    (result,) = json.loads(verdicts_json([builder.judge(folder)], []))["results"]
    (ranking,) = result["workloads"][0]["layouts"]
    return ranking.get("break_even_launches", {})


def test_a_conversion_pays_once_the_savings_pass_both_ways(builder, tmp_path):
    builder.layouts({"aos": 3e5, "soa": 2e5, "pitched": 2.99e5, "blocks": 4e5})
    add_conversions(builder, "drift")  # 228 us each way, against 100 us saved in a launch.
    assert launches(builder, tmp_path) == {"soa": 5, "pitched": None, "blocks": None}
    line = "From device aos, converting to soa and back pays after 5 launches."
    assert line in findings(builder.judge(tmp_path).workloads[0])[0].details


def test_a_conversion_at_another_size_is_not_used(builder, tmp_path):
    add_conversions(builder.layouts({"aos": 3e5, "soa": 2e5}), "drift", n=LARGE // 2)
    assert launches(builder, tmp_path) == {}


def steps(builder, folder):
    return {step.payback.layout: step for step in builder.judge(folder).workloads[0].steps}


def test_whole_steps_confirm_or_contradict_the_parts(tmp_path):
    builder = Builder(noise=0)
    add_steps(builder, "drift", whole_error={"blocks": 1.1})
    found = steps(builder, tmp_path)
    assert (found["soa"].payback.launches, found["soa"].check) == (6, "confirmed")
    assert [whole.error for whole in found["soa"].wholes] == pytest.approx([0, 0, 0], abs=1e-9)
    assert found["blocks"].check == "contradicted"
    assert found["blocks"].wholes[0].error == pytest.approx(1 / 1.1 - 1)
    assert found["aos_aligned"].payback.launches is None


def test_a_step_with_missing_cells_claims_no_more_than_it_has(builder, tmp_path):
    add_steps(builder, "drift")
    gone = ("layout:soa/part:back", "launches:10")
    builder.rows = [row for row in builder.rows if not any(part in row["name"] for part in gone)]
    found = steps(builder, tmp_path)
    assert "soa" not in found
    assert found["pitched"].check == "unconfirmed"

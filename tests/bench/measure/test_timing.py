"""What the numbers of a row mean."""

import re
import shutil
import statistics

import pytest

from programs import keys


def test_a_row_holds_the_median_round_and_its_rate(faults, backend):
    outcome = faults(f"--backend={backend}", "--benchmark_filter=^kernel/first/", "--n=1000")
    (rounds,) = {len(row["rounds"]) for row in outcome.rows}
    assert 10 <= rounds <= (40 if backend == "cuda" else 10)
    assert outcome.values("cache") == {"cold", "warm"}
    assert outcome.result["context"]["ceilings"]["device_copy"] > 0
    for row in outcome.rows:
        assert row["real_time"] == pytest.approx(statistics.median(row["rounds"]), abs=0.01)
        assert row["useful_bytes"] == 12 * 1000
        assert row["bytes_per_second"] == pytest.approx(12e12 / row["real_time"], rel=1e-4)
    (control,) = (row for row in outcome.result["benchmarks"] if "control" in keys(row))
    assert outcome.only(control["name"].replace("/control:1", ""))["group"] == control["group"]


def test_the_ceiling_in_the_context_is_the_row_of_the_run(faults, backend):
    outcome = faults(f"--backend={backend}", "--preset=quick", "--benchmark_filter=^ceiling/")
    context = outcome.result["context"]
    assert context["ceilings"]["device_copy"] == outcome.only("device_copy")["bytes_per_second"]
    assert context.get("pin_bytes_per_second", float("inf")) > context["ceilings"]["device_copy"]
    assert [row["name"] for row in outcome.rows] == faults.names(
        f"--backend={backend}", "--preset=quick", "--benchmark_filter=^ceiling/"
    )


def test_a_conversion_counts_the_padding_that_it_moves(layoutbench, backend):
    outcome = layoutbench.check(backend, "^convert/drift/from:aos/to:(aos_aligned|soa)/", 4096)
    padded, dense = outcome.only("to:aos_aligned"), outcome.only("to:soa/method:library")
    assert (padded["useful_bytes"], padded["moved_bytes"]) == (40 * 4096, (20 + 32) * 4096)
    assert dense["useful_bytes"] == dense["moved_bytes"]


def test_a_batch_is_divided_by_its_launches_once(faults):
    # Each of the 32 launches waits 100 us. Dividing twice would give 3 us, and not at all 3200.
    flags = ["--benchmark_filter=^kernel/twins/.*slow_twin/cache:warm", "--n=8"]
    assert 100e3 <= min(faults("--backend=host", *flags).rows[0]["rounds"]) < 3200e3


@pytest.mark.alone
def test_a_short_kernel_is_not_sampled_until_its_own_time_fills_the_budget(faults, backend):
    flags = ["--benchmark_filter=^kernel/first/layout:soa/.*cold", "--n=1"]
    row = faults(f"--backend={backend}", *flags).rows[0]
    assert row["iterations"] * row["real_time"] < len(row["rounds"]) * 1e6


def test_data_changes_places_between_rounds_and_keeps_its_inputs(faults, backend):
    outcome = faults.check(backend, "^kernel/placed/.*cold", 50, "--benchmark_repetitions=6")
    assert outcome.status == 0, outcome.stderr
    assert outcome.stdout.count("new place") == 6


@pytest.mark.alone
def test_unsteady_times_get_more_rounds_unless_their_number_is_given(gpu, faults):
    flags = ["--benchmark_filter=^kernel/placed/.*cold", "--n=50"]
    assert all(len(row["rounds"]) > 10 for row in faults(*flags).rows)
    assert all(
        len(row["rounds"]) == 10 for row in faults(*flags, "--benchmark_repetitions=10").rows
    )


def test_data_is_made_and_verified_once_however_many_rounds_there_are(faults, backend):
    made = [
        re.search(r"made \d+", faults.check(backend, "^kernel/counted/", 500, *flags).stdout)[0]
        for flags in ([], ["--benchmark_repetitions=7", "--benchmark_min_time=0.001"])
    ]
    assert made[0] == made[1]


@pytest.mark.alone
def test_a_cold_rate_above_the_pin_rate_is_flagged(gpu, faults):
    outcome = faults.check("cuda", "^kernel/boastful/layout:soa/", 1000)
    assert "above_pin_rate" in outcome.only("cold")["flags"]
    assert outcome.only("cold")["real_time"] > 0
    assert "above_pin_rate" not in outcome.only("warm").get("flags", [])


@pytest.mark.parametrize(
    ("pattern", "env", "before"),
    [
        ("first/layout:soa/", {"CUDA_LAUNCH_BLOCKING": "1"}, []),
        ("twins/.*pageable_twin/", {}, []),
        pytest.param(
            "first/layout:soa/",
            {},
            ["ncu", "--clock-control=none", "--metrics=gpu__time_duration.sum"],
            marks=pytest.mark.alone,
        ),
    ],
    ids=["launch_blocking", "pageable_copy", "nsight_compute"],
)
def test_work_that_waits_for_the_device_turns_the_gate_off(gpu, faults, pattern, env, before):
    if before and not shutil.which(before[0]):
        pytest.skip("needs Nsight Compute")
    outcome = faults.check("cuda", f"^kernel/{pattern}.*cold", 64, env=env, before=before)
    assert outcome.status == 0
    assert "times include the launch" in outcome.stderr
    assert "ungated" in outcome.rows[0]["flags"]


def test_a_first_launch_does_not_meet_the_gate(gpu, faults):
    outcome = faults.check("cuda", "^kernel/first/", 64, env={"CUDA_MODULE_LOADING": "LAZY"})
    assert len(outcome.having("verified")) == 4
    assert not any("ungated" in row.get("flags", []) for row in outcome.rows)


def test_grid_constant_spares_an_argument_its_copy_in_local_memory(gpu, faults):
    outcome = faults.check("cuda", "^kernel/not_inlined/layout:soa/.*cold", 64)
    assert outcome.only("route:argument")["local_bytes"] >= 2048
    assert outcome.only("route:grid_constant")["local_bytes"] == 0


def test_no_built_in_kernel_uses_local_memory(gpu, layoutbench):
    rows = layoutbench.check("cuda", "^kernel/.*tuned/cache:cold", 8).having("verified")
    assert {row["local_bytes"] for row in rows} == {0}
    assert all(row["registers"] > 0 and 0 < row["occupancy"] <= 1 for row in rows)


def test_the_gate_is_back_for_the_next_group(gpu, faults):
    outcome = faults.check("cuda", "^kernel/(twins/.*pageable_twin|last/layout:soa).*cold", 64)
    assert "ungated" in outcome.only("twins")["flags"]
    assert "ungated" not in outcome.only("last").get("flags", [])

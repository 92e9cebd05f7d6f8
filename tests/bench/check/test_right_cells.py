"""Correct bodies, as people write them, pass with no extra line. Wrong twins beside them fail."""

import re

import pytest

from programs import LAYOUTS, ROUTES, keys, require_cuda_build


def assert_only_the_wrong_twin_fails(outcome, message):
    (failed,) = outcome.having("error_message")
    assert keys(failed)["path"] == "wrong_twin"
    assert message in failed["error_message"]
    assert outcome.values("layout") == {"aos", "soa"}


@pytest.mark.parametrize("workload", ["own_vector", "mixed_struct", "glm", "complex"])
def test_members_of_class_type_are_judged_as_numbers(bodies, backend, workload):
    if workload == "complex":
        require_cuda_build()
    if workload == "glm" and not any("/glm/" in name for name in bodies.names()):
        pytest.skip("needs glm")
    outcome = bodies.check(backend, f"^kernel/{workload}/.*cold", 5000)
    assert_only_the_wrong_twin_fails(outcome, "of record 50 is")
    expected = outcome.only("wrong_twin")["error_message"].split("should be ")[1]
    assert all(0.5 < float(number) <= 101 for number in expected.split(", "))


@pytest.mark.parametrize("workload", ["find_cell", "wrap", "converge"])
def test_a_fused_multiply_add_may_flip_an_integer_or_a_branch(bodies, backend, workload):
    outcome = bodies.check(backend, f"^kernel/{workload}/.*cold", 9000)
    assert int(re.search(r"(\d+) flips", outcome.stdout)[1]) > 0
    assert_only_the_wrong_twin_fails(outcome, "Mote.cell of record 2000 is")
    assert outcome.values("path") == {"scalar", "fused_twin", "unfused_twin"}


@pytest.mark.parametrize("workload", ["device_body", "device_helper", "own_constant"])
def test_device_code_runs_on_a_gpu_and_is_skipped_on_the_host(bodies, backend, workload):
    require_cuda_build()
    outcome = bodies.check(backend, f"^kernel/({workload}|fresh)/layout:soa/.*cold", "70,7000")
    assert outcome.status == 0, outcome.stderr
    own = [row for row in outcome.rows if row["keys"]["workload"] == workload]
    assert len(own) == 2
    assert len(outcome.having("verified")) == (4 if backend == "cuda" else 2)
    if backend == "host":
        assert all("__device__" in row["skip_message"] for row in own)
        assert outcome.stderr.count("__device__") == 1


def test_a_mistake_in_a_device_body_is_named(gpu, bodies):
    outcome = bodies.check("cuda", "^kernel/device_undeclared/", 70)
    assert outcome.status == 1
    assert "Ember.age is read but not declared" in outcome.stderr


def test_an_output_that_is_all_nan_is_flagged(bodies, backend):
    outcome = bodies.check(backend, "^kernel/(all|mostly)_nan/layout:soa/.*cold", 30000)
    assert outcome.status == 0
    assert outcome.only("all_nan")["all_nan"] is True
    assert outcome.only("mostly_nan").keys() & {"all_nan", "verified"} == {"verified"}


def test_any_global_name_works(bodies, backend):
    outcome = bodies.check(backend, "^kernel/names/.*cold", 70)
    assert outcome.status == 0
    assert outcome.values("layout") == LAYOUTS
    assert outcome.values("route") == (ROUTES - {"texture"} if backend == "cuda" else {"argument"})


def test_every_launch_starts_from_the_inputs(bodies, backend):
    flags = ["--benchmark_repetitions=3", "--benchmark_min_time=2x"]
    outcome = bodies.check(backend, "^(kernel|step)/fresh(_columns)?/", "1,2111", *flags)
    assert outcome.status == 0, outcome.stderr
    assert not outcome.having("skipped")
    assert outcome.values("cache") >= {"cold", "warm"}
    assert outcome.values("layout") >= LAYOUTS
    assert backend == "host" or "100" in outcome.values("launches")

"""Code that never ends fails by name, and the run goes on. Code that is only slow passes."""

import json

import pytest

from programs import keys


@pytest.fixture
def limit(backend):
    """On a GPU, which other tests share, a first launch also loads its kernel."""
    return f"--time_limit={3 if backend == 'cuda' else 2}"


def assert_ran_out_of_time(row):
    assert "did not end within" in row["error_message"]
    assert "raise --time_limit" in row["error_message"]


def test_an_endless_body_fails_at_one_size_and_spares_the_larger(faults, backend, limit):
    outcome = faults.check(backend, "^kernel/(endless|last)/.*cold", "70,80,90", limit)
    assert (outcome.status, outcome.stderr.count("FAILED kernel/endless/")) == (1, 1)
    failed = outcome.having("error_message")
    assert [(row["keys"]["workload"], keys(row)["n"]) for row in failed] == [("endless", "70")] * 2
    assert_ran_out_of_time(failed[0])
    skipped = [row["skip_message"] for row in outcome.having("skipped")]
    assert skipped == ["it ran out of time with only 70 records"] * 4
    assert len(outcome.having("verified")) == 6
    assert outcome.stderr.endswith(" failed.\n")
    assert faults("--resume", f"--backend={backend}").result == outcome.result


def test_an_endless_cell_fails_alone_also_in_a_resumed_run(faults, backend, limit):
    cells = "^kernel/(twins|last)/.*path:(scalar|hang_twin|right_twin)/cache:cold"
    started = faults.check(backend, cells.replace("hang_twin|", ""), 70).result
    started["context"].update(filter=cells, complete=False)
    faults.out.write_text(json.dumps({**started, "benchmarks": []}))
    outcome = faults("--resume", f"--backend={backend}", limit)
    assert outcome.status == 1
    assert_ran_out_of_time(outcome.only("hang_twin"))
    assert len(outcome.having("verified")) == 5
    assert outcome.result["context"]["complete"]


def test_a_step_that_is_endless_in_one_layout_fails_there(steps, backend, limit):
    cells = "^program/faulty/layout:(aos|soa)/route:argument/cache:cold/habit:hangs/n:[0-9]*/m"
    outcome = steps.check(backend, cells, 100, limit)
    assert_ran_out_of_time(outcome.only("layout:soa/"))
    assert outcome.only("layout:aos/")["verified"] == 1


def test_the_limit_is_for_each_launch_and_not_for_a_batch(faults):
    # A warm sample has 33 launches, each of which sleeps for 50 ms.
    outcome = faults.check("host", "^kernel/twins/.*sleepy_twin/cache:warm", 8, "--time_limit=1")
    assert (outcome.status, len(outcome.having("verified"))) == (0, 1)

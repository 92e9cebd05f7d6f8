"""A wrong kernel, or a wrong declaration, never gets a time."""

import re

import pytest


def twin(faults, backend, workload, path):
    pattern = f"^kernel/{workload}/layout:soa/.*path:({path}_twin|scalar)/cache:cold"
    flags = [f"--backend={backend}", f"--benchmark_filter={pattern}", "--n=70"]
    return faults(*flags, "--benchmark_min_time=1x")


@pytest.mark.parametrize(
    ("workload", "path", "message"),
    [
        ("twins", "wrong", "wrong result: Cell.x of record 69 is"),
        ("twins", "idle", "wrong result: Cell.x of record 0 is"),
        ("tiny_values", "idle", "wrong result: Cell.x of record 0 is"),
        ("twins", "clobber", "wrong result: Cell.v of record 0 is"),
        ("twins", "overrun", "wrote out of bounds: 4 guard"),
        ("twins", "flaky", "failed in a later round"),
    ],
)
def test_a_wrong_cell_fails_alone(faults, backend, workload, path, message):
    outcome = twin(faults, backend, workload, path)
    row = outcome.only("_twin")
    assert outcome.status == 1
    assert message in row["error_message"]
    assert not {"real_time", "bytes_per_second", "rounds", "verified"} & row.keys()
    assert f"FAILED kernel/{workload}/layout:soa/route:argument/path:{path}_twin" in outcome.stderr
    assert outcome.only("path:scalar/")["verified"] == 1


def test_a_workload_sets_its_own_tolerance_and_sizes(faults, backend):
    outcome = faults(f"--backend={backend}", "--benchmark_filter=^kernel/loose/.*wrong_twin.*cold")
    assert outcome.status == 0
    assert outcome.values("n") == {"7", "70"}


@pytest.mark.parametrize(
    ("workload", "message"),
    [
        ("undeclared_read", "Cell.v is read but not declared; list it in Reads"),
        ("undeclared_write", "Cell.x is written but not declared so"),
        ("reads_what_it_writes", "Cell.x is in Writes, but the body reads it"),
        pytest.param(
            "undeclared_divisor",
            "Cell.divisor is read but not declared",
            marks=pytest.mark.unsanitized,
        ),
        ("races", "Cell.x is read from other records while this launch writes it"),
        ("out_of_range", "at index 69 the body reads record 70 of 70"),
        ("changes_nothing", "a kernel that does nothing would pass"),
    ],
)
def test_a_mistake_in_a_workload_is_named(faults, backend, workload, message):
    outcome = faults.check(backend, f"^kernel/({workload}|last)/.*cold", 70)
    assert outcome.status == 1
    assert len(outcome.having("error_message")) == 2
    assert all(message in row["error_message"] for row in outcome.having("error_message"))
    assert outcome.only("last/layout:soa/")["verified"] == 1
    assert outcome.stderr.count(message) == 1


def test_a_kernel_that_crashes_fails_by_name_and_the_run_goes_on(faults, backend):
    pattern = "^kernel/(first|twins|last)/.*path:(scalar|crash_twin|right_twin)/cache:cold"
    outcome = faults.check(backend, pattern, 70)
    assert outcome.status == 1
    (failed,) = outcome.having("error_message")
    assert "crash_twin" in failed["name"]
    expected = "CUDA context was lost" if backend == "cuda" else "invalid memory access"
    assert expected in failed["error_message"]
    assert len(outcome.having("verified")) == 7
    assert outcome.result["context"]["complete"]


def test_a_body_that_says_it_is_device_only_is_checked_on_the_gpu(gpu, faults):
    outcome = faults.check("cuda", "^kernel/device_calls/.*cold", 1000003)
    assert outcome.status == 0
    assert outcome.values("layout") == {"aos", "soa"}


@pytest.mark.parametrize("workload", ["undeclared_read", "out_of_range", "rare_read"])
def test_a_workload_that_is_wrong_everywhere_is_reported_once(faults, backend, workload):
    outcome = faults.check(backend, f"^[a-z]*/{workload}/", "5000,6000,7000")
    assert outcome.status == 1
    assert outcome.stderr.count("FAILED") == 1
    assert len(outcome.stderr.splitlines()) == 3
    assert len(outcome.stdout.splitlines()) == len({row["group"] for row in outcome.rows})
    assert not outcome.having("verified")
    assert {row["keys"]["family"] for row in outcome.having("error_message")} == {"kernel"}
    assert "convert" in {row["keys"]["family"] for row in outcome.having("skipped")}


def test_a_mistake_in_a_workload_is_found_once_for_all_its_cells(faults, backend):
    made = [
        re.search(r"made \d+", faults.check(backend, f"^kernel/counted_wrong/{cells}", 500).stdout)
        for cells in ("layout:soa/.*cold", "")
    ]
    assert made[0][0] == made[1][0]


def test_a_body_that_calls_exit_fails_by_name_and_the_run_goes_on(faults):
    outcome = faults.check("host", "^kernel/(exits|last)/.*cold", 5000)
    assert outcome.status == 1
    assert "called exit" in outcome.only("exits/layout:soa/")["error_message"]
    assert outcome.only("last/layout:soa/")["verified"] == 1

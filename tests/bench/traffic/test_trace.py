"""`--trace`, which adds to a result what the kernels touch."""

import json

from programs import require_cuda_build

DRIFT = "^kernel/drift/layout:(aos|soa)/route:argument/path:scalar/cache:cold"


def traced(program):
    outcome = program("--trace")
    assert outcome.status == 0, outcome.stderr
    assert outcome.result["context"].get("trace_note") is None
    return outcome.result["traces"]


def test_the_host_has_no_trace_and_says_nothing(layoutbench):
    measured = layoutbench.check("host", DRIFT, 1000).result
    outcome = layoutbench("--trace")
    assert (outcome.status, outcome.stdout, outcome.stderr) == (0, "", "")
    assert outcome.result == measured


def test_without_a_trace_the_result_stands_and_one_line_says_why(layoutbench):
    require_cuda_build()
    result = layoutbench.check("host", DRIFT, 1000).result
    result["context"]["backend"] = "cuda"
    layoutbench.out.write_text(json.dumps(result))
    outcome = layoutbench("--trace", env={"CUDA_VISIBLE_DEVICES": ""})
    note = outcome.result["context"].pop("trace_note")
    assert (outcome.status, outcome.stderr) == (0, f"No trace: {note}\n")
    assert outcome.result == result


def test_a_resumed_run_keeps_its_traces(layoutbench):
    result = layoutbench.check("host", DRIFT, 1000).result
    result["traces"] = [{"group": "kernel/drift/n:1000", "used_bytes": 24000}]
    layoutbench.out.write_text(json.dumps(result))
    assert layoutbench("--resume", "--backend=host").result["traces"] == result["traces"]


def test_drift_takes_twenty_sectors_a_request_in_aos_and_four_in_soa(gpu, layoutbench):
    layoutbench.check("cuda", DRIFT, 2**20)
    (trace,) = traced(layoutbench)
    assert (layoutbench.out.parent / trace["file"]).is_file()
    assert [column["load_bytes"] for column in trace["kernels"][0]["columns"]] == [4 * 2**20] * 4
    for layout, sectors in (("aos", 20), ("soa", 4)):
        counts = trace["layouts"][layout]
        assert counts["load_requests"] == 4 * 2**20 // 32
        assert counts["load_sectors"] == sectors * counts["load_requests"]


def test_a_step_is_traced_kernel_by_kernel(gpu, steps):
    steps.check("cuda", "^program/sand/layout:soa/route:argument/cache:cold", 2**16)
    kernels = {kernel["name"]: kernel for kernel in traced(steps)[0]["kernels"]}
    assert kernels["Push"]["launches"] == 2
    assert kernels["Push"]["used_bytes"] == 2 * 12 * 2**16
    assert kernels["Deposit"]["layouts"]["soa"]["atomic_requests"] > 0
    (on_structs,) = kernels["Push"]["on_structs"]
    stored = sum(column["store_bytes"] for column in kernels["Push"]["columns"])
    assert (on_structs["collection"], on_structs["store_bytes"]) == (0, stored)


def test_a_step_has_the_registers_of_its_kernels_before_they_are_patched(gpu, steps):
    steps.check("cuda", "^program/sand/layout:(aos|soa)/route:argument/cache:cold", 2**16)
    kernels = {kernel["name"]: kernel for kernel in traced(steps)[0]["kernels"]}
    compiled = kernels["Push"]["compiled"]
    assert compiled.keys() == {"aos", "soa"}
    for each in compiled.values():
        assert 8 <= each["registers"] <= 32
        assert (each["local_bytes"], each["occupancy"]) == (0, 1)

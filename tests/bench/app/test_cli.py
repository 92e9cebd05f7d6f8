import csv
import io

import pytest

from programs import (
    BUILD,
    LAYOUTS,
    ONCE,
    ROUTES,
    Program,
    keys,
    require_cuda_build,
    run,
    strict_json,
)

SMALL = ["--backend=host", "--benchmark_filter=^kernel/first/.*cold", "--n=64"]


@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("--n=2^63", "'2^63'"),
        ("--n=99999999999999999999999", "'99999999999999999999999'"),
        ("--n=0", "'0'"),
        ("--n=-1", "'-1'"),
        ("--n=1e", "'1e'"),
        ("--n=", "''"),
        ("--n=5,,6", "''"),
        ("--n=1,000", "1000"),
        ("--preset=fast", "quick|full"),
        ("--backend=opencl", "'opencl'"),
        ("--seed=-1", "'-1'"),
        ("--device=x", "'x'"),
        ("--time_limit=1min", "'1min'"),
        ("--shard=5/4", "'5'"),
        ("--shard=2", "I/N"),
        ("--benchmark_repetitions=0", "'0'"),
        ("--benchmark_min_time=soon", "'soon'"),
        ("--benchmark_min_time=nan", "'nan'"),
        ("--benchmark_filter=(", "regular expression"),
        ("--benchmark_out_format=csv", "'csv'"),
        ("--benchmark_context=seed=3", "'seed'"),
        ("--benchmark_context=novalue", "key=value"),
        ("--benchmark_enable_random_interleaving=true", "--benchmark_enable_random_interleaving"),
        ("--benchmark_out=/no/such/folder/r.json", "/no/such/folder"),
        ("--benchmark_out=/proc/r.json", "cannot write"),
        ("--benchmark_out=/dev/null", "not a plain file"),
        ("stray", "'stray'"),
    ],
)
def test_a_wrong_call_gets_one_line_and_loses_nothing(faults, flag, named):
    faults.out.write_text("earlier")
    outcome = faults(*SMALL, flag)
    assert outcome.status == 2
    assert named in outcome.stderr
    assert len(outcome.stderr.splitlines()) == 1
    assert [(p.name, p.read_text()) for p in faults.out.parent.iterdir()] == [
        ("result.json", "earlier")
    ]


def test_a_filter_that_matches_nothing_shows_what_is_near(layoutbench):
    layoutbench.out.write_text("earlier")
    outcome = layoutbench("--backend=host", "--benchmark_filter=kernel/Gather/layout:SOA/")
    assert outcome.status == 2
    assert "kernel/gather/layout:soa/" in outcome.stderr
    assert layoutbench.out.read_text() == "earlier"


def test_flags_may_be_typed_with_capitals_and_spaces(faults):
    clean = faults.names("--backend=host", "--preset=full", "--n=1000,64000,1048577")
    assert faults.names("--Backend", "HOST ", "--preset=Full", "--N= 2^20 + 1, 64K ,1k") == clean
    assert {keys({"name": name}).get("n") for name in clean} == {None, "1000", "64000", "1048577"}


def test_a_filter_selects_exactly_and_can_exclude(layoutbench):
    everything = set(layoutbench.names("--backend=host", "--benchmark_filter=all", "--profile"))
    soa = set(layoutbench.names("--backend=host", "--benchmark_filter=layout:soa/", "--profile"))
    rest = set(layoutbench.names("--backend=host", "--benchmark_filter=-layout:soa/", "--profile"))
    assert soa == {name for name in everything if "/layout:soa/" in name}
    assert rest == everything - soa


def test_the_quick_preset_touches_every_axis_and_lists_without_a_gpu(layoutbench):
    require_cuda_build()
    names = layoutbench.names("--backend=cuda", env={"CUDA_VISIBLE_DEVICES": ""})
    assert len(set(names)) == len(names)
    families = {name.split("/")[0] for name in names}
    assert families == {"ceiling", "kernel", "transfer", "convert", "launch", "step"}
    for workload in ("drift", "nbody", "fields", "gather", "grid", "population", "md", "lookup"):
        cells = [keys({"name": name}) for name in names if name.startswith(f"kernel/{workload}/")]
        assert {cell["layout"] for cell in cells} == LAYOUTS
        assert {cell["route"] for cell in cells} == ROUTES


def test_help_needs_no_gpu(layoutbench):
    outcome = layoutbench("--backend=cuda", "--help")
    assert outcome.status == 0
    assert "--benchmark_filter" in outcome.stdout


def test_auto_says_that_it_took_the_host_and_cuda_refuses_to(faults):
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    outcome = faults(*SMALL, *ONCE, "--backend=auto", env=hidden)
    assert "host backend, because" in outcome.stderr
    assert outcome.result["context"]["backend"] == "host"
    assert outcome.result["context"]["backend_note"]
    assert faults(*SMALL, "--backend=cuda", env=hidden).status == 2


def test_an_old_driver_is_an_error_that_names_both_versions(faults):
    require_cuda_build()
    outcome = faults(
        *SMALL, "--backend=auto", env={"LD_LIBRARY_PATH": str(BUILD / "tests/old_driver")}
    )
    assert outcome.status == 2
    assert "driver supports CUDA 11.4, and this program was built with CUDA 1" in outcome.stderr


def test_a_binary_for_another_gpu_names_both_architectures(gpu, faults, tmp_path):
    own = faults.check("cuda", "kernel/first/", 1).result["context"]["architecture"]
    if own == "sm_75":
        pytest.skip("needs a GPU other than sm_75")
    outcome = Program("tests/built_for_sm75", tmp_path)("--n=64")
    assert outcome.status == 2
    assert "sm_75" in outcome.stderr
    assert own in outcome.stderr


def test_google_benchmarks_flags_keep_their_meaning(faults):
    flags = ["--benchmark_repetitions=3", "--benchmark_min_time=7x", "--benchmark_format=json"]
    outcome = faults(*SMALL, *flags, "--benchmark_context=rack=7,room=b=2")
    assert strict_json(outcome.stdout) == outcome.result
    assert (outcome.result["context"]["rack"], outcome.result["context"]["room"]) == ("7", "b=2")
    assert {(len(row["rounds"]), row["iterations"]) for row in outcome.rows} == {(3, 21)}


def test_csv_keeps_a_workloads_name_as_text(faults):
    outcome = faults.check("host", "^kernel/=1.*aos.*cold", 8, "--benchmark_format=csv")
    (row,) = csv.DictReader(io.StringIO(outcome.stdout))
    assert row["name"] == outcome.rows[0]["name"]
    assert row["name"].startswith('kernel/=1+1 "<b>",x/')
    assert float(row["real_time"]) == outcome.rows[0]["real_time"]


def test_a_good_run_says_two_lines(faults):
    assert len(faults(*SMALL, *ONCE).stderr.splitlines()) == 2


def test_a_run_without_a_file_leaves_none(faults, tmp_path):
    done = run(faults.path, *SMALL, *ONCE, env={"TMPDIR": str(tmp_path)}, cwd=tmp_path)
    assert done.returncode == 0
    assert "GB/s  kernel/first/layout:soa/" in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_new_run_keeps_the_previous_result(faults):
    first = faults(*SMALL, *ONCE, "--seed=1").result
    faults(*SMALL, *ONCE, "--seed=2")
    assert strict_json(faults.out.with_suffix(".json.previous").read_text()) == first

"""Kills, full disks, --resume and --shard."""

import json
import random
import resource
import signal
import subprocess

import pytest

from layoutbench import report
from programs import ONCE, strict_json

SIZES = ",".join(str(n) for n in range(100, 160))
RUN = ["--backend=host", "--benchmark_filter=^kernel/first/.*cold", f"--n={SIZES}"]
RUN += ["--benchmark_repetitions=3", "--benchmark_min_time=1x"]


def names(result):
    return [row["name"] for row in result["benchmarks"]]


def stop_after(program, lines, spin, stop):
    """Stops a run a moment after it has printed so many rows, and returns their names."""
    with subprocess.Popen(
        program.command(*RUN), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        printed = [process.stdout.readline().split()[-1] for _ in range(lines)]
        sum(range(spin))
        process.send_signal(stop)
    return printed


@pytest.mark.unsanitized
def test_what_fifty_kills_leave_can_be_reported(faults, tmp_path):
    choices = random.Random(50)
    cut_short = 0
    for _ in range(50):
        stop = choices.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        printed = stop_after(faults, choices.randrange(1, 60), choices.randrange(100000), stop)
        result = strict_json(faults.out.read_text())
        cut_short += not result["context"]["complete"]
        # Only the group in flight, of three rows, may be missing.
        assert {f"{name}/manual_time" for name in printed[:-3]} <= set(names(result))
        assert report.main([str(faults.out), "-o", str(tmp_path / "report")]) == 0
        assert (tmp_path / "report/report.html").exists()
    assert cut_short > 25


def test_resume_finishes_a_killed_run_and_keeps_its_rows(faults):
    stop_after(faults, 10, 0, signal.SIGKILL)
    before = strict_json(faults.out.read_text())
    after = faults("--backend=host", "--resume").result
    assert after["context"]["complete"]
    assert after["benchmarks"][: len(before["benchmarks"])] == before["benchmarks"]
    assert names(after) == faults.names(*RUN)


@pytest.mark.parametrize(
    ("change", "flags", "named"),
    [
        ({"gpu": "Another GPU"}, [], "Another GPU"),
        ({"build_id": "0"}, [], "build_id"),
        ({"layoutbench_schema": 2}, [], "another release"),
        ({}, ["--n=5"], "repeat the first run's flags"),
    ],
)
def test_resume_refuses_another_gpu_build_or_plan(faults, change, flags, named):
    result = faults.check("host", "^kernel/first/", 8).result
    result["context"].update(change)
    faults.out.write_text(json.dumps(result))
    outcome = faults("--backend=host", "--resume", *flags)
    assert outcome.status == 2
    assert named in outcome.stderr
    assert strict_json(faults.out.read_text()) == result


@pytest.mark.parametrize("text", ["", '{"context": {', "name,real_time\n", '{"context": 3}'])
def test_resume_refuses_what_is_no_result(faults, text):
    faults.out.write_text(text)
    outcome = faults("--backend=host", "--resume")
    assert (outcome.status, len(outcome.stderr.splitlines())) == (2, 1)
    assert faults.out.read_text() == text


def test_resume_reads_a_file_saved_on_windows(faults):
    result = faults.check("host", "^kernel/first/", 8).result
    faults.out.write_text(faults.out.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert faults("--backend=host", "--resume").result == result


def test_a_full_disk_keeps_the_finished_groups(faults):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    outcome = faults(*RUN, preexec_fn=limit_files)
    assert outcome.status == 1
    assert "--resume goes on from there" in outcome.stderr
    assert 0 < len(outcome.rows) < 120
    assert [path.name for path in faults.out.parent.iterdir()] == ["result.json"]
    assert names(faults(*RUN, "--resume").result) == faults.names(*RUN)


def test_shards_split_a_run_by_workload_and_report_as_one(layoutbench, tmp_path, capsys):
    flags = ["--backend=host", "--benchmark_filter=^kernel/(drift|gather|lookup)/.*cold", "--n=64"]
    shards = []
    for index in (1, 2, 3):
        layoutbench.out = tmp_path / f"shard-{index}.json"
        shards.append(names(layoutbench(*flags, *ONCE, f"--shard={index}/3").result))
    assert sorted(name for shard in shards for name in shard) == sorted(layoutbench.names(*flags))
    assert [len({name.split("/")[1] for name in shard}) for shard in shards] == [1, 1, 1]
    assert report.main([str(tmp_path / f"shard-{index}.json") for index in (1, 3)]) == 0
    assert "shard 2" in capsys.readouterr().out.lower()

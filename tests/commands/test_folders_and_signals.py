"""The scripts around a run, in an installed tree whose program is a stand-in."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from programs import ROOT, run

# Notes its call. It ends as on a wrong call, so that no report follows, or else waits for a signal.
PROGRAM = """\
#!/bin/sh
case "$*" in *--benchmark_list_tests*) exit 0 ;; esac
echo "$*" >>calls
[ -n "$HANG" ] || exit 2
sleep 60 &
echo $$ $! >&2
wait
"""


def executable(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    folder = tmp_path / "share/layoutbench/scripts"
    shutil.copytree(ROOT / "scripts", folder)
    shutil.copytree(ROOT / "python", folder.with_name("python"))
    (tmp_path / "lib/cmake/layoutbench").mkdir(parents=True)
    executable(tmp_path / "bin/layoutbench", PROGRAM)
    # The environment that an earlier run has set up.
    python = tmp_path / "layoutbench/.venv/bin/python"
    executable(python, f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("LAYOUTBENCH_HOME", str(folder.parent))
    for name in ("LAYOUTBENCH_BUILD", "LAYOUTBENCH_RESULTS"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_run_keeps_others_out_of_its_folder_and_stops_whole(scripts, stop):
    command = scripts / "run.sh"
    with subprocess.Popen(
        [command],
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "HANG": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        try:
            assert len(first.stderr.readline().split()) == 2
            for flags in ([], ["--benchmark_out=results/latest/other.json"]):
                assert "another run is writing" in run(command, *flags).stderr
            assert run(command, "--benchmark_list_tests").returncode == 0
        finally:
            first.send_signal(stop)
        # The pipe closes only when the program and its child have ended too.
        assert "--resume" in first.communicate(timeout=30)[1]
    assert first.returncode == 128 + stop
    assert len(Path("calls").read_text().splitlines()) == 1
    run(command)
    assert len(Path("calls").read_text().splitlines()) == 2


def test_a_kill_of_the_whole_job_leaves_no_benchmark_running(scripts):
    more = {"stderr": subprocess.PIPE, "text": True, "env": {**os.environ, "HANG": "1"}}
    with subprocess.Popen([scripts / "run.sh"], start_new_session=True, **more) as job:
        assert len(job.stderr.readline().split()) == 2
        os.killpg(job.pid, signal.SIGKILL)
        assert job.communicate(timeout=30)[1] == ""


def test_a_daemon_that_the_build_started_does_not_keep_the_folder(scripts):
    daemon = "setsid sleep 60 >/dev/null 2>&1 & echo $! >daemon; exit 1"
    executable(Path("tools/cmake"), f"#!/bin/sh\n[ $1 = --version ] && echo 4.0 && exit\n{daemon}")
    Path("my.cu").touch()
    Path("lib/cmake/layoutbench/layoutbenchConfig.cmake").touch()
    run(scripts / "run.sh", "my.cu", env={"PATH": f"{Path.cwd()}/tools:{os.environ['PATH']}"})
    try:
        run(scripts / "run.sh")
    finally:
        os.kill(int(Path("daemon").read_text()), signal.SIGTERM)
    assert Path("calls").exists()


def test_the_help_names_what_only_the_command_takes(scripts):
    assert run(scripts / "run.sh", "--HELP").stdout.startswith("Usage: run.sh [FILE.cu] [--search")
    assert Path("calls").read_text() == "--help\n"
    assert not Path("results").exists()


def test_compiler_flags_need_a_file(scripts):
    done = run(scripts / "run.sh", "--n=5", "--", "-DA")
    assert done.returncode == 2
    assert "name it before the --" in done.stderr


def test_a_newer_python_is_taken_and_none_is_said_before_building(scripts, tmp_path):
    shutil.rmtree(tmp_path / "layoutbench/.venv")
    for name in ["python3", *(f"python3.{minor}" for minor in range(10, 20))]:
        executable(tmp_path / "old" / name, "#!/bin/sh\nexit 1\n")
    env = {"PATH": f"{tmp_path / 'old'}:{os.environ['PATH']}"}
    Path("my.cu").touch()
    done = run(scripts / "run.sh", "my.cu", env=env)
    assert done.stderr.startswith("run.sh: needs Python 3.10 or later")
    executable(tmp_path / "old/python3.10", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    run(scripts / "run.sh", env=env)
    assert Path("calls").exists()


def submit(scripts, task, tasks):
    """What the program is called with in one task of an array, or else the script's complaint."""
    values = {"ID": task, "MIN": min(tasks), "MAX": max(tasks), "COUNT": len(tasks)}
    env = {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}
    Path("calls").write_text("")
    done = run("bash", scripts / "shards.sbatch", "out", env=env)
    return Path("calls").read_text() or done.stderr


@pytest.mark.parametrize("first", [0, 1])
def test_some_tasks_of_an_array_resume_their_own_shards(scripts, first):
    assert "no gaps" in submit(scripts, 2, [2, 4])
    assert "--shard=1/4 " in submit(scripts, first, range(first, first + 4))
    Path("out/shard-3.json").touch()
    assert submit(scripts, first + 2, [first + 2]).startswith("--resume --shard=3/4 ")
    assert submit(scripts, first + 3, [first + 1, first + 3]).startswith("--shard=4/4 ")
    assert f"has tasks {first}-{first + 3}" in submit(scripts, 5, [5])


def test_a_task_that_is_submitted_again_leaves_a_running_one_alone(scripts):
    assert "--shard=1/2 " in submit(scripts, 1, [1, 2])
    with Path("out/.lock-1").open("a") as running:
        fcntl.flock(running, fcntl.LOCK_EX)
        assert "task 1 of out is still running" in submit(scripts, 1, [1, 2])
        assert "--shard=2/2 " in submit(scripts, 2, [1, 2])

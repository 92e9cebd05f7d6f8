"""Jobs that run in forked processes."""

import os
import signal
import sys
import time
from functools import partial
from subprocess import PIPE, Popen

import pytest

from layoutbench.system.workers import results_of
from programs import ROOT

ENDLESS = """
import os, time
from layoutbench.system.workers import results_of
os.sched_getaffinity = lambda _: {0, 1}
def job():
    os.write(1, b"started\\n")
    time.sleep(600)
with results_of([job] * 2, 1) as results:
    list(results)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


@pytest.mark.parametrize(("jobs_per_worker", "forks"), [(3, True), (4, False)])
def test_results_keep_their_order_and_few_jobs_stay_in_the_process(jobs_per_worker, forks):
    jobs = [lambda number=number: (number, os.getpid()) for number in range(7)]
    with results_of(jobs, jobs_per_worker) as results:
        numbers, processes = zip(*results, strict=True)
    assert numbers == tuple(range(7))
    assert (os.getpid() not in processes) == forks


def test_an_error_reaches_the_caller_and_later_jobs_are_dropped(tmp_path):
    late = [partial(time.sleep, 0.05)] * 400 + [(tmp_path / "ran").touch]
    with pytest.raises(ZeroDivisionError), results_of([lambda: 1 / 0, *late], 1) as results:
        list(results)
    assert not (tmp_path / "ran").exists()


def test_workers_end_with_a_command_that_is_killed():
    env = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    with Popen([sys.executable, "-c", ENDLESS], stdout=PIPE, env=env) as command:
        assert command.stdout.readline() == b"started\n"
        assert command.stdout.readline() == b"started\n"
        command.send_signal(signal.SIGKILL)
        # The pipe closes only once no worker holds it.
        assert command.communicate(timeout=60)[0] == b""

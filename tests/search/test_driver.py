"""The whole search, with stand-ins for the compiler and the programs."""

import json
import multiprocessing
import os
import re
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from layoutbench import entry
from layoutbench.arguments import Flags
from layoutbench.build.user_file import UserProject
from layoutbench.commands.call import read_call
from layoutbench.entry import InputError
from layoutbench.results.reading import read_result
from layoutbench.search.command import search_file
from layoutbench.verdicts.judging import judge
from programs import ROOT, run


class Stage:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "result.json"
        tool = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_tools.py"))])
        for name in ("cmake", "workload"):
            (folder / name).write_text(f'#!/bin/sh\nexec {tool} "$0" "$@"\n')
            (folder / name).chmod(0o755)

    def set(self, **settings):
        (self.folder / "settings.json").write_text(json.dumps(settings))
        (self.folder / "calls").write_text("")

    def start(self, flags, seconds):
        project = UserProject(Path("mine.cu"), {}, (), self.folder / "build")
        return search_file(project, self.folder / "workload", flags, self.out, seconds)

    def search(self, *words, seconds=600, **settings):
        self.set(**settings)
        assert self.start(read_call(list(words)).flags, seconds) == 0
        (subject,) = json.loads(self.out.read_text())["search"]["subjects"]
        return subject

    def calls(self, kind):
        lines = (self.folder / "calls").read_text().splitlines()
        return [line for line in lines if line.startswith(kind)]

    @property
    def advice(self):
        return judge(read_result(self.out)).advice[0]


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return Stage(tmp_path)


def test_the_simplest_of_the_fastest_is_advised_from_fresh_rounds(stage, capfd):
    subject = stage.search("--Seed", "1", "--device=1")
    assert (subject["ended"], subject["finalists"][0]) == ("no_gain", "groups-b.e")
    assert stage.advice.advised.layout == "groups-b.e"
    assert {cell.layout for cell in stage.advice.cells} == {
        "aos",
        "soa",
        *subject["finalists"],
    }
    assert {len(cell.rounds_ns) for cell in stage.advice.cells} == {10}
    assert all("--device=1" in call and "--seed=1" in call for call in stage.calls("measure"))
    assert "Best so far: groups-b.e, about 2.00x" in capfd.readouterr().err


@pytest.mark.parametrize(("noise", "rounds"), [(1e-4, {"4"}), (0.05, {"4", "8", "16"})])
def test_only_times_in_doubt_get_more_rounds(stage, noise, rounds):
    stage.search(noise=noise)
    assert set(re.findall(r"repetitions=(\d+)", "".join(stage.calls("measure")))) == rounds


def test_a_preset_that_nothing_beats_stays(stage):
    subject = stage.search(gathers=False)
    assert (subject["finalists"], stage.advice.advised.layout) == ([], "soa")
    assert subject["tried"] > 15


def test_candidates_that_are_wrong_or_do_not_compile_are_left_out(stage):
    subject = stage.search(wrong=r"^groups-b\.e$", refused="aosoa256")
    failed = {each["layout"]: each["message"] for each in subject["failed"]}
    assert failed == {"groups-b.e": "b is 7", "aosoa256": "it does not compile"}
    assert stage.advice.advised.layout == "groups-b.e=padded"


def test_a_file_that_compiles_for_no_layout_is_an_error(stage):
    with pytest.raises(InputError, match=r"does not compile for a search; see .*compiler\.log"):
        stage.search(refused="Mine")
    assert len(stage.calls("compile")) == 2


@pytest.mark.parametrize("hang", [{"hanging_compile": 1}, {"hanging_measure": 2}])
def test_the_budget_ends_what_hangs_and_a_preset_is_advised(stage, hang, capfd):
    subject = stage.search(seconds=2, **hang)
    assert (subject["ended"], subject["tried"], subject["failed"]) == ("budget", 0, [])
    assert "Run again with --search=6 --resume" in capfd.readouterr().err
    assert stage.advice.advised.layout == "soa"


def test_a_file_that_is_slow_to_compile_still_gets_its_first_layouts(stage):
    """With the final's time set aside, less than one compile would be left."""
    subject = stage.search(seconds=7, first_run_seconds=2, compile_seconds=1.5)
    assert subject["tried"] > 0


def test_a_stopped_search_goes_on_where_it_was(stage):
    whole, calls = stage.search(), stage.calls("measure")
    stage.set(hanging_measure=4)
    search = multiprocessing.get_context("fork").Process(
        target=entry.run, args=[lambda _: stage.start(Flags(), 600)]
    )
    search.start()
    while len(stage.calls("measure")) < 4 and search.is_alive():
        time.sleep(0.02)
    search.terminate()
    search.join()
    assert (search.exitcode, stage.out.exists()) == (128 + signal.SIGTERM, False)
    assert list(stage.folder.glob("search-*")) == []
    assert stage.search("--resume") == whole
    first, *rest = stage.calls("measure")
    assert "--resume" in first and rest == calls[3:]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--search"], "--search needs a file of yours"),
        ([__file__, "--search=2m"], "'2m' is not a whole number of seconds"),
        ([__file__, "--search", "0"], "'0' is not a whole number of seconds"),
        (["--search", __file__, "--shard=1/2"], "cannot take --shard"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_built(tmp_path, words, message):
    folders = {"LAYOUTBENCH_BUILD": str(tmp_path / "b"), "LAYOUTBENCH_RESULTS": str(tmp_path / "r")}
    done = run(ROOT / "scripts/run.sh", *words, env=folders)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr

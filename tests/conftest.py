"""Fixtures for the tests that drive built programs. scripts/test.sh builds them first."""

import fcntl

import pytest

from layoutbench import report
from programs import Program, has_gpu
from synthetic import Builder


def wants_gpu_alone(item):
    return all(item.get_closest_marker(name) for name in ("gpu", "alone"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.fixturenames:
            item.add_marker("gpu")
    items.sort(key=wants_gpu_alone)


@pytest.fixture
def gpu():
    if not has_gpu():
        pytest.skip("needs a GPU")


@pytest.fixture(autouse=True)
def turn(request, tmp_path_factory):
    """Tests run side by side, but those that are marked `alone` wait for all others."""
    folder = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):
        folder = folder.parent
    with (folder / "turn.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if wants_gpu_alone(request.node) else fcntl.LOCK_SH)
        yield


@pytest.fixture(params=["host", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture
def layoutbench(tmp_path):
    return Program("layoutbench", tmp_path)


@pytest.fixture
def faults(tmp_path):
    return Program("tests/faults", tmp_path)


@pytest.fixture
def bodies(tmp_path):
    return Program("tests/bodies", tmp_path)


@pytest.fixture
def records(tmp_path):
    return Program("tests/records", tmp_path)


@pytest.fixture
def steps(tmp_path):
    return Program("tests/steps", tmp_path)


@pytest.fixture
def builder():
    return Builder()


@pytest.fixture
def make_report(tmp_path, capsys):
    """Runs plot.py's main on builders; gives the folder and what was printed."""

    def make(*builders):
        paths = [str(b.write(tmp_path / f"result{i}.json")) for i, b in enumerate(builders)]
        assert report.main([*paths, "-o", str(tmp_path / "out")]) == 0
        return tmp_path / "out", capsys.readouterr().out

    return make

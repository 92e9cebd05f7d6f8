"""Fixtures for the tests that drive built programs. scripts/test.sh builds them first."""

import pytest

from programs import Program, has_gpu


@pytest.fixture
def gpu():
    if not has_gpu():
        pytest.skip("needs a GPU")


@pytest.fixture(params=["host", "cuda"])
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

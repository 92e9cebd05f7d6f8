import pytest

from layoutbench_report import report
from synthetic import Builder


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

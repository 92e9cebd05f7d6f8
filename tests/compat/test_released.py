"""Programs, flags and names of the last release keep working. The files in frozen/ never change."""

import lzma
import re
from pathlib import Path

import pytest

from programs import BUILD, ONCE, Program, require_cuda_build, run

FROZEN = Path(__file__).parent / "frozen"
ALL = ["--benchmark_filter=.", "--n=1024"]


def without_size(name):
    """A default size follows the cache of the machine."""
    return re.sub(r"^(ceiling/.*):\d+$", r"\1", name.removesuffix("/manual_time"))


@pytest.mark.parametrize(
    ("names", "flags"),
    [
        ("host", ["--backend=host", *ALL]),
        ("all", ["--backend=cuda", *ALL]),
        ("quick", ["--backend=cuda", "--preset=quick"]),
        ("full", ["--backend=cuda", "--preset=full"]),
    ],
)
def test_every_released_name_is_still_selected(layoutbench, names, flags):
    if names != "host":
        require_cuda_build()
    released = lzma.decompress((FROZEN / f"names-{names}.txt.xz").read_bytes()).decode().split()
    assert len(released) > 500
    now = layoutbench.names(*flags, env={"CUDA_VISIBLE_DEVICES": ""})
    assert set(map(without_size, released)) - set(map(without_size, now)) == set()


def test_the_released_examples_and_documented_calls_work(tmp_path):
    outcome = Program("tests/released", tmp_path).check("host", "^kernel/.*cold", 64)
    assert outcome.status == 0, outcome.stderr
    assert "the documented calls work" in outcome.stdout
    measured = {row["name"].split("/")[1] for row in outcome.having("verified")}
    splats = {"splat", "splat_all", "splat_band"}
    assert measured == {"cross_section", "particles", "survey", "crowd", *splats}


def test_the_released_ship_it_works(tmp_path):
    done = run(Program("tests/released_ship_it", tmp_path).path, cwd=BUILD)
    assert (done.returncode, done.stdout) == (0, "the last body is at 2, 4\n")


def test_every_released_flag_is_taken(faults):
    flags = ["--preset=quick", "--benchmark_filter=^kernel/first/", "--n=8", "--backend=host"]
    flags += ["--device=0", "--seed=2", "--shard=1/1", "--benchmark_context=a=b"]
    flags += ["--benchmark_format=csv", "--benchmark_out_format=json"]
    for more in (["--profile"], ONCE, [*ONCE, "--resume"]):
        outcome = faults(*flags, *more)
        assert outcome.status == 0, outcome.stderr
        assert outcome.having("verified")

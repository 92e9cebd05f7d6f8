"""Programs, flags and names of earlier releases keep working. The frozen files never change."""

import lzma
import re
from pathlib import Path

import pytest

from programs import BUILD, ONCE, Program, require_cuda_build, require_front_end, run

FROZEN = {"0.1": Path(__file__).parent / "frozen", "0.3": Path(__file__).parent / "frozen-0.3"}
EXAMPLES = sorted((FROZEN["0.3"] / "examples").rglob("*.cu"))
ALL = ["--benchmark_filter=.", "--n=1024"]


def without_size(name):
    """A default size follows the cache of the machine."""
    return re.sub(r"^(ceiling/.*):\d+$", r"\1", name.removesuffix("/manual_time"))


def lasting_part(name):
    """Which benchmark of a comparison is its control is drawn, and varies with the link order."""
    name = without_size(name)
    drawn = r"/(layout|route|path|cache):[^/]+"
    return re.sub(drawn, "", name) if name.endswith("/control:1") else name


def lost_names(program, file, flags):
    released = lzma.decompress(file.read_bytes()).decode().split()
    assert len(released) > 100
    now = program.names(*flags, env={"CUDA_VISIBLE_DEVICES": ""})
    return set(map(lasting_part, released)) - set(map(lasting_part, now))


@pytest.mark.parametrize("release", FROZEN)
@pytest.mark.parametrize(
    ("names", "flags"),
    [
        ("host", ["--backend=host", *ALL]),
        ("all", ["--backend=cuda", *ALL]),
        ("quick", ["--backend=cuda", "--preset=quick"]),
        ("full", ["--backend=cuda", "--preset=full"]),
    ],
)
def test_every_released_name_is_still_selected(layoutbench, release, names, flags):
    if names != "host":
        require_cuda_build()
    assert lost_names(layoutbench, FROZEN[release] / f"names-{names}.txt.xz", flags) == set()


def test_every_released_name_of_a_program_is_still_selected(tmp_path):
    require_cuda_build()
    programs = Program("examples/programs/real_codes", tmp_path)
    assert (
        lost_names(programs, FROZEN["0.3"] / "names-programs.txt.xz", ["--backend=cuda", *ALL])
        == set()
    )


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_a_released_example_passes_nvccs_front_end(example, tmp_path):
    require_front_end(example, tmp_path)


def test_every_released_flag_is_in_the_help(layoutbench):
    known = set(re.findall(r"--\w+", run(layoutbench.path, "--help").stdout))
    assert set((FROZEN["0.3"] / "flags.txt").read_text().split()) <= known


def test_the_released_examples_and_documented_calls_work(tmp_path):
    outcome = Program("tests/released", tmp_path).check("host", "^(kernel|program)/.*cold", 64)
    assert outcome.status == 0, outcome.stderr
    assert "the documented calls work" in outcome.stdout
    assert "the calls of 0.3 work" in outcome.stdout
    measured = {row["name"].split("/")[1] for row in outcome.having("verified")}
    splats = {"splat", "splat_all", "splat_band"}
    assert measured == {"cross_section", "particles", "survey", "crowd", "dust", *splats}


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

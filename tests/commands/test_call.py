"""How a command's words are read, with no build."""

from pathlib import Path

import pytest

from layoutbench.commands.call import read_call
from layoutbench.entry import InputError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inc").mkdir()
    for name in ("my.cu", "more.cpp", "old.txt", "libx.so.1"):
        Path(name).touch()


@pytest.mark.parametrize(
    ("words", "file", "flags"),
    [
        ("--N 5 my.cu --n=7", "my.cu", ["--n=7"]),
        ("--resume my.cu", "my.cu", ["--resume"]),
        ("--search my.cu", "my.cu", ["--search"]),
        ("--benchmark_out old.txt", None, ["--benchmark_out=old.txt"]),
        ("--benchmark_filter -SoA", None, ["--benchmark_filter=-SoA"]),
        (f"--benchmark_filter {'a' * 300}", None, [f"--benchmark_filter={'a' * 300}"]),
        ("--benchmark_context=A=b --seed=", None, ["--benchmark_context=A=b", "--seed="]),
    ],
)
def test_the_file_is_told_from_the_values_of_flags(words, file, flags):
    called = read_call(words.split())
    assert (called.file, called.flags.words()) == (file and Path(file).resolve(), flags)


def test_each_word_after_the_dashes_goes_to_the_tool_that_takes_it():
    words = "-I inc -DA=1 -lineinfo -Xcompiler -fopenmp,-g -Linc -l m libx.so.1 more.cpp my.cu"
    flags, here = read_call(["my.cu", "--", *words.split()]).compiler_flags, Path.cwd()
    assert flags.cuda == [f"-I{here}/inc", "-DA=1", "-lineinfo", "-Xcompiler", "-fopenmp,-g"]
    assert flags.host == [f"-I{here}/inc", "-DA=1", "-fopenmp", "-g"]
    folder = [f"-L{here}/inc", f"-Wl,-rpath,{here}/inc"]
    assert flags.link == ["-fopenmp", *folder, "-lm", f"{here}/libx.so.1"]
    assert flags.sources == [f"{here}/more.cpp"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("my.cu more.cpp", "name the other sources after --"),
        ("--resume yours.cu", "there is no file 'yours.cu'"),
        ("my.cu -- -I", "'-I' needs a value"),
        ("my.cu -- -DA=1;", "cannot pass on a flag with"),
    ],
)
def test_a_wrong_call_names_its_cause(words, message):
    with pytest.raises(InputError, match=message):
        read_call(words.split())

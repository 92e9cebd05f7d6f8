"""What scripts/run.sh makes of a user's files: several of them, replaced ones, and wrong ones."""

import os
import sys

import pytest

from programs import BUILD, ROOT, cache_entry, require_cuda_build, run, strict_json

PROGRAM = """\
#include <layoutbench/benchmark.hpp>
{record}
LAYOUTBENCH_RECORD(Drop, x, v);
struct Fall {{
  LAYOUTBENCH_HD void operator()(layoutbench::Index i, auto drops) const {{
    {line}
  }}
}};
{more}
struct Rain {{
  using Collections = layoutbench::Collections<Drop>;
  void fill(layoutbench::Setup& setup, std::vector<Drop>& drops) {{
    drops.assign(setup.count(), {{0, {speed}}});
  }}
  void step(auto drops, const auto& on) const {{ on.for_each(drops.size(), Fall{{}}, drops); }}
}};
LAYOUTBENCH_PROGRAM(Rain, "rain");
"""
DEFAULTS = {
    "record": "struct Drop { float x, v; };",
    "line": "drops[i].x += drops[i].v;",
    "more": "",
    "speed": "1",
}
SMALL = ["--n=50", "--benchmark_filter=^program/.*aos/route:argument/cache:cold"]


def measure(folder, *flags):
    cache_entry("LAYOUTBENCH_CUDA")
    env = {"LAYOUTBENCH_BUILD": str(BUILD), "LAYOUTBENCH_RESULTS": str(folder)}
    return run(ROOT / "scripts/run.sh", "rain.cu", *SMALL, *flags, cwd=folder, env=env)


def write_program(folder, **parts):
    (folder / "rain.cu").write_text(PROGRAM.format(**DEFAULTS | parts))


def test_other_sources_are_built_and_content_decides_when(tmp_path):
    more = 'float wind(), drag(); extern "C" float gravity(void);'
    write_program(tmp_path, more=more, speed="wind() + drag() + gravity()")
    (tmp_path / "wind.cu").write_text("float wind() { return 0; } int main() { return 7; }")
    (tmp_path / "my drag.cpp").write_text('#include "air.hpp"\nfloat drag() { return air - AIR; }')
    (tmp_path / "gravity.c").write_text("float gravity(void) { int class = 0; return class; }")
    header = tmp_path / "air.hpp"
    header.write_text("constexpr float air = 2;")
    flags = ["--", "wind.cu", "my drag.cpp", "gravity.c", "-DAIR=1"]
    done = measure(tmp_path, *flags)
    assert done.returncode == 0, done.stderr
    result = strict_json((tmp_path / "latest/result.json").read_text())
    assert result["programs"][0]["collections"][0]["name"] == "drops"

    (tmp_path / "rain.cu").touch()
    header.touch()
    done = measure(tmp_path, "--resume", *flags)
    assert done.returncode == 0, done.stderr

    # With this value nothing moves, which only a program that is built again can notice.
    header.write_text("constexpr float air = 1;")
    os.utime(header, (0, 0))
    assert "the step changes no collection" in measure(tmp_path, *flags).stderr


def test_a_source_that_is_missing_is_named(tmp_path):
    write_program(tmp_path)
    assert measure(tmp_path, "--", "other.cu").stderr == "run.sh: there is no file 'other.cu'\n"


def test_a_copy_by_auto_is_refused_with_its_line(tmp_path):
    line = "auto old = drops[i]; drops[i].x += drops[i].v; drops[i].v = drops[i].x - old.x;"
    write_program(tmp_path, line=line)
    done = measure(tmp_path)
    assert done.returncode == 2
    assert "rain.cu:6: error: outside Aos, 'auto'" in done.stderr
    assert line in done.stderr
    assert len(done.stderr) < 1200


def test_a_struct_with_no_name_works_or_is_told_to_get_one(tmp_path):
    require_cuda_build()
    write_program(tmp_path, record="typedef struct { float x, v; } Drop;")
    done = measure(tmp_path)
    assert done.returncode == 0 or "Name each such struct" in done.stderr


@pytest.mark.parametrize("name", ["plain.h", "with space#and$.h"])
def test_a_compile_is_repeated_only_for_other_content(tmp_path, name):
    header, source = tmp_path / name, tmp_path / "a.cpp"
    source.write_text(f'#warning compiling\n#include "{name}"\n')
    launcher = [sys.executable, ROOT / "python/layoutbench/build/compile_if_changed.py"]
    command = [cache_entry("CMAKE_CXX_COMPILER"), "-MD", "-MF", "a.d", "-o", "a.o", "-c", source]

    def compiles(text):
        header.write_text(text)
        os.utime(header, (0, 0))
        return "compiling" in run(*launcher, *command, cwd=tmp_path).stderr

    texts = ["int a;", "int a;", "int b;", "wrong", "wrong", "int b;"]
    assert list(map(compiles, texts)) == [True, False, True, True, True, True]

"""The types that a real run writes give C++ that compiles, in each of its layouts."""

import re
from dataclasses import replace

from layoutbench.report.cpp import adopting_lines
from layoutbench.results.reading import read_result
from layoutbench.results.selecting import grouped
from layoutbench.verdicts.break_even import advised_payback
from layoutbench.verdicts.judging import judge
from programs import BUILD, LAYOUTS, ROOT, Program, cache_entry, run

START = f"""\
#include <cstdio>
#include <layoutbench/benchmark.hpp>
#include <layoutbench/for_each.hpp>
#undef LAYOUTBENCH_WORKLOAD
#define LAYOUTBENCH_WORKLOAD(...)
#include "{ROOT}/examples/particles.cu"

int main() {{
  const std::size_t n = 1000;
  const layoutbench::Stream stream = nullptr;
  const Push::Params push_params{{.dt = 2}};
"""
BLOCK = """{{
std::vector<Particle> host_records(n, {{.position = {{1, 0, 0}}, .velocity = {{3, 4, 5}}}});
{lines}
layoutbench::copy(data, host_records, stream);
std::printf("%g %d\\n", host_records.back().position.x, host_records.back().seed != 0);
}}
"""
STEPS_START = f"""\
#include <cstdio>
#include <layoutbench/benchmark.hpp>
#include <layoutbench/for_each.hpp>
#undef LAYOUTBENCH_PROGRAM
#define LAYOUTBENCH_PROGRAM(...)
#include "{ROOT}/tests/programs/steps.cu"

int main() {{
  const layoutbench::Stream stream = nullptr;
"""
# What the user has, their launches, and what only a whole step on the right collections gives.
STEP_BLOCKS = {
    "sand": (
        """std::vector<steps::Grain> host_grains(100, {.x = 1, .v = 3, .cell = 2});
        std::vector<steps::Bin> host_bins(3);
        double total = 0;""",
        "steps::Sand{.dt = 2}.step(grains.view(), bins.view(), &total, on);",
        r'std::printf("%g %d %g\n", host_grains[99].x, host_bins[2].grains, total);',
    ),
    "sieve": (
        """float limit = 0.5F;
        std::vector<steps::Grain> host_from{{0, 1, 1}, {1, 2, 7}}, host_to(2), host_grain_data;
        std::uint64_t length = 0;""",
        "steps::Sieve{{{&limit, 1}}}.step(from.view(), to.view(), &length, grain_data.view(), on);",
        r'std::printf("%d %d\n", host_to[0].cell, static_cast<int>(length));',
    ),
}


def output_of(source, folder):
    (folder / "pasted.cpp").write_text(source)
    compiler = [cache_entry("CMAKE_CXX_COMPILER"), "-std=c++20", "-pthread"]
    done = run(*compiler, f"-I{BUILD / 'include'}", folder / "pasted.cpp", "-o", folder / "pasted")
    assert done.returncode == 0, done.stderr
    return run(folder / "pasted").stdout.splitlines()


def test_the_lines_for_a_mix_run_whichever_layout_wins(tmp_path):
    program = Program("examples/particles", tmp_path)
    flags = ["--benchmark_filter=^kernel/.*cold", "--n=500", "--benchmark_repetitions=2"]
    assert program("--backend=host", *flags).status == 0
    result = read_result(program.out)
    by_layout = grouped((c for c in result.cells if c.family == "kernel"), lambda c: c.layout)
    assert set(by_layout) >= LAYOUTS
    blocks = []
    for cells in by_layout.values():
        (workload,) = judge(replace(result, cells=tuple(cells))).workloads
        blocks.append(BLOCK.format(lines=adopting_lines(workload.advice[0])))
    assert output_of(START + "".join(blocks) + "}\n", tmp_path) == ["7 1"] * len(by_layout)


def test_the_lines_for_a_program_run_and_its_conversions_give_a_break_even(tmp_path):
    program = Program("tests/steps", tmp_path)
    flags = ["--n=500", "--benchmark_repetitions=2", "--benchmark_min_time=1x"]
    assert program("--backend=host", "--benchmark_filter=/(sand/.*:few|sieve)/", *flags).status == 0
    result = read_result(program.out)
    blocks = []
    for name, layout, route in [
        ("sand", "aos,aosoa32", "argument"),
        ("sand", "blocks,soa", "device_struct"),
        ("sieve", "groups-x.v", "argument"),
    ]:
        own = [cell for cell in result.cells if cell.workload == name and cell.cache != "warm"]
        steps = {cell.layout: cell for cell in own if cell.is_choice}
        # The host backend has one route, and its times decide nothing here.
        winner = replace(steps[layout], keys={**steps[layout].keys, "route": route})
        winner = replace(winner, time_ns=100, rounds_ns=(100, 100), resolution_ns=0)
        today = replace(steps["aos"], time_ns=200, rounds_ns=(200, 200), resolution_ns=0)
        cells = (today, winner, *(cell for cell in own if cell.family == "convert"))
        (workload,) = judge(replace(result, cells=cells)).workloads
        (advice,) = workload.advice
        assert advised_payback(advice, advice.baseline).launches > 0
        before, launches, after = STEP_BLOCKS[name]
        lines = re.sub("// Launch your kernels.*", launches, adopting_lines(advice))
        blocks.append(f"{{\n{before}\n{lines}\n{after}\n}}\n")
    printed = output_of(STEPS_START + "".join(blocks) + "}\n", tmp_path)
    assert printed == ["13 100 700", "13 100 700", "7 1"]

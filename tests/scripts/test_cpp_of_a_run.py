"""The types that a real run writes give C++ that compiles, in each of its layouts."""

from dataclasses import replace

from layoutbench_report.report.cpp import adopting_lines
from layoutbench_report.results.reading import read_result
from layoutbench_report.results.selecting import grouped
from layoutbench_report.verdicts.judging import judge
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


def test_the_lines_for_a_mix_run_whichever_layout_wins(tmp_path):
    program = Program("examples/particles", tmp_path)
    flags = ["--benchmark_filter=^kernel/.*cold", "--n=500", "--benchmark_repetitions=2"]
    assert program("--backend=host", *flags).status == 0
    result = read_result(program.out)
    by_layout = grouped(
        (c for c in result.cells if c.family == "kernel"), lambda c: c.key("layout")
    )
    assert set(by_layout) >= LAYOUTS
    blocks = []
    for cells in by_layout.values():
        (workload,) = judge(replace(result, cells=tuple(cells))).workloads
        blocks.append(BLOCK.format(lines=adopting_lines(workload.advice[0], workload.variants)))
    source = tmp_path / "pasted.cpp"
    source.write_text(START + "".join(blocks) + "}\n")
    compiler = [cache_entry("CMAKE_CXX_COMPILER"), "-std=c++20", "-pthread"]
    done = run(*compiler, f"-I{BUILD / 'include'}", source, "-o", tmp_path / "pasted")
    assert done.returncode == 0, done.stderr
    assert run(tmp_path / "pasted").stdout.splitlines() == ["7 1"] * len(by_layout)

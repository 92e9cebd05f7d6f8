"""Members that are read one by one through a view are loaded together, as through a pointer."""

import re

from programs import BUILD, cache_entry, require_cuda_build, run

SOURCE = """
#include <layoutbench/layouts.hpp>
using namespace layoutbench;
struct alignas(16) Quad { float a, b, c, d; };
LAYOUTBENCH_RECORD(Quad, a, b, c, d);
struct Mixed { double w; float a, b; };
LAYOUTBENCH_RECORD(Mixed, w, a, b);
struct Loose { float a, b, row[4], c; };
LAYOUTBENCH_RECORD(Loose, a, b, row, c);
#define SUM(name, Type, sum) extern "C" __global__ void name(Type p, float* out) { \\
  const auto& r = p[threadIdx.x]; out[threadIdx.x] = sum; }
template <class R> using Plain = View<R, Aos>;
using Aligned = View<Loose, AosAligned>;
using Members = View<Loose, PerMember>;
SUM(quad_pointer, Quad*, r.a + r.b + r.c + r.d)
SUM(quad_view, Plain<Quad>, r.a + r.b + r.c + r.d)
SUM(mixed_pointer, Mixed*, r.a + r.b)
SUM(mixed_view, Plain<Mixed>, r.a + r.b)
SUM(loose_pointer, Loose*, r.a + r.b)
SUM(loose_view, Plain<Loose>, r.a + r.b)
SUM(aligned, Aligned, r.a + r.b)
SUM(members, Members, r.row[0] + r.row[1] + r.row[2] + r.row[3])
"""


def test_a_view_joins_the_loads_that_its_alignment_allows(tmp_path):
    require_cuda_build()
    (tmp_path / "sums.cu").write_text(SOURCE)
    flags = ["-std=c++20", "-DNDEBUG", "-arch=sm_90", "-ptx", f"-I{BUILD / 'include'}", "-o", "-"]
    done = run(cache_entry("CMAKE_CUDA_COMPILER"), *flags, tmp_path / "sums.cu")
    entries = re.findall(r"\.entry (\w+)\((.*?)^}", done.stdout, re.S | re.M)
    loads = {name: body.count("ld.global") for name, body in entries}
    assert loads == {
        **dict.fromkeys(["quad_pointer", "quad_view", "mixed_pointer", "mixed_view"], 1),
        **dict.fromkeys(["loose_pointer", "loose_view"], 2),
        **dict.fromkeys(["aligned", "members"], 1),
    }, done.stderr

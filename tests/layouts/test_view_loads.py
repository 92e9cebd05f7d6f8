"""A kernel makes the accesses through a view that it makes through pointers."""

import re

from programs import BUILD, ROOT, cache_entry, require_cuda_build, run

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
SUMS = """
#include <layoutbench/layouts.hpp>
using namespace layoutbench;
struct Even { float x, y[2]; };
LAYOUTBENCH_RECORD(Even, x, y);
struct Mixed { float x; double y[2]; };
LAYOUTBENCH_RECORD(Mixed, x, y);
struct Table { float sigma[64], density; };
LAYOUTBENCH_RECORD(Table, sigma, density);
#define SUM(name, Record, Layout, first) \\
  extern "C" __global__ void name(View<Record, Layout> f, int n) { \\
    const int i = threadIdx.x; first; \\
    _Pragma("unroll 1") for (int j = 0; j < n; ++j) { r.x += j; r.y[0] += j; r.y[1] += 2 * j; } }
SUM(soa, Even, Soa, auto& r = f[i])
SUM(tiles, Even, Aosoa32, auto& r = f[i])
SUM(pointer, Even, Soa, auto& r = (f + n)[i])
SUM(mixed, Mixed, Soa, auto& r = f[i])
SUM(held, Mixed, Soa, auto [r] = hold(f[i]))
__device__ float look_up(const Table& table, int k) { return table.sigma[k] * table.density; }
extern "C" __global__ void helper(View<Table, Aos> t, float* out, int k) {
  *out = look_up(t[threadIdx.x], k);
}
"""
# The macro keeps the example from compiling its own kernels.
FORCES = """
#define LAYOUTBENCH_DETAIL_SEARCH
#include "examples/search/forces.cu"
using namespace layoutbench;
using forces::Atom;
using Atoms = View<Atom, Groups<Fields<&Atom::x, &Atom::y, &Atom::z, &Atom::type>>>;
extern "C" __global__ void sum_forces(Atoms atoms, const unsigned* lists) {
  const Index i = blockIdx.x * 256 + threadIdx.x;
  if (i < atoms.size()) forces::SumForces{}(i, atoms, lists);
}
"""


def kernels(source, folder):
    """The PTX of each, by name."""
    require_cuda_build()
    (folder / "sums.cu").write_text(source)
    flags = ["-std=c++20", "-DNDEBUG", "-arch=sm_90", "--expt-relaxed-constexpr", "-ptx", "-o", "-"]
    includes = [f"-I{BUILD / 'include'}", f"-I{ROOT}"]
    done = run(cache_entry("CMAKE_CUDA_COMPILER"), *flags, *includes, folder / "sums.cu")
    assert done.returncode == 0, done.stderr
    return dict(re.findall(r"\.entry (\w+)\((.*?)^}", done.stdout, re.S | re.M))


def test_a_view_joins_the_loads_that_its_alignment_allows(tmp_path):
    loads = {name: body.count("ld.global") for name, body in kernels(SOURCE, tmp_path).items()}
    assert loads == {
        **dict.fromkeys(["quad_pointer", "quad_view", "mixed_pointer", "mixed_view"], 1),
        **dict.fromkeys(["loose_pointer", "loose_view"], 2),
        **dict.fromkeys(["aligned", "members"], 1),
    }


def test_sums_stay_in_registers_and_a_helper_gets_the_struct_itself(tmp_path):
    code = kernels(SUMS, tmp_path)
    helper = code.pop("helper")
    assert (helper.count("ld.global"), ".local" in helper) == (2, False)
    loops = {name: re.search(r"(?s)(\$L\w+):.*bra\s+\1;", body)[0] for name, body in code.items()}
    # With columns of two widths the compiler cannot tell them apart, and `hold` mends that.
    assert [name for name, loop in loops.items() if ".global" in loop] == ["mixed"]


def test_a_group_is_one_load_where_a_lambda_reads_it_in_a_loop(tmp_path):
    code = kernels(FORCES, tmp_path)["sum_forces"]
    assert "ld.global.v4" in code
    assert "ld.global.f32" not in code

"""Lines that would mean something else on a view than on a pointer. Each compiles in Aos, and
elsewhere gets one error that names the line and the fix. habits_test.cu has those that work."""

import re

import pytest

from layoutbench.build.explain_errors import explained, refusals
from programs import BUILD, cache_entry, require_cuda_build, run

COPY, REFERENCE, POINTER = "cannot copy a record", "for a 'T&' to refer to", "for a 'T*' to point"
# These are refused in any build.
LINES = {
    "auto t = p[1]; p[1] = p[2]; p[2] = t;": COPY,
    "auto best = p[0]; best = p[1];": COPY,
    "auto pair = p[1].pair; pair.a += 1;": COPY,
    "auto [x, id, f, pair] = p[1]; x += 1;": COPY,
    "[]<class T>(T& a, T& b) { T t = a; a = b; b = t; }(p[1], p[2]);": COPY,
    "R old = std::exchange(p[1], p[2]);": COPY,
    "auto both = std::make_pair(p[1], p[2]);": COPY,
    "std::optional kept = p[1];": COPY,
    "R most = std::ranges::max(p, {}, [](const R& r) { return r.x; });": COPY,
    "std::ranges::rotate(p, p + 1);": COPY,
    "R sums[2]; std::inclusive_scan(p + 0, p + 2, sums, [](R a, const R&) { return a; });": COPY,
    "R& r = p[1];": REFERENCE,
    "[](R& r) { r.x = 1; }(p[1]);": REFERENCE,
    "R other; (p[0].id ? other : p[1]).x = 1;": REFERENCE,
    "[](float (&f)[3]) { f[1] = 0; }(p[1].f);": REFERENCE,
    "R* r = &p[1];": POINTER,
    "R* r = p;": POINTER,
    "*(R*)&p[1] = {};": POINTER,
    "memset(&p[1], 0, sizeof(R));": POINTER,
    "R copy; memcpy(&copy, &p[1], sizeof copy);": POINTER,
    "float* f = p[1].f;": POINTER,
    "V* pair = &p[1].pair;": POINTER,
    "auto pair = &p[1].pair; pair->a = 1;": POINTER,
    "std::ranges::find(p, 3, &R::id);": "Write a lambda",
}
# C++ calls no constructor for these, so only the check of copies sees them.
COPIES = [
    "auto b = p[1]; b.x += 1;",
    "const auto old = p[1]; p[1].x += old.x;",
    "[](auto b) { b.x += 1; }(p[1]);",
    "for (auto b : p) b.x += 1;",
    "std::for_each(p.begin(), p.end(), [](auto b) { b.x += 1; });",
    "auto q = &p[1]; auto b = *q; b.x += 1;",
    "auto get = [&](int i) { return p[i]; }; auto&& b = get(1); b.x += 1;",
]
START = """\
#include <algorithm>
#include <cstring>
#include <layoutbench/layouts.hpp>
#include <numeric>
#include <optional>
"""
FIRST_LINE = START.count("\n") + 1


def source(lines, layout):
    """Each line has a record of its own, since a compiler reports an assertion once for a type."""
    case = (
        "namespace n{k} {{ struct V {{ float a, b; }}; LAYOUTBENCH_RECORD(V, a, b); "
        "struct R {{ float x; int id; float f[3]; V pair; float e() const; }}; "
        "LAYOUTBENCH_RECORD(R, x, id, f, pair); "
        "void f(layoutbench::View<R, layoutbench::{layout}> p) {{ {line} }} }}\n"
    )
    return START + "".join(case.format(k=k, layout=layout, line=x) for k, x in enumerate(lines))


@pytest.fixture(params=["c++", "nvcc"])
def log_of(request, tmp_path):
    if request.param == "nvcc":
        require_cuda_build()
        command = [cache_entry("CMAKE_CUDA_COMPILER"), "-cuda", "-o", tmp_path / "out"]
        command += ["--expt-relaxed-constexpr", "--extended-lambda"]
    else:
        command = [cache_entry("CMAKE_CXX_COMPILER"), "-fsyntax-only", "-x", "c++"]

    def compile_text(text, *flags):
        (tmp_path / "port.cu").write_text(text)
        words = ["-std=c++20", "-w", f"-I{BUILD / 'include'}", *flags, tmp_path / "port.cu"]
        return run(*command, *words).stderr

    return compile_text


def errors(log):
    return re.findall(r"\berror(?: #\S+)?: (.*)", log)


def test_in_aos_every_line_compiles(log_of):
    lines = [*LINES, *COPIES, "p[1].e();", "p += 2;"]
    assert errors(log_of(source(lines, "Aos"), "-DLAYOUTBENCH_CHECK_VIEWS")) == []


def test_elsewhere_each_gets_one_error_that_names_its_line_and_fix(log_of, request):
    log = log_of(source([*LINES, "p += 2;"], "Soa"))
    fixes = [*LINES.values(), "pass 'v.begin()'"]
    found = refusals(log)
    assert len(errors(log)) == len(found) == len(fixes)
    named = {each.line - FIRST_LINE: each for each in found if each.file.endswith("port.cu")}
    assert all(fixes[k] in refusal.message for k, refusal in named.items())
    # nvcc does not trace a standard function back to its caller.
    untraced = [each for each in found if each not in named.values()]
    assert all("nvcc does not say where" in str(each) for each in untraced)
    assert all(k in named for k, line in enumerate(LINES) if "std::" not in line)
    assert "nvcc" in request.node.name or not untraced


def test_the_check_of_copies_names_each_line(log_of):
    log = log_of(source(COPIES, "Aosoa32"), "-DLAYOUTBENCH_CHECK_VIEWS")
    named = {each.line - FIRST_LINE for each in refusals(log) if each.file.endswith("port.cu")}
    # nvcc does not trace std::for_each back to its caller.
    assert named >= {k for k, line in enumerate(COPIES) if "for_each" not in line}
    assert [COPY in error for error in errors(log)] == [True] * len(COPIES)


def test_a_member_function_is_told_of_hold(log_of):
    (error,) = errors(log_of(source(["p[1].e();"], "Soa")))
    assert "for_a_real_struct_call_layoutbench_hold" in error
    assert len(error) < 400


def test_a_star_after_auto_is_told_to_go(log_of):
    said = explained(log_of(source(["const auto* q = &p[1];"], "Soa")), "log")
    assert said.endswith("write 'auto' in place of 'auto*'.")


THRUST = """
#include <cub/device/device_reduce.cuh>
#include <layoutbench/layouts.hpp>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
struct R { float x; int id; };
LAYOUTBENCH_RECORD(R, x, id);
struct Odd { __device__ bool operator()(const R& r) const { return r.id % 2; } };
struct Less { __device__ bool operator()(const R& a, const R& b) const { return a.x < b.x; } };
struct Add { __device__ R operator()(const R& a, const R& b) const { return {a.x + b.x, 0}; } };
struct Weigh { __device__ float operator()(const R& r) const { return r.x; } };
struct Move { __device__ void operator()(auto&& r) const { r.x += 1; } };
void all(layoutbench::View<R, layoutbench::Soa> p, decltype(p) q, int* keys, R* sum) {
  const auto on = thrust::device;
  thrust::for_each(on, p.begin(), p.end(), Move{});
  thrust::copy(on, p.begin(), p.end(), q.begin());
  thrust::copy_if(on, p.begin(), p.end(), q.begin(), Odd{});
  thrust::remove_if(on, p.begin(), p.end(), Odd{});
  thrust::partition(on, p.begin(), p.end(), Odd{});
  thrust::gather(on, keys, keys + 9, p.begin(), q.begin());
  thrust::sort(on, p.begin(), p.end(), Less{});
  thrust::sort_by_key(on, keys, keys + 9, p.begin());
  thrust::inclusive_scan(on, p.begin(), p.end(), q.begin(), Add{});
  thrust::transform(on, p.begin(), p.end(), q.begin(), q.begin(), Add{});
  thrust::transform_reduce(on, p.begin(), p.end(), Weigh{}, 0.0F, thrust::plus<float>{});
  thrust::max_element(on, p.begin(), p.end(), Less{});
  thrust::scatter(on, p.begin(), p.end(), keys, q.begin());
  const auto zip = thrust::make_zip_iterator(p.begin(), keys);
  thrust::for_each(on, zip, zip + 9, [] __device__(auto pair) { thrust::get<0>(pair).x += 1; });
  std::size_t bytes = 0;
  cub::DeviceReduce::Reduce(nullptr, bytes, p.begin(), sum, 9, Add{}, R{});
}
"""


@pytest.mark.parametrize("log_of", ["nvcc"], indirect=True)
@pytest.mark.parametrize("flags", [[], ["-DLAYOUTBENCH_CHECK_VIEWS"]])
def test_thrust_and_cub_are_not_refused(log_of, flags):
    assert errors(log_of(THRUST, *flags)) == []

"""Builds that must fail, each with one message that names the mistake."""

import re

import pytest

from programs import BUILD, cache_entry, require_cuda_build, run

BODY = """
struct Body { float x, y, m; };
LAYOUTBENCH_RECORD(Body, x, y, m);
struct Other { float z; };
using layoutbench::Fields;
"""


def record_of(count):
    members = ", ".join(f"m{k}" for k in range(count))
    return f"struct Body {{ float {members}; }}; LAYOUTBENCH_RECORD(Body, {members});"


RECORD_MISTAKES = {
    "struct Body { float x, y[2], m; }; LAYOUTBENCH_RECORD(Body, x, m);": (
        "record Body: the member after 'x' is missing"
    ),
    "struct Body { float w, x, y; }; LAYOUTBENCH_RECORD(Body, y);": (
        "record Body: its first member is missing"
    ),
    "struct Body { double x; char a, b : 2; }; LAYOUTBENCH_RECORD(Body, x, a);": (
        "record Body: a small member between or after (x, a) is missing"
    ),
    "struct Body { float x; unsigned kind : 3; }; LAYOUTBENCH_RECORD(Body, x, kind);": (
        "record Body: 'kind' is a bit-field"
    ),
    "struct Body { float x; }; LAYOUTBENCH_RECORD(Body, x, z);": "record Body: 'z' is",
    "struct Body { float x; virtual void f(); }; LAYOUTBENCH_RECORD(Body, x);": (
        "record Body has virtual members"
    ),
    "struct S { ~S(); }; struct Body { S name; }; LAYOUTBENCH_RECORD(Body, name);": (
        "record Body: 'name' has a destructor"
    ),
    "class Body { float x_, v_; }; LAYOUTBENCH_RECORD(Body, x_, v_);": "LAYOUTBENCH_FRIEND(Body)",
    "struct Body { union { float f; double d; }; }; LAYOUTBENCH_RECORD(Body, f);": (
        "record Body: 'f' is not the largest member of its union"
    ),
    "struct Body { int n[2]; union { char c; int i; }; }; LAYOUTBENCH_RECORD(Body, c, n);": (
        "record Body: 'c' is not the largest member of its union"
    ),
    "struct Body { Body() {} float x; bool a, b; }; LAYOUTBENCH_RECORD(Body, x, a);": (
        "record Body: a small member between or after (x, a) is missing"
    ),
    record_of(400): "record Body has more than the limit of 256 members",
}

WORKLOAD_MISTAKES = {
    "using Reads = Fields<&Other::z>; void operator()(Body&) const {}": "Other::z",
    "using Reads = Fields<&Body::x>; using Writes = Reads; void operator()(Body&) const {}": (
        "two of Reads, Updates and Writes"
    ),
    "void operator()(int) const {}": "a workload needs LAYOUTBENCH_HD operator()",
    "using Updates = Fields<&Body::x>; void operator()(Body& b, const auto& at) const"
    " { b.x = layoutbench::get<&Body::m>(at, 0); }": "not in the workload's Reads",
}


def errors(tmp_path, compiler, header, text):
    source = tmp_path / "mistake.cu"
    source.write_text(f"#include <layoutbench/{header}>\n{text}\n")
    if compiler == "nvcc":
        require_cuda_build()
        command = [cache_entry("CMAKE_CUDA_COMPILER"), "-cuda", "-o", tmp_path / "out"]
    else:
        command = [cache_entry("CMAKE_CXX_COMPILER"), "-fsyntax-only", "-x", "c++"]
    done = run(*command, "-std=c++20", f"-I{BUILD / 'include'}", source)
    assert done.returncode != 0
    return re.findall(r"\berror(?: #\S+)?: (.*)", done.stderr), done.stderr


@pytest.mark.parametrize("compiler", ["c++", "nvcc"])
@pytest.mark.parametrize(("text", "message"), RECORD_MISTAKES.items(), ids=RECORD_MISTAKES.values())
def test_a_wrong_record_gets_one_message(tmp_path, compiler, text, message):
    found, output = errors(tmp_path, compiler, "layouts/record.hpp", text)
    assert len(found) == 1, found
    assert output.count("\n") < 250
    assert message in found[0].replace("\\'", "'")


@pytest.mark.parametrize("compiler", ["c++", "nvcc"])
def test_a_member_left_off_the_list_is_named(tmp_path, compiler):
    text = "struct Body { double x[2]; char charge, a; }; LAYOUTBENCH_RECORD(Body, a, x);"
    found, output = errors(tmp_path, compiler, "layouts/record.hpp", text)
    assert len(found) == 1, found
    assert "record Body: a member is missing" in found[0]
    assert re.search(r"missing ?=.*member.(Body::)?charge\)", output)


@pytest.mark.parametrize(
    ("members", "message"), WORKLOAD_MISTAKES.items(), ids=WORKLOAD_MISTAKES.values()
)
def test_a_wrong_workload_gets_one_message(tmp_path, members, message):
    text = f'{BODY} struct W {{ using Record = Body; {members} }}; LAYOUTBENCH_WORKLOAD(W, "w");'
    found, output = errors(tmp_path, "c++", "benchmark.hpp", text)
    assert len(found) == 1, found
    assert message in output


COLLECTIONS = "using Collections = layoutbench::Collections<Body>;"
FILL = "void fill(layoutbench::Setup&, std::vector<Body>&) {}"
PROGRAM_MISTAKES = {
    FILL: "a program needs 'using Collections",
    COLLECTIONS + "void step(auto, layoutbench::Stream) const {}": "a program needs 'void fill(",
    COLLECTIONS + FILL + "void step(auto, layoutbench::Stream) {}": "layoutbench::Stream) const",
    COLLECTIONS.replace("Body", "Other") + FILL.replace("Body", "Other"): "LAYOUTBENCH_RECORD(",
}


@pytest.mark.parametrize(
    ("members", "message"), PROGRAM_MISTAKES.items(), ids=PROGRAM_MISTAKES.values()
)
def test_a_wrong_program_gets_one_message(tmp_path, members, message):
    text = f'{BODY} struct P {{ {members} }}; LAYOUTBENCH_PROGRAM(P, "p");'
    (found,), _ = errors(tmp_path, "c++", "benchmark.hpp", text)
    assert message in found


def test_a_workload_adds_no_errors_to_that_of_its_record(tmp_path):
    text = """
    class Body { friend struct W; float x_; };
    LAYOUTBENCH_RECORD(Body, x_);
    struct W {
      using Record = Body;
      using Updates = layoutbench::Fields<&Body::x_>;
      void operator()(Body&) const {}
    };
    LAYOUTBENCH_WORKLOAD(W, "w");"""
    found, _ = errors(tmp_path, "c++", "benchmark.hpp", text)
    assert len(found) == 1, found


def test_a_type_that_the_macro_cannot_join_is_told_to_take_parentheses(tmp_path):
    text = """
    struct A {};
    template <class, class> struct Pair { int a; };
    LAYOUTBENCH_RECORD(Pair<A, A>, a);"""
    found, _ = errors(tmp_path, "c++", "layouts/record.hpp", text)
    assert "in parentheses" in found[0]


CALL_MISTAKES = {
    "Body b[2]; View<Body, Soa> v(b, 2);": "an array of the struct is in the layout Aos",
    "const Body b[2]{}; View<Body, Aos> v(b, 2);": "a pointer to const",
    "std::byte b[64]; View<Body, Pitched> v(b, 2);": "use a Buffer",
    "View<const Body, Soa> v; v[0] = Body{};": "which only reads",
    "View<const Body, Soa> v; v[0].x = 1;": "read-only",
    "View<const Body, Soa> v; copy(v, v);": "the destination of copy(from, to) is const",
    "View<Body, Soa> v; auto* c = column<&Body::x>(v, 1);": "is for an array member",
    "auto v = Buffer<Body, Soa>(1).view();": "deleted",
    "Buffer<Body, Aosoa<12>> b(1);": "power of two from 2 to 1024",
    "Buffer<Body, Groups<Fields<&Body::x, &Body::y>, Fields<&Body::x>>> b(1);": "two of its Groups",
    "Buffer<Paged, Soa> b(1);": "aligned to 128 bytes at most",
    "Buffer<Body, Groups<Body>> b(1);": "each argument of Groups",
    "Buffer<Body, Soa> b(1); for_each<W, Soa>(b);": "an option of for_each",
    "Buffer<Body, Soa> b(1); for_each<W, routes::Symbol, routes::Nested>(b);": "one route",
    "using A = Aosoa<2>::View<Body>; detail::Access<Body, A, Fields<&Body::x>, 4> access;": (
        "more neighbouring records at once than the layout puts together"
    ),
}


@pytest.mark.parametrize(("call", "message"), CALL_MISTAKES.items(), ids=CALL_MISTAKES.values())
def test_a_wrong_layout_or_option_gets_one_message(tmp_path, call, message):
    text = f"""{BODY}
    using namespace layoutbench;
    struct alignas(256) Page {{ char c; }};
    struct Paged {{ char c; Page page; }};
    LAYOUTBENCH_RECORD(Paged, c, page);
    struct W {{ using Record = Body; void operator()(Body&) const {{}} }};
    void f() {{ {call} }}"""
    found, _ = errors(tmp_path, "c++", "for_each.hpp", text)
    assert len(found) == 1, found
    assert message in found[0]


def test_a_constexpr_host_call_without_its_flag_is_an_error_that_names_the_flag(tmp_path):
    text = f"""{BODY}
    struct W {{
      using Record = Body;
      using Updates = Fields<&Body::x>;
      LAYOUTBENCH_HD void operator()(Body& b) const {{ b.x = std::min(b.x, 1.0F); }}
    }};
    void f(layoutbench::Buffer<Body, layoutbench::Soa>& b) {{ layoutbench::for_each<W>(b); }}"""
    found, _ = errors(tmp_path, "nvcc", "for_each.hpp", text)
    assert len(found) == 1, found
    assert "--expt-relaxed-constexpr" in found[0]


def test_parameters_too_large_for_for_each_name_the_limit(tmp_path):
    text = f"""{BODY}
    struct W {{
      using Record = Body;
      struct Params {{ float table[9000]; }};
      LAYOUTBENCH_HD void operator()(Body&, const Params&) const {{}}
    }};
    void f(layoutbench::Buffer<Body, layoutbench::Soa>& b) {{ layoutbench::for_each<W>(b); }}"""
    found, _ = errors(tmp_path, "nvcc", "for_each.hpp", text)
    assert "limited to 32,764" in found[0]


def test_a_pointer_cannot_be_sent_to_a_symbol_declared_as_a_struct(tmp_path):
    text = """
    struct Body { float x; };
    __device__ Body bodies;
    void f(Body* pointer) { layoutbench::detail::set_symbol(bodies, pointer, nullptr); }"""
    found, _ = errors(tmp_path, "nvcc", "kernels/routes/symbol.hpp", text)
    assert "Body *" in found[0] or "set_symbol" in found[0]

"""The library adds nothing to a body that would favour one layout or route."""

import re
from collections import Counter
from pathlib import Path

import pytest

from programs import BUILD, cache_entry, require_cuda_build, run

NAME = r"route_(\w+)<.*?bodies::(\w+), layoutbench::(\w+), .*?::(\w+), true, (true|false)>"


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    """PTX by route, body, layout, path, and whether it is the kernel that is measured."""
    require_cuda_build()
    ptx = tmp_path_factory.mktemp("ptx") / "bodies.ptx"
    flags = ["-std=c++20", "-arch=sm_90", "-ptx", f"-I{BUILD / 'include'}", "-o", ptx]
    done = run(cache_entry("CMAKE_CUDA_COMPILER"), *flags, Path(__file__).parent / "ptx_bodies.cu")
    assert (done.returncode, done.stderr) == (0, "")
    entries = re.findall(r"\.entry (\S+?)\((.*?)^}", ptx.read_text(), re.S | re.M)
    names = run("c++filt", input="\n".join(name for name, _ in entries)).stdout.splitlines()
    keys = (re.search(NAME, name) for name in names)
    found = {key.groups(): body for key, (_, body) in zip(keys, entries, strict=True) if key}
    assert len(found) == 54
    return found


def accesses(body):
    """Loads and stores of global memory, counted by their bits."""
    found = re.findall(r"\b(ld|st)\.global(?:\.v(\d))?\.[a-z](\d+)", body)
    return Counter((kind, int(lanes or 1) * int(bits)) for kind, lanes, bits in found)


@pytest.mark.parametrize("layout", ["Soa", "Aosoa32", "Pitched"])
def test_a_column_that_the_body_leaves_alone_is_not_moved(kernels, layout):
    tail = {("ld", 32): 3, ("st", 32): 2}
    assert accesses(kernels["argument", "Bend", layout, "Scalar", "true"]) == tail
    wide = {("ld", 128): 3, ("st", 128): 2}
    assert accesses(kernels["argument", "Bend", layout, "Tuned", "true"]) == tail | wide


def test_for_each_moves_the_same_bytes_as_the_kernel_that_was_measured(kernels):
    for (*cell, measured), body in kernels.items():
        if measured == "false":
            assert accesses(body) == accesses(kernels[(*cell, "true")]), cell


def test_no_route_gets_a_stack_frame_for_vector_members(kernels):
    assert [key for key, body in kernels.items() if ".local" in body] == []


def test_a_returned_struct_leaves_through_shared_memory(kernels):
    for key, body in kernels.items():
        if key[3] == "Scalar":
            assert ("st.shared" in body) == (key[1] == "Describe"), key


def test_no_arithmetic_comes_between_the_stores_of_written_fields_to_a_struct(kernels):
    for route in ("argument", "symbol"):
        body = kernels[route, "Throw", "Aos", "Scalar", "true"]
        arithmetic, stores = body.split("bar.warp.sync")
        assert "st.global" not in arithmetic
        assert (arithmetic.count("add.f32"), stores.count("add.f32")) == (3, 0)

"""Proves each route and path from the PTX of the program's own kernels."""

import functools
import re
from dataclasses import dataclass

import pytest

from programs import LAYOUTS, ROUTES, kept_ptx, require_cuda_build, run

WIDE = r"\.(v4\.[fub]32|v2\.[fub]64)"


@dataclass
class Kernel:
    route: str
    layout: str
    path: str
    parameters: str
    body: str

    def count(self, pattern):
        return len(re.findall(pattern, self.body))


@functools.cache
def read_kernels(workload):
    entries = re.findall(
        r"\.entry (\S+?)\((.*?)\)(.*?)^}", kept_ptx(workload).read_text(), re.S | re.M
    )
    names = run("c++filt", input="\n".join(entry[0] for entry in entries)).stdout.splitlines()
    kernels = []
    for name, (_, parameters, body) in zip(names, entries, strict=True):
        # The name shows route, workload, layout and path, as a profiler will.
        found = re.search(
            r"route_(\w+)<.*?workloads::\w+, layoutbench::(\w+).*?::(Scalar|Tuned)", name
        )
        if found:
            layout = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", found[2]).lower()
            kernels.append(Kernel(found[1], layout, found[3].lower(), parameters, body))
    return kernels


def select(workload, **wanted):
    require_cuda_build()
    kernels = [k for k in read_kernels(workload) if wanted.items() <= vars(k).items()]
    assert kernels
    return kernels


def test_the_whole_cross_is_compiled():
    cells = {(kernel.layout, kernel.route, kernel.path) for kernel in select("lookup")}
    assert cells == {(a, b, c) for a in LAYOUTS for b in ROUTES for c in ("scalar", "tuned")}


@pytest.mark.parametrize("route", ["argument", "grid_constant"])
def test_argument_routes_read_their_parameter(route):
    for kernel in select("drift", route=route):
        assert re.search(r"\.b8 \S+\[\d+\]", kernel.parameters)
        assert kernel.count(r"ld\.param")
        assert not kernel.count(r"ld\.const")


def test_constant_loads_from_the_constant_bank():
    for kernel in select("drift", route="constant"):
        assert not kernel.parameters.strip()
        assert kernel.count(r"ld\.const")


def test_symbol_has_no_parameters():
    for kernel in select("drift", route="symbol"):
        assert not kernel.parameters.strip()
        assert "frame_symbol" in kernel.body
        assert not kernel.count(r"ld\.(const|param)")


def test_nested_follows_one_more_pointer_than_device_struct():
    (direct,) = select("drift", route="device_struct", layout="aos", path="scalar")
    (nested,) = select("drift", route="nested", layout="aos", path="scalar")
    assert direct.parameters.count(".param") == nested.parameters.count(".param") == 1
    assert nested.count(r"ld\.global\.[ub]64") == direct.count(r"ld\.global\.[ub]64") + 1


def test_only_texture_reads_through_textures():
    for kernel in select("lookup"):
        assert bool(kernel.count(r"\btex\.")) == (kernel.route == "texture")


def test_tuned_has_sixteen_byte_accesses():
    for kernel in select("drift", path="tuned"):
        assert kernel.count(rf"ld\.global{WIDE}|cp\.async\S+ .*, 16"), kernel.layout
        # Where a record is padded or split, the two floats to store are all that lie together.
        if kernel.layout not in ("aos_aligned", "split"):
            assert kernel.count(rf"st\.global{WIDE}"), kernel.layout


def test_no_kernel_has_local_memory_or_generic_accesses():
    for kernel in select("drift") + select("lookup"):
        assert ".local" not in kernel.body
        assert not kernel.count(r"\b(ld|st)\.(v\d\.)?[fubs]\d")


def test_every_route_loads_everything_before_it_stores():
    for kernel in select("drift", path="scalar"):
        assert "ld.global" not in kernel.body[kernel.body.index("st.global") :]


@pytest.mark.parametrize("workload", ["drift", "population"])
def test_every_route_has_the_same_stores(workload):
    stores = {}
    for kernel in select(workload):
        shapes = re.findall(r"st\.global(?:\.v(\d))?\.[a-z](\d+)", kernel.body)
        bits = sorted(int(lanes or 1) * int(lane_bits) for lanes, lane_bits in shapes)
        assert bits == stores.setdefault((kernel.layout, kernel.path), bits), kernel.route
        assert bits

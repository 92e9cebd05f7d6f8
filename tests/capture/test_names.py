"""Arrays get their names and types from what nvcc really writes. The launches are made up."""

import random
import re
import struct
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from layoutbench.capture.files import Allocation, Capture, Kernel, Launch
from layoutbench.capture.naming import find_names
from layoutbench.capture.ptx import Image
from layoutbench.capture.signatures import pointed_at
from layoutbench.capture.sources import names_in
from programs import cache_entry, require_cuda_build, run

ARRAY_BYTES = 640


def at(array, offset_bytes=0):
    return struct.pack("<Q", (array + 1 << 20) + offset_bytes)


NULL, INT = bytes(8), bytes(4)


@dataclass(frozen=True)
class Library:
    path: Path
    ptx: str

    def symbol(self, text):
        return re.search(rf"\w*{text}\w*", self.ptx)[0]

    def names(self, kernel, *parameters, contents=None, variables=None, sizes=None, others=()):
        memory = []
        for array in range(6):
            chunk = self.path.with_name(f"chunk{array}")
            chunk.write_bytes((contents or {}).get(array, b"").ljust(ARRAY_BYTES, b"\0"))
            variable = self.symbol(variables[array]) if array in (variables or {}) else ""
            size = (sizes or {}).get(array, ARRAY_BYTES)
            memory.append(Allocation(array, array + 1 << 20, size, (chunk,), variable))
        kernels = tuple(
            Kernel(self.symbol(name), 1, self.path, "image", Launch(tuple(own), tuple(memory)), "")
            for name, *own in [(kernel, *parameters), *others]
        )
        images = {"image": Image(entries=tuple(re.findall(r"\.entry (\w+)", self.ptx)))}
        return find_names(Capture(self.path.parent, self.path, 90, 0, 0, (), kernels), images)

    def arrays(self, *arguments, **more):
        return self.names(*arguments, **more)["arrays"]

    def parts(self, *arguments, **more):
        return {
            key: [(p["offset"], p["name"], p.get("type")) for p in array["parts"]]
            for key, array in self.arrays(*arguments, **more).items()
            if "parts" in array
        }

    def labels(self, *arguments, **more):
        arrays = self.arrays(*arguments, **more)
        return {key: (a["name"], a.get("type"), a.get("record_bytes")) for key, a in arrays.items()}


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The host's code and the PTX. With -rdc, static symbols differ between the two."""
    require_cuda_build()
    folder = tmp_path_factory.mktemp("kernels")
    flags = ["-arch=sm_80", "--extended-lambda", "-rdc=true", "-cuda", "--keep", "-o", "host.ii"]
    source = Path(__file__).with_name("kernels.cu")
    done = run(cache_entry("CMAKE_CUDA_COMPILER"), *flags, source, cwd=folder)
    assert done.returncode == 0, done.stderr
    (folder / "first.cpp").write_text("struct Particle { char other; } first;")
    return folder


@pytest.fixture(scope="module", params=["-O2 -g", "-O0 -gdwarf-4 -gz"])
def library(kept, request):
    path = kept / f"{request.param}.so"
    flags = [*request.param.split(), "-shared", "-fPIC", "-w", "-o", path]
    done = run(cache_entry("CMAKE_CXX_COMPILER"), *flags, "first.cpp", "host.ii", cwd=kept)
    assert done.returncode == 0, done.stderr
    return Library(path, (kept / "kernels.ptx").read_text())


def test_a_struct_has_its_members_and_scalars(library):
    arrays = library.arrays("4push", at(0), INT, at(1))
    assert arrays[1] == {"name": "rows", "type": "float"}
    assert [member["declaration"] for member in arrays[0]["members"]] == [
        *("float3 pos", "float w[3]", "Real mass")
    ]
    assert [(f["name"], f["member"], f["offset"]) for f in arrays[0]["fields"][:6:2]] == [
        *(("pos.x", 0, 0), ("pos.z", 0, 8), ("w[1]", 1, 16))
    ]
    assert arrays[0]["fields"][6:] == [
        {"name": "mass", "member": 2, "offset": 24, "bytes": 8, "kind": "float64", "type": "double"}
    ]
    assert (arrays[0]["name"], arrays[0]["record_bytes"]) == ("particles", 32)


def test_bases_unions_and_bit_fields_become_words(library):
    odd = library.arrays("5local", at(0))[0]
    assert [(f["name"], f["offset"], f["bytes"], f["kind"]) for f in odd["fields"]] == [
        *(("weight", 0, 4, "float32"), ("half", 4, 2, "float16"), ("either", 8, 4, "opaque")),
        *(("low", 12, 2, "opaque"), ("alive", 14, 1, "opaque"), ("x", 16, 4, "float32")),
        *(("next", 24, 8, "opaque"), ("cells[0]", 32, 8, "opaque"), ("cells[1]", 40, 8, "opaque")),
    ]
    assert [member["declaration"] for member in odd["members"][2:]] == [
        "union { int count; float share; } either",
        "unsigned int low : 3; unsigned int high : 7",
        *("bool alive", "union { float x; float r; }", "const int* next", "Cell* cells[2]"),
    ]


def test_a_name_that_several_arrays_have_gives_way_to_one_of_their_own(library):
    arrays = library.arrays("unmangled", at(0), others=[("unmangled", at(1)), ("7generic", at(1))])
    assert [array["name"] for array in arrays.values()] == ["cells", "items"]


def test_every_kind_of_kernel_is_found(library):
    assert library.labels("unmangled", at(0)) == {0: ("cells", "Cell", 32)}
    assert library.labels("7generic", at(0)) == {0: ("items", "Cell", 32)}
    assert library.labels("UlvE_", at(0)) == {0: ("", "Particle", 32)}
    assert library.labels("UlvE0_", at(0)) == {0: ("", "Cell", 32)}
    both = library.labels("UlvE1_", at(0) + at(1) + NULL)
    assert both == {0: ("", "Cell", 32), 1: ("", "Particle", 32)}


def test_pointers_are_followed_through_arguments_variables_and_memory(library):
    before, after = NULL + at(0) + at(5) + at(1), NULL + at(2) + NULL + NULL
    found = library.labels("7advance", before, after, contents={3: at(4)}, variables={3: "5table"})
    assert found == {
        0: ("before.particles", "Particle", 32),
        1: ("stress", "double", None),
        2: ("after.particles", "Particle", 32),
        3: ("table", "Cell*", None),
        4: ("table", "Cell", 32),
    }
    more = {"contents": {0: NULL + at(2)}, "variables": {0: "settings", 1: "probes"}}
    found = library.labels("4push", NULL, INT, NULL, **more)
    assert (found[1], found[2]) == (("probes", "Particle", 32), ("particles", "Particle", 32))
    in_second_record = bytes(48 + 40) + at(1)
    assert library.labels("5local", at(0), contents={0: in_second_record})[1][:2] == (
        "cells",
        "Cell",
    )
    assert library.labels("4walk", at(0), contents={0: at(1), 1: at(0)})[1] == ("next", "Node", 8)


def test_what_is_no_array_of_whole_records_goes_by_offsets(library):
    found = library.labels("7refused", at(0), at(1), at(2))
    assert found == {
        0: ("packed", "Packed", None),
        1: ("large", None, None),
        2: ("", "Shared", None),
    }
    assert library.labels("4push", at(0, 64), INT, NULL)[0] == ("particles", "Particle", 32)
    assert library.labels("4push", at(0, 8), INT, NULL)[0] == ("particles", "Particle", None)
    assert library.labels("4push", at(0), INT, at(0, 320))[0] == ("particles", None, None)


def test_each_array_of_a_pool_is_named_as_if_it_stood_alone(library):
    (part,) = library.arrays("4push", at(0, 8), INT, NULL)[0]["parts"]
    assert part == {"offset": 8} | library.arrays("4push", at(0), INT, NULL)[0]
    before, after = NULL + at(0, 128) + NULL + at(0), NULL + at(1) + NULL + NULL
    assert library.parts("7advance", before, after) == {
        0: [(0, "stress", "double"), (128, "before.particles", "Particle")]
    }


def test_variables_and_single_structs_carve_a_pool_but_arrays_of_pointers_do_not(library):
    more = {"contents": {0: NULL + at(2, 64)}, "variables": {0: "settings"}}
    assert library.parts("4push", NULL, INT, NULL, **more) == {2: [(64, "particles", "Particle")]}
    single = {"contents": {0: at(1, 16)}, "sizes": {0: 8}}
    assert library.parts("4walk", at(0), **single) == {1: [(16, "next", "Node")]}
    behind_many = {"contents": {0: at(1) + at(0, 24), 1: at(2, 16)}, "sizes": {1: 8}}
    assert library.parts("4walk", at(0), **behind_many) == {}


def test_a_kernels_parameters_are_named_where_they_can_be(library):
    absent = replace(library, path=library.path.with_name("absent"))
    for binary, names in ((library, ["particles", "", "rows"]), (absent, ["", "", ""])):
        found = binary.names("4push", NULL, INT, NULL)["parameters"]
        assert found == {library.symbol("4push"): names}


def test_without_dwarf_the_symbol_gives_the_types(library):
    stripped = replace(library, path=library.path.with_name("stripped"))
    assert run("strip", "-o", stripped.path, library.path).returncode == 0
    for binary in (stripped, replace(library, path=library.path.with_name("absent"))):
        found = binary.labels("4push", at(0), INT, at(1), variables={2: "probes"})
        assert found == {
            0: ("", "Particle", None),
            1: ("", "float", None),
            2: ("probes", None, None),
        }


def test_damaged_dwarf_never_ends_the_run(library):
    with ELFFile.load_from_path(library.path) as elf:
        sections = [elf.get_section_by_name(f".debug_{name}") for name in ("info", "abbrev")]
    damaged, draw = replace(library, path=library.path.with_name("damaged")), random.Random(1)
    for section in sections * 5:
        content = bytearray(library.path.read_bytes())
        for _ in range(section["sh_size"] // 200):
            content[section["sh_offset"] + draw.randrange(section["sh_size"])] = draw.randrange(256)
        damaged.path.write_bytes(content)
        assert 0 in damaged.arrays("4push", at(0), INT, NULL)


@pytest.mark.parametrize(
    ("symbol", "types"),
    [
        ("_Z1kPKdPPfPvi", ["double", "float*", "", ""]),
        ("_Z1kI3VecIKfLi3EEEvPT_PFviE", ["Vec<float const, 3>", ""]),
        ("_ZN12_GLOBAL__N_11kEPVK1A", ["A"]),
        ("unmangled", []),
        ("_Z<b>$x$", []),
    ],
)
def test_the_types_that_a_symbols_parameters_point_at(symbol, types):
    assert pointed_at(symbol) == types


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("void __launch_bounds__(64) k(const A* const a, // b, c\n struct B) {", ["a", ""]),
        ("k\r\n(Map<int, A*> map, float x[], A*p = 0, A *__restrict__)", ["map", "x", "p", ""]),
        ("// The source has changed.\nvoid k(A* a)", []),
    ],
)
def test_names_in_a_source(text, names):
    assert names_in(text, "k") == names

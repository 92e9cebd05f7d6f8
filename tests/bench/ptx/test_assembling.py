"""Real PTX passes through unchanged, and ptxas takes it with probes and once it is rewritten."""

import re
import struct
from pathlib import Path

import pytest

from programs import BUILD, cache_entry, kept_ptx, require_cuda_build, run

HERE = Path(__file__).parent


def assemble(ptx):
    target = re.search(r"\.target (\w+)", ptx.read_text())[1]
    ptxas = Path(cache_entry("CMAKE_CUDA_COMPILER")).resolve().with_name("ptxas")
    done = run(ptxas, f"-arch={target}", ptx, "-o", ptx.with_suffix(".cubin"))
    assert done.returncode == 0, done.stderr
    return ptx.with_suffix(".cubin").read_bytes()


def machine_code(cubin):
    """Each kernel's instructions, by its name."""
    (start,) = struct.unpack_from("<Q", cubin, 0x28)
    size, count, of_names = struct.unpack_from("<3H", cubin, 0x3A)
    sections = [struct.unpack_from("<I20xQQ", cubin, start + k * size) for k in range(count)]
    names = cubin[sections[of_names][1] :]
    return {
        names[name : names.index(0, name)].decode().removeprefix(".text."): cubin[at : at + length]
        for name, at, length in sections
    }


def rewrite_all(source, folder):
    """Gives the reason for each kernel that was refused."""
    whole = folder / "whole.ptx"
    whole.write_text(source.read_text())
    original = machine_code(assemble(whole))
    done = run(BUILD / "tests/bench/ptx/rewrite_all", whole, folder)
    assert done.returncode == 0, done.stderr
    kernels = [line.split("\t") for line in done.stdout.splitlines()]
    assert len(kernels) == whole.read_text().count(".entry ") > 10
    for number, name, refusal in kernels:
        if refusal:
            continue
        same = folder / f"{number}_same.ptx"
        code = machine_code(assemble(same))[name]
        # A variable has another address in a module that has fewer of them.
        if re.search(r"^\.(visible \.)?(const|global|extern)", same.read_text(), re.M):
            assert len(code) == len(original[name]), name
        else:
            assert code == original[name], name
        for form in ("probed", "soa", "mixed"):
            assemble(folder / f"{number}_{form}.ptx")
    return {name: refusal for _, name, refusal in kernels if refusal}


@pytest.mark.parametrize("workload", ["drift", "lookup", "population"])
def test_our_own_kernels(workload, tmp_path):
    require_cuda_build()
    for name, refusal in rewrite_all(kept_ptx(workload), tmp_path).items():
        assert ("route_texture" in name, refusal) == (True, "it uses a texture or a surface")


@pytest.mark.parametrize("sample", ["75", "newest"])
def test_plain_kernels(sample, tmp_path):
    require_cuda_build()
    assert rewrite_all(BUILD / f"tests/bench/ptx/kernels_{sample}.ptx", tmp_path) == {}


def test_thrust_and_cub(tmp_path):
    require_cuda_build()
    ptx = tmp_path / "libraries.ptx"
    flags = ["-std=c++17", "-arch=sm_90", "-lineinfo", "-ptx", "-o", ptx]
    done = run(cache_entry("CMAKE_CUDA_COMPILER"), *flags, HERE / "libraries.cu")
    assert done.returncode == 0, done.stderr
    assert rewrite_all(ptx, tmp_path) == {"read_texture": "it uses a texture or a surface"}

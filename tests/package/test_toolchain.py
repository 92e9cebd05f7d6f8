"""Which compilers, architectures and libraries CMake takes."""

import os
from pathlib import Path

import pytest

from programs import BUILD, ROOT, cache_entry, has_gpu, require_cuda_build, run


def executable(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def configure(folder, *flags, source=None, **env):
    """CMake's status, and its output on one line."""
    path = f"{folder}:{os.environ['PATH']}"
    command = [cache_entry("CMAKE_COMMAND"), "-S", source or folder, "-B", folder / "build"]
    done = run(*command, *flags, env={"PATH": path, **env})
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def write_project(folder, lines):
    head = "cmake_minimum_required(VERSION 3.25)\nproject(trial CXX)\n"
    (folder / "CMakeLists.txt").write_text(head + lines)


@pytest.fixture
def cuda_project(tmp_path, monkeypatch):
    require_cuda_build()
    executable(tmp_path / "nvidia-smi", 'test -n "$CARDS" && printf "%s\\n" $CARDS')
    monkeypatch.setenv("CUDACXX", cache_entry("CMAKE_CUDA_COMPILER"))
    for name in ("CUDAARCHS", "CUDAHOSTCXX", "NVCC_PREPEND_FLAGS"):
        monkeypatch.delenv(name, raising=False)
    shown = 'message("for <${CMAKE_CUDA_ARCHITECTURES}>")'
    write_project(tmp_path, f'include("{ROOT}/cmake/Cuda.cmake")\n{shown}\n')
    return tmp_path


def test_a_users_file_gets_the_nvcc_of_the_library(tmp_path):
    require_cuda_build()
    write_project(tmp_path, 'message("by <${CMAKE_CUDA_COMPILER}>")\n')
    _, output = configure(tmp_path, "-C", BUILD / "toolchain.cmake")
    assert f"by <{cache_entry('CMAKE_CUDA_COMPILER')}>" in output


def test_one_build_folder_follows_the_gpus_from_node_to_node(cuda_project):
    nodes = [
        ("", "native" if has_gpu() else "80"),
        ("9.0 9.0", "90-real"),
        ("", "90-real"),
        ("6.1 8.6 7.5", "86-real;75-real"),
    ]
    for cards, architectures in nodes:
        status, output = configure(cuda_project, CARDS=cards)
        assert status == 0, output
        assert f"for <{architectures}>" in output


def test_nvcc_gets_the_chosen_compiler_and_its_refusal_is_shown(cuda_project):
    refuse = 'case "$*" in *__CUDACC__*) echo "too new for nvcc" >&2; exit 1 ;; esac'
    body = f'{refuse}\nexec "{cache_entry("CMAKE_CXX_COMPILER")}" "$@"'
    status, output = configure(cuda_project, CXX=str(executable(cuda_project / "g++-99", body)))
    assert status != 0
    assert "too new for nvcc" in output


def test_a_benchmark_links_the_libraries_own_fmt_whatever_else_there_is(tmp_path):
    (tmp_path / "fmt-config.cmake").write_text("add_library(fmt::fmt INTERFACE IMPORTED)")
    (tmp_path / "a.cpp").touch()
    lines = "find_package(fmt)\nfind_package(layoutbench)\nlayoutbench_add_benchmark(a a.cpp)\n"
    write_project(tmp_path, lines)
    status, output = configure(tmp_path, f"-Dfmt_DIR={tmp_path}", f"-Dlayoutbench_DIR={BUILD}")
    assert status == 0, output
    built = run(cache_entry("CMAKE_COMMAND"), "--build", tmp_path / "build")
    assert built.returncode == 0, built.stdout + built.stderr
    assert run(tmp_path / "build/a", "--version").returncode == 0


@pytest.mark.parametrize(
    ("found", "fits"),
    [("12.4.131", True), ("12.9.86", True), ("12.1.105", False), ("13.0.88", False)],
)
def test_a_toolkit_must_be_of_the_librarys_major_release_and_no_older(tmp_path, found, fits):
    lines = f"""
        cmake_minimum_required(VERSION 3.25)
        project(trial NONE)
        include("{ROOT}/cmake/AddBenchmark.cmake")
        add_library(layoutbench::bench INTERFACE IMPORTED)
        set_target_properties(layoutbench::bench PROPERTIES LAYOUTBENCH_TOOLKIT 12.4)
        set(CUDAToolkit_VERSION {found})
        _layoutbench_require_toolkit()
    """
    (tmp_path / "CMakeLists.txt").write_text(lines)
    status, output = configure(tmp_path)
    assert (status == 0) == fits
    assert (f"built with CUDA 12.4, and this build has CUDA {found}." in output) != fits


def test_an_architecture_that_is_too_old_is_told_the_least():
    # Only nvcc 12 has such an architecture, as its default.
    require_cuda_build()
    toolkit = Path(cache_entry("CMAKE_CUDA_COMPILER")).resolve().parents[1]
    flags = ["-E", "-x", "c++", "-std=c++20", "-D__CUDACC__", "-D__CUDA_ARCH__=520"]
    flags += [f"-I{BUILD / 'include'}", f"-I{toolkit / 'include'}"]
    done = run(cache_entry("CMAKE_CXX_COMPILER"), *flags, ROOT / "layouts/layouts.hpp")
    assert "needs sm_70 or later; pass -arch=" in done.stderr

"""Runs the programs of a build and reads their results."""

import functools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from layoutbench.build import checkout
from layoutbench.system import gpu

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LAYOUTBENCH_BUILD", ROOT / "build"))

LAYOUTS = {
    "aos",
    "aos_aligned",
    "soa",
    "aosoa32",
    "aosoa128",
    "pitched",
    "blocks",
    "split",
    "per_member",
}
ROUTES = {"argument", "constant", "symbol", "device_struct", "grid_constant", "nested", "texture"}
# Checks every cell, and spends next to nothing on timing it.
ONCE = ["--benchmark_repetitions=1", "--benchmark_min_time=1x"]


def run(*command, env=None, **more):
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=900,
        check=False,
        **more,
    )


def cache_entry(name):
    assert (BUILD / "CMakeCache.txt").exists(), f"{BUILD} is not built; run scripts/test.sh"
    return checkout.cache_entry(BUILD, name)


def require_cuda_build():
    if cache_entry("LAYOUTBENCH_CUDA") != "ON":
        pytest.skip("needs a build with nvcc")


def kept_ptx(workload):
    """The PTX that the build keeps of a built-in workload."""
    return max((BUILD / "tests/ptx").glob(f"{workload}*.ptx"), key=lambda p: p.stat().st_mtime)


def require_front_end(source, folder, *flags):
    """nvcc finds every error in it, in a fraction of the time that a whole compile takes."""
    require_cuda_build()
    own = ["-std=c++20", "--expt-relaxed-constexpr", "--extended-lambda", "-arch=sm_80", "-cuda"]
    nvcc = cache_entry("CMAKE_CUDA_COMPILER")
    done = run(nvcc, *own, *flags, f"-I{BUILD}/include", source, cwd=folder)
    assert done.returncode == 0, done.stderr


@functools.cache
def has_gpu():
    return gpu.has_gpu() and cache_entry("LAYOUTBENCH_CUDA") == "ON"


def strict_json(text):
    def refuse(constant):
        raise ValueError(constant)

    return json.loads(text, parse_constant=refuse)


def keys(row):
    return dict(part.split(":") for part in row["name"].split("/") if ":" in part)


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    result: dict | None

    @property
    def rows(self):
        """The rows that were asked for, without the controls."""
        return [row for row in self.result["benchmarks"] if "control" not in keys(row)]

    def having(self, field):
        return [row for row in self.rows if field in row]

    def only(self, text):
        (row,) = (row for row in self.rows if text in row["name"])
        return row

    def values(self, key):
        return {keys(row).get(key) for row in self.having("verified")}


class Program:
    def __init__(self, path, folder):
        self.path = BUILD / path
        self.out = folder / "result.json"
        assert self.path.exists(), f"{self.path} is not built; run scripts/test.sh"

    def command(self, *flags):
        return [str(self.path), f"--benchmark_out={self.out}", *flags]

    def __call__(self, *flags, before=(), **more):
        done = run(*before, *self.command(*flags), **more)
        measured = done.returncode < 2 and self.out.exists()
        result = strict_json(self.out.read_text()) if measured else None
        return Outcome(done.returncode, done.stdout, done.stderr, result)

    def check(self, backend, pattern, sizes, *flags, **more):
        """Runs the matching cells once."""
        selection = [f"--backend={backend}", f"--benchmark_filter={pattern}", f"--n={sizes}"]
        return self(*selection, *ONCE, *flags, **more)

    def names(self, *flags, **more):
        done = run(self.path, "--benchmark_list_tests", *flags, **more)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

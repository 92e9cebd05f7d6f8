"""Configures the build of a user's file, as run.sh does."""

import os
import subprocess
from pathlib import Path

from layoutbench.entry import InputError
from tools import ROOT

PACKAGE = Path(os.environ.get("LAYOUTBENCH_BUILD", ROOT / "build")).resolve()


def configure(file: Path, build: Path, for_gpu: bool) -> None:
    """CMake reads the file's name from the environment, also when it configures again."""
    os.environ["LAYOUTBENCH_FILE"] = str(file.resolve())
    os.environ["LAYOUTBENCH_COMPILE_FLAGS"] = "-DLAYOUTBENCH_DETAIL_GPU_ONLY" * for_gpu
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    command = [
        *("cmake", "-C", f"{PACKAGE}/toolchain.cmake", "-S", f"{ROOT}/cmake/user"),
        *("-B", str(build), "-DCMAKE_BUILD_TYPE=Release", f"-Dlayoutbench_DIR={PACKAGE}"),
    ]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
        raise InputError(f"CMake failed; run scripts/run.sh once, to build {PACKAGE}")

"""scripts/test.sh, and the set-up that scripts/lint.sh and .ci/run ask for."""

import os
import shutil
import sys
from typing import NoReturn

from layoutbench.build import checkout
from layoutbench.entry import InputError, run
from layoutbench.system import places, set_up
from layoutbench.system.gpu import has_gpu, query_gpus
from layoutbench.system.processes import call
from tools import ROOT

# Most of a test's time goes to the host, so several share the GPU. Each may take this much of it.
TEST_MIB = 8192
# Each is a program, and a package of Debian.
LINTERS = ("clang-format-14", "clang-tidy-22", "shellcheck", "chromium")
NEIGHBOURS = {"libglm-dev": "glm/glm.hpp", "libeigen3-dev": "eigen3/Eigen/Core"}


def _workers() -> int:
    cores = len(os.sched_getaffinity(0))
    if not has_gpu():
        return cores
    sizes = [int(mib) for mib in query_gpus("memory.total") if mib.isdigit()]
    return max(1, min(cores, min(sizes, default=0) // TEST_MIB))


def _test(argv: list[str]) -> int:
    for_pytest = [word for word in argv if word.lower() != "--gpu"]
    only_gpu = for_pytest != argv
    if only_gpu and not has_gpu():
        raise InputError(
            "--gpu: this machine has no NVIDIA GPU; leave it out to run the other tests"
        )
    set_up.python_packages("requirements-test")
    build, workers = places.build_folder(), str(_workers())
    checkout.configure(ROOT, build, "-DLAYOUTBENCH_TESTS=ON")
    if only_gpu and checkout.cache_entry(build, "LAYOUTBENCH_CUDA") != "ON":
        raise InputError(f"--gpu: {build} was configured without CUDA")
    checkout.build_target(build, "gpu_tests" if only_gpu else "all")

    # In one process: as many, they would take turns on the GPU at each of their small copies.
    commands = [[f"{build}/tests/unit_tests", "--gtest_brief=1"]]
    if only_gpu:
        for_pytest = ["-m", "gpu", *for_pytest]
    else:
        ctest = ["ctest", "--test-dir", str(build), "-j", workers, "-LE", "gpu"]
        commands.append([*ctest, "--output-on-failure", "--no-tests=error"])
    pytest = [sys.executable, "-m", "pytest", "-q", "-rs", "-n", workers, "--dist", "worksteal"]
    commands.append([*pytest, *for_pytest])
    os.chdir(ROOT)
    statuses = [call(each, variables={"LAYOUTBENCH_BUILD": str(build)}) for each in commands]
    return int(any(statuses))


def _configure(argv: list[str]) -> int:
    """Takes flags of CMake."""
    set_up.build_tools()
    set_up.libraries(NEIGHBOURS)
    checkout.configure(ROOT, places.build_folder(), *argv)
    return 0


def _linters(_argv: list[str]) -> int:
    """Installs them, and prints the Python that has ruff and mypy."""
    set_up.python_packages("requirements-test", "requirements-lint")
    if missing := [name for name in LINTERS if not shutil.which(name)]:
        set_up.install_packages(missing)
    print(sys.executable)
    return 0


def test() -> NoReturn:
    run(_test)


def configure() -> NoReturn:
    run(_configure)


def linters() -> NoReturn:
    run(_linters)

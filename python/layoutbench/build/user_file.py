"""Builds the program for a user's file. Only the user's own sources are compiled."""

import hashlib
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from ..entry import InputError, say
from ..system import places, set_up
from ..system.processes import call_logged, succeeds
from . import checkout
from .compiler_flags import CompilerFlags
from .explain_errors import explained

LAUNCHER = Path(__file__).with_name("compile_if_changed.py")
PROGRESS = re.compile(r"^(\[ *\d+(%|/\d+)\]|-- ).*\n", re.MULTILINE)


@dataclass(frozen=True)
class UserProject:
    """cmake/user, for one file and its flags."""

    file: Path
    # The build reads these too, whenever it has CMake configure again.
    variables: dict[str, str]
    cmake_flags: tuple[str, ...]
    # Where it is built. CMake reads its settings only once, so other settings get another folder.
    folder: Path

    def configure(self, folder: Path, *flags: str) -> None:
        command = ["cmake", "--fresh", f"-S{places.user_project()}", f"-B{folder}"]
        if not succeeds([*command, *self.cmake_flags, *flags], self.variables):
            raise InputError(checkout.CMAKE_FAILED)

    def build(self) -> Path:
        configured, log = self.folder / "configured", self.folder / "log"
        if not configured.exists():
            self.configure(self.folder, f"-Dlauncher={sys.executable};{LAUNCHER}")
            configured.touch()
        # So the build asks the launcher about each source, whatever the dates of the user's files.
        for source in [self.folder / "workload.cu", *self.folder.glob("source_*")]:
            source.touch()
        say(f"Compiling {self.file}")
        status = call_logged(["cmake", "--build", self.folder], log, variables=self.variables)
        output = log.read_text("utf-8", "replace")
        if status:
            say(explained(output, str(log)))
            raise InputError(f"{self.file} does not compile; the first error above says why")
        # A warning often means that the kernel is not what its author thinks.
        if "warning" in output:
            say(PROGRESS.sub("", output).rstrip())
        return self.folder / "workload"


def user_project(file: Path, flags: CompilerFlags, build: Path, gpu_only: bool) -> UserProject:
    """In a checkout it first builds the library. `gpu_only` leaves out the host backend's code."""
    variables = {"LAYOUTBENCH_FILE": str(file), **flags.variables()}
    if gpu_only:
        variables["LAYOUTBENCH_COMPILE_FLAGS"] += "-DLAYOUTBENCH_DETAIL_GPU_ONLY "
    if places.CHECKOUT:
        checkout.configure(places.CHECKOUT, build)
        checkout.build_target(build, "layoutbench_bench")
        package, cmake_flags = build, [f"-C{build / 'toolchain.cmake'}"]
        toolchain = (build / "toolchain.cmake").read_text("utf-8")
    else:
        set_up.build_tools()
        package, cmake_flags = places.prefix() / places.CMAKE_PACKAGE, []
        toolchain = f"{checkout.chosen_compilers()} {shutil.which('nvcc')}"
    cmake_flags += ["-DCMAKE_BUILD_TYPE=Release", f"-Dlayoutbench_DIR={package}"]
    settings = [
        *(toolchain, (package / "layoutbenchConfig.cmake").read_text("utf-8"), sys.executable),
        *cmake_flags,
        *variables.values(),
        *(os.environ.get(name, "") for name in ("CUDAFLAGS", "CXXFLAGS", "LDFLAGS")),
    ]
    digest = hashlib.sha256(os.fsencode("\0".join(settings))).hexdigest()[:12]
    return UserProject(file, variables, tuple(cmake_flags), build / "user" / digest)

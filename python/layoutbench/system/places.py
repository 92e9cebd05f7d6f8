"""Where the project's files are, in a checkout and once installed, and where it may write."""

import os
from pathlib import Path

from ..entry import InputError

PACKAGE = Path(__file__).resolve().parents[1]
CMAKE_PACKAGE = Path("lib/cmake/layoutbench")
# The checkout, or the folder `share/layoutbench` that `cmake --install` fills. A wheel has neither.
SOURCES = PACKAGE.parents[1] if PACKAGE.parent.name == "python" else None
CHECKOUT = SOURCES if SOURCES and (SOURCES / "CMakeLists.txt").is_file() else None


def prefix() -> Path:
    """The folder with `bin`, `include` and `lib`. pip and CMake both put this package below it."""
    for folder in PACKAGE.parents:
        if (folder / CMAKE_PACKAGE).is_dir():
            return folder
    raise InputError(f"no folder above {PACKAGE} has {CMAKE_PACKAGE}; install layoutbench again")


def user_project() -> Path:
    """The CMake project that builds a user's file."""
    return (CHECKOUT or prefix() / "share/layoutbench") / "cmake/user"


def workspace() -> Path:
    """Takes the builds and the packages that were missing. An installed tree may be read-only."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return CHECKOUT or cache / "layoutbench"


def build_folder(default_name: str = "build") -> Path:
    return Path(os.environ.get("LAYOUTBENCH_BUILD") or workspace() / default_name).resolve()


def results_folder() -> Path:
    return Path(os.environ.get("LAYOUTBENCH_RESULTS") or (CHECKOUT or Path.cwd()) / "results")

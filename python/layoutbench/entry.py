"""Starts a command and turns its errors into one line. Needs the standard library alone."""

import importlib.util
import io
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
LIBRARIES = ("jinja2", "matplotlib", "numpy", "scipy")


class InputError(Exception):
    """A wrong call or a file that cannot be used. The message names the cause."""


def _require_libraries() -> None:
    """Moves to the environment that run.sh set up, if this interpreter lacks a library."""
    missing = [name for name in LIBRARIES if importlib.util.find_spec(name) is None]
    if not missing:
        return
    environment = SCRIPTS.parent / ".venv"
    python = environment / "bin" / "python"
    if python.exists() and Path(sys.prefix).resolve() != environment.resolve():
        os.execv(python, [str(python), *sys.argv])
    raise InputError(f"needs {', '.join(missing)}: pip install -r {SCRIPTS / 'requirements.txt'}")


def run(main: Callable[[list[str]], int]) -> NoReturn:
    """Exit status 2 is for a wrong call or file, so that 1 always means that a check failed."""
    # End quietly under `| head`, as other command-line tools do.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main(sys.argv[1:]))
    except (InputError, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def launch(module: str) -> NoReturn:
    """Runs `main` of a module, which is imported once its libraries are known to be there."""

    def main(argv: list[str]) -> int:
        _require_libraries()
        return int(importlib.import_module(module).main(argv))

    run(main)

"""Runs a command, and turns its errors into one line."""

import io
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn


class InputError(Exception):
    """A wrong call or a file that cannot be used. The message names the cause."""


class Stopped(BaseException):
    """A signal asks the command to end. On its way up it ends the child processes."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _stop(signal_number: int, _frame: object) -> NoReturn:
    raise Stopped(signal_number)


def run(main: Callable[[list[str]], int]) -> NoReturn:
    """Exit status 2 is for a wrong call or file, so that 1 always means that a check failed."""
    # End quietly under `| head`, as other command-line tools do.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        # Under nohup, the command is to outlive its terminal.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main(sys.argv[1:]))
    except (InputError, OSError) as error:
        say(f"{Path(sys.argv[0]).name}: {' '.join(str(error).splitlines())}")
        sys.exit(2)
    except Stopped as stop:
        sys.exit(128 + stop.signal_number)

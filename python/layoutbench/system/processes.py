"""Child processes that end with the command, and locks between commands."""

import ctypes
import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from ..entry import InputError, say

Command = Sequence[str | Path]
Output = IO[Any] | int | None

POLL_SECONDS = 0.1
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
PR_SET_CHILD_SUBREAPER = 36


class OutOfTime(Exception):
    pass


def after(deadline: float) -> Callable[[], bool]:
    return lambda: time.monotonic() > deadline


def descendants(root: int) -> list[int]:
    """Those that still run, each before its own children."""
    children: dict[int, list[int]] = {}
    for folder in Path("/proc").iterdir():
        # Most entries are processes, and any of those may end meanwhile.
        with suppress(OSError, ValueError):
            state, parent = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                children.setdefault(int(parent), []).append(int(folder.name))
    tree = [root]
    for process in tree:
        tree += children.get(process, [])
    return tree[1:]


def send(signal_number: int, processes: Iterable[int]) -> None:
    for process in processes:
        with suppress(OSError):
            os.kill(process, signal_number)


def _end_tree(root: int) -> None:
    """Children stay in the command's process group, where Ctrl-Z and a kill of the job reach them.
    So they have no group of their own to which a signal could go."""
    send(signal.SIGTERM, [root, *descendants(root)])


@contextmanager
def adopting_orphans() -> Iterator[None]:
    """Meanwhile a process stays among the descendants of this one when its parent ends."""
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
    finally:
        prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(0))


@contextmanager
def holding_back(signals: Iterable[int]) -> Iterator[Iterable[int]]:
    """Gives the signals that were blocked before."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        yield before
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def first_environment() -> dict[str, str]:
    """As the command received it. Since then Python may have set LC_CTYPE, and a build the PATH."""
    entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    return {name: value for name, _, value in (each.partition("=") for each in entries) if name}


def call(
    command: Command,
    *,
    stdout: Output = None,
    stderr: Output = None,
    variables: Mapping[str, str] | None = None,
    is_late: Callable[[], bool] | None = None,
    meanwhile: Callable[[], object] = lambda: None,
) -> int:
    """Gives the exit status as a shell does. Once the command is late, or on a signal, it and all
    that it started are ended."""
    child = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        env={**os.environ, **(variables or {})},
    )
    try:
        meanwhile()
        while not (is_late and is_late()):
            with suppress(subprocess.TimeoutExpired):
                status = child.wait(POLL_SECONDS if is_late else None)
                return status if status >= 0 else 128 - status
        raise OutOfTime
    finally:
        if child.returncode is None:
            _end_tree(child.pid)
            child.wait()


def call_logged(
    command: Command,
    log: Path,
    *,
    variables: Mapping[str, str] | None = None,
    is_late: Callable[[], bool] | None = None,
) -> int:
    with log.open("w") as out:
        return call(command, stdout=out, stderr=out, variables=variables, is_late=is_late)


def succeeds(command: Command, variables: Mapping[str, str] | None = None) -> bool:
    """Shows the command's output only if it fails."""
    with TemporaryFile("w+", errors="replace") as out:
        if status := call(command, stdout=out, stderr=out, variables=variables):
            out.seek(0)
            say(out.read().rstrip())
    return status == 0


def output_of(command: Command) -> str:
    """Empty if the program is missing or fails."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)
    return ""


@contextmanager
def locked(path: Path, if_taken: str | None = None) -> Iterator[None]:
    """Waits for another command that holds this lock, or else fails with the given message."""
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (fcntl.LOCK_NB if if_taken else 0))
        except BlockingIOError:
            raise InputError(if_taken) from None
        yield


def writable(folder: Path, fix: str) -> Path:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write to {folder}; {fix}")
    return folder

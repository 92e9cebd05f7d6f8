"""Reads `[FILE] [FLAG...] [-- COMPILER FLAG...]`, which all commands that measure take."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..arguments import Flags
from ..build.compiler_flags import CompilerFlags, sort_flags
from ..entry import InputError

# With one of these, the benchmark answers and measures nothing.
QUESTIONS = ("--help", "-h", "--version", "--benchmark_list_tests")
WITHOUT_VALUE = (*QUESTIONS, "--resume", "--profile", "--trace")


@dataclass(frozen=True)
class Call:
    file: Path | None
    # Which flags exist and what they mean is left to the benchmark.
    flags: Flags
    compiler_flags: CompilerFlags

    @property
    def measures(self) -> bool:
        return not any(name in self.flags for name in QUESTIONS)


def _is_value(flag: str, word: str) -> bool:
    """Of the word after a flag that has no `=`."""
    if flag in WITHOUT_VALUE or not flag.startswith("--") or word.startswith("--"):
        return False
    # Unlike Path, this takes a filter that is longer than any name of a file.
    return flag == "--benchmark_out" or not os.path.isfile(word)  # noqa: PTH113


def read_call(argv: list[str]) -> Call:
    end = argv.index("--") if "--" in argv else len(argv)
    words, for_compiler = argv[:end], argv[end + 1 :]
    file, flags = None, Flags()
    while words:
        word = words.pop(0)
        if word.startswith("-"):
            name, has_value, value = word.partition("=")
            name = name.lower()
            if has_value:
                flags[name] = value
            else:
                flags[name] = words.pop(0) if words and _is_value(name, words[0]) else None
        elif file:
            raise InputError(
                f"takes one file, but got '{file}' and '{word}'; name the other sources after --"
            )
        elif Path(word).is_file():
            file = Path(word).resolve()
        else:
            raise InputError(f"there is no file '{word}'")
    if for_compiler and not file:
        raise InputError(
            "flags after -- are for compiling your file; name it before the --, or set CUDAFLAGS"
        )
    return Call(file, flags, sort_flags(for_compiler, file) if file else CompilerFlags())

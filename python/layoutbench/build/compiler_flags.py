"""Sorts the words after `--` by the tool that takes them."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..entry import InputError

TAKE_A_PATH = ("-I", "-L", "-isystem", "-include")
TAKE_A_VALUE = (*TAKE_A_PATH, "-D", "-U", "-l", "-Xcompiler", "-Xlinker")
SOURCE_ENDINGS = (".cu", ".c", ".cc", ".cpp", ".cxx")
LINKED_ENDINGS = {".a", ".o", ".so"}


@dataclass
class CompilerFlags:
    """The tools run in another folder, so all paths are absolute."""

    # For .cu files, and for .c and .cpp files.
    cuda: list[str] = field(default_factory=list)
    host: list[str] = field(default_factory=list)
    link: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    def variables(self) -> dict[str, str]:
        """As cmake/user/CMakeLists.txt reads them."""

        def line(words: list[str]) -> str:
            return "".join(f"{shlex.quote(word)} " for word in words)

        return {
            "LAYOUTBENCH_COMPILE_FLAGS": line(self.cuda),
            "LAYOUTBENCH_HOST_FLAGS": line(self.host),
            "LAYOUTBENCH_LINK_FLAGS": line(self.link),
            "LAYOUTBENCH_SOURCES": "\n".join(self.sources),
        }


def _pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value. A word that stands alone has an empty flag."""
    rest = iter(words)
    for word in rest:
        if word in TAKE_A_VALUE:
            if (value := next(rest, None)) is None:
                raise InputError(f"'{word}' needs a value")
            yield word, value
        elif word[:2] in ("-I", "-L", "-l") and word != "-lineinfo":
            yield word[:2], word[2:]
        else:
            yield "", word


def _add_lone_word(flags: CompilerFlags, word: str, main_file: Path) -> None:
    path, is_flag = Path(word), word.startswith("-")
    if word.startswith("-Wl,") or (not is_flag and LINKED_ENDINGS.intersection(path.suffixes)):
        flags.link.append(word)
    elif not is_flag and path.suffix in SOURCE_ENDINGS:
        if not path.is_file():
            raise InputError(f"there is no file '{word}'")
        if not path.samefile(main_file):
            flags.sources.append(word)
    else:
        flags.cuda.append(word)
        if word.startswith(("-D", "-U", "-O")):
            flags.host.append(word)
        elif word.startswith("-Xcompiler="):
            flags.host += word.removeprefix("-Xcompiler=").split(",")


def sort_flags(words: Sequence[str], main_file: Path) -> CompilerFlags:
    flags = CompilerFlags()
    for flag, value in _pairs(words):
        may_be_path = flag in TAKE_A_PATH or not (flag or value.startswith("-"))
        if may_be_path and Path(value).exists():
            value = str(Path(value).absolute())
        if flag == "-l":
            flags.link.append(f"-l{value}")
        elif flag == "-L":
            flags.link += [f"-L{value}", f"-Wl,-rpath,{value}"]
        elif flag == "-Xlinker":
            flags.link.append(f"-Wl,{value}")
        elif flag:
            pair = [f"-I{value}"] if flag == "-I" else [flag, value]
            flags.cuda += pair
            flags.host += value.replace(",", " ").split() if flag == "-Xcompiler" else pair
        else:
            _add_lone_word(flags, value, main_file)
        if "-fopenmp" in value:
            flags.link.append("-fopenmp")
    if set("$#;").intersection("".join([*flags.cuda, *flags.link, *flags.sources])):
        raise InputError(
            "CMake cannot pass on a flag with $, # or ; in it; put that definition into the file"
        )
    return flags

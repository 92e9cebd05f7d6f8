"""The log of a build that failed, with its cause last.

Where a view refuses a line, the compiler shows the library's assertion and twenty templates, among
which that line is hard to find. Then only the line and the message are printed.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from ..system.places import CHECKOUT

# Of nvcc and of GCC or Clang.
ERROR = re.compile(r"(?:(?P<nvcc>\(\d+\))|:\d+:\d+): error\b.*?: (?P<text>.*)")
NVCC_PLACE = re.compile(r"at line (?P<line>\d+) of (?P<file>.*)$", re.MULTILINE)
GCC_PLACE = re.compile(r"^(?P<file>\S.*?):(?P<line>\d+):\d+: +required from", re.MULTILINE)
# The headers as they are installed, and in a checkout of any name.
OWN = re.compile(rf"(/layoutbench|^{re.escape(str(CHECKOUT))})/(layouts|kernels|bench)\b")
STANDARD = re.compile(r"/include/(c\+\+|cccl|cub|cuda|thrust)/")
REFUSAL = re.compile(r'static assertion failed(?: with "|: )(outside Aos.*?)"?$')
UNNAMED_STRUCT = (
    "nvcc has crashed on a std::vector of a struct with no name. Name each such struct: write\n"
    "'typedef struct Point { ... } Point;' for 'typedef struct { ... } Point;'."
)
AUTO_POINTER = re.compile(r'(cannot deduce "auto" type.*\n.*|unable to deduce .*)auto( const)? ?\*')
DROP_THE_STAR = (
    "Outside Aos, '&v[i]' only acts as a pointer: for it, write 'auto' in place of 'auto*'."
)


@dataclass(frozen=True)
class Refusal:
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        lines = Path(self.file).read_text(encoding="utf-8-sig", errors="replace").splitlines()
        text = (
            f"{self.file}:{self.line}: error: {self.message}.\n    {lines[self.line - 1].strip()}"
        )
        if STANDARD.search(self.file):
            return f"{text}\nYour code passes a view to that function; nvcc does not say where."
        return text


def _remoteness(file: str) -> int:
    return 2 if OWN.search(file) else 1 if STANDARD.search(file) else 0


def refusals(log: str) -> list[Refusal]:
    """nvcc lists the places that led to an error after it, and GCC before it."""
    errors = list(ERROR.finditer(log))
    starts = [0, *(error.start() for error in errors), len(log)]
    found = []
    for k, error in enumerate(errors):
        places = list(
            NVCC_PLACE.finditer(log, error.end(), starts[k + 2])
            if error["nvcc"]
            else GCC_PLACE.finditer(log, starts[k], error.start())
        )
        if (message := REFUSAL.search(error["text"])) and places:
            place = min(places, key=lambda each: _remoteness(each["file"]))
            found.append(Refusal(place["file"], int(place["line"]), message[1].replace("\\'", "'")))
    return list(dict.fromkeys(found))


def explained(log: str, path: str) -> str:
    if "find_allocated_name_reference" in log:
        return UNNAMED_STRUCT
    if found := refusals(log):
        return "\n".join([*map(str, found), f"All that the compiler said is in {path}"])
    return f"{log.rstrip()}\n{DROP_THE_STAR}" if AUTO_POINTER.search(log) else log.rstrip()

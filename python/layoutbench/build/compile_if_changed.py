"""Stands before a compiler's command, and runs it only if a file that it read has other content.

Dates cannot tell: `mv`, `cp -p` and `tar x` bring old ones, and a `touch` would make a new program,
with which `--resume` could not go on. It needs the standard library alone.
"""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path


def _digests(files: list[str]) -> dict[str, str]:
    return {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest()
        for name in files
        if Path(name).is_file()
    }


def _prerequisites(rule: str) -> list[str]:
    """Of a rule for make, as compilers write it."""
    names = re.findall(r"(?:\\[ #]|[^\s\\]|\\\S)+", rule.partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", name).replace("$$", "$") for name in names]


def main(command: list[str]) -> int:
    output, rule = (Path(command[command.index(flag) + 1]) for flag in ("-o", "-MF"))
    memo = Path(f"{output}.read")
    if output.exists() and memo.exists():
        last = json.loads(memo.read_bytes())
        if last["command"] == command and last["files"] == _digests(list(last["files"])):
            rule.write_text(last["rule"], encoding="utf-8")
            output.touch()
            return 0
    memo.unlink(missing_ok=True)
    draft = Path(f"{memo}.draft")
    draft.touch()
    if status := subprocess.call(command):
        return status
    text = rule.read_text(encoding="utf-8")
    files = _digests(_prerequisites(text))
    # A file that was saved meanwhile may not be the one that was compiled.
    if all(Path(name).stat().st_ctime_ns <= draft.stat().st_ctime_ns for name in files):
        draft.write_text(json.dumps({"command": command, "rule": text, "files": files}))
        draft.replace(memo)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

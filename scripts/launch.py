"""`launch.py MODULE FUNCTION COMMAND [WORD...]` calls the function as the command of that name."""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    root = Path(__file__).resolve().parents[1]
    sys.path[:1] = [str(root / "python"), str(root)]
    _, module, function, *sys.argv = sys.argv
    getattr(importlib.import_module(module), function)()

"""For maintainers. Run each from the checkout's root: `.venv/bin/python -m tools.publish.pages`."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

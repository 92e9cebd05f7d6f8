"""The files that the manual runs and that no target builds."""

import pytest

from programs import ROOT, require_front_end

FILES = [
    *sorted(ROOT.glob("examples/search/*.cu")),
    *(ROOT / f"tools/benchmarks/{name}.cu" for name in ("fairness", "groupings")),
]


@pytest.mark.parametrize("file", FILES, ids=lambda path: path.stem)
def test_it_compiles_with_its_twins(file, tmp_path):
    require_front_end(file, tmp_path, "-DBY_HAND")

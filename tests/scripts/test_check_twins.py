import json

import check_twins
import pytest


def row(path, route, time, layout="soa"):
    keys = {"layout": layout, "route": route, "path": path}
    return {"name": "/".join(keys.values()), "keys": keys, "real_time": time, "verified": True}


def status(tmp_path, *rows):
    (tmp_path / "result.json").write_text(json.dumps({"benchmarks": rows}))
    return check_twins.main([str(tmp_path / "result.json")])


@pytest.mark.parametrize(("by_symbol", "expected"), [(102, 0), (104, 1)])
def test_every_route_is_held_to_the_twin_of_its_layout_and_path(tmp_path, by_symbol, expected):
    others = [row("tuned", "argument", 200), row("scalar", "argument", 200, "aos")]
    held = [row("scalar", "argument", 99), row("scalar", "symbol", by_symbol)]
    assert status(tmp_path, row("scalar_twin", "argument", 100), *held, *others) == expected


def test_a_result_without_twins_is_no_pass(tmp_path):
    with pytest.raises(SystemExit, match="2"):
        status(tmp_path, row("scalar", "argument", 100))

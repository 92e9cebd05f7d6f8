import json

import pytest

from synthetic import Builder
from synthetic_programs import Steps
from tools.audit import check_advice, check_twins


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


@pytest.mark.parametrize(
    ("twins", "expected", "line"),
    [
        (
            {},
            0,
            "pic 16.8 M 1.000 (3 ms) 1.020 (1.96 ms) 0.510 (1.96 ms) ok Particle aos, Cell soa",
        ),
        ({"aos": 2.9}, 1, "1.034 (2.9 ms)"),
        ({"aos": 3.1}, 1, "0.968 (3.1 ms)"),
        ({"soa": 1.9}, 1, "1.053 (1.9 ms)"),
        ({"soa,aos": 0.95}, 1, "1.053 (950 us) MISS"),
        ({"soa": None}, 1, "twin failed"),
        ({"soa,aos": None}, 1, "MISS"),
    ],
)
def test_a_program_and_its_advice_are_held_to_its_twins(tmp_path, capsys, twins, expected, line):
    steps = Steps(Builder(noise=0)).add({"aos": 3, "soa": 2, "aos,soa": 1})
    for layout, time in ({"aos": 3, "soa": 1.96} | twins).items():
        if time:
            steps.add({layout: time}, "/twin:1")
        else:
            steps.builder.fail(steps.cell(layout, "/twin:1"))
    for row in steps.builder.rows:
        row["keys"] = check_advice.keys_of(row)
    assert check_twins.main([str(steps.builder.write(tmp_path / "result.json"))]) == expected
    assert line in " ".join(capsys.readouterr().out.split())

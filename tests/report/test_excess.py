"""A layout is not blamed for accesses that only the port makes."""

import pytest

from layoutbench.report.terminal import terminal_lines
from synthetic import LARGE, Builder
from synthetic_programs import Steps
from synthetic_traces import add_trace, counts


def said(folder, loads, stores, **fields):
    """On real structs the kernel loads and stores each Force once."""
    builder = Builder(noise=0)
    steps = Steps(builder, "sums", ("Force", "Cell"))
    steps.add({"aos": 1, "soa": 7.3, "soa,aos": 7.3, "aos,soa": 1}, **fields)
    asked = {"collection": 0, "load_bytes": 12 * LARGE, "store_bytes": 12 * LARGE}
    column = {**asked, "column": 0}
    column |= {"load_bytes": 12 * LARGE * loads, "store_bytes": 12 * LARGE * stores}
    kernel = {"name": "add", "columns": [column], "on_structs": [asked]}
    layouts = {"aos": counts(), "soa,aos": counts(dram=6), "soa": counts(dram=6)}
    add_trace(builder, layouts, kernel, group=steps.group)
    return " ".join(" ".join(terminal_lines(builder.judge(folder))).split())


@pytest.mark.parametrize(
    ("loads", "stores", "words"),
    [
        (32, 32, ["add loads and stores 32x the bytes of Force", "layoutbench::hold(v[i])"]),
        (21, 1, ["add loads 11x the bytes of Force", "`const auto&`"]),
    ],
)
def test_extra_accesses_are_named_with_their_fix(tmp_path, loads, stores, words):
    text = said(tmp_path, loads, stores)
    assert "keep what you have" in text
    assert [word for word in words if word not in text] == []
    assert "slower" not in text


def test_with_the_same_accesses_the_layout_is_the_cause(tmp_path):
    text = said(tmp_path, 1.2, 1)
    assert "Force as soa is 7.3x slower" in text
    assert "measure again" not in text


def test_what_was_left_out_of_the_check_stands_above_the_advice(tmp_path):
    text = said(tmp_path, 1, 1, unchecked=["Force.next (collection 1)", "the int (collection 3)"])
    assert text.index("Force.next (collection 1) and the int") < text.index("keep what you have")

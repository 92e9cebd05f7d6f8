import contextlib
import copy
import json
import lzma
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from families import add_kernels
from layoutbench.entry import InputError
from layoutbench.report.terminal import terminal_lines
from layoutbench.report.verdict_file import verdicts_json
from layoutbench.results.document import MAX_FILE_BYTES
from layoutbench.results.reading import read_result
from layoutbench.verdicts.judging import judge
from synthetic import Builder, kernel_name
from synthetic_programs import SORTED, Steps
from synthetic_traces import add_trace, counts, kernel

FOREIGN = {"context": {"num_cpus": 2}, "benchmarks": [{"name": "BM_sort/8", "real_time": 3.0}]}


def times(path):
    return {cell.name: (cell.time_ns, cell.rounds_ns) for cell in read_result(path).cells}


def test_a_name_is_split_into_keys(builder, tmp_path):
    builder.add(kernel_name("soa", "ns::grid", axes="op:stencil/width:8190") + "/control:1", 5.0)
    (cell,) = read_result(builder.write(tmp_path / "r.json")).cells
    assert (cell.workload, cell.layout, cell.n) == ("ns::grid", "soa", 2**24)
    assert cell.axes == (("op", "stencil"), ("width", "8190"))
    assert cell.is_control


def test_keys_are_read_in_place_of_the_name(builder, tmp_path):
    keys = {"family": "kernel", "workload": "a/b:c", "layout": "soa", "n": "7"}
    builder.add("any name", 5.0, keys=keys)
    builder.add("another", 6.0, keys=keys | {"control": "1"})
    (control,) = builder.judge(tmp_path).noise.controls
    assert (control.original.workload, control.original.n) == ("a/b:c", 7)
    assert (control.original.name, control.cell.name) == ("any name", "another")


def test_bare_nan_and_infinity_are_read(builder, tmp_path):
    builder.add(kernel_name("aos"), 10.0, moved_bytes=math.inf, occupancy=math.nan)
    builder.add(kernel_name("soa"), 10.0)["real_time"] = math.nan
    builder.add(kernel_name("split"), 10.0)["rounds"][3] = math.inf
    path = builder.write(tmp_path / "r.json")
    assert "NaN" in path.read_text()
    aos, *others = read_result(path).cells
    assert (aos.status, aos.moved_bytes, aos.occupancy) == ("measured", None, None)
    assert [cell.status for cell in others] == ["failed", "failed"]


def test_a_row_that_was_not_verified_has_no_time(builder, tmp_path):
    builder.add(kernel_name("aos"), 10.0)["verified"] = 0
    (cell,) = read_result(builder.write(tmp_path / "r.json")).cells
    assert (cell.status, cell.rounds_ns) == ("failed", ())


def test_byte_order_mark_crlf_and_an_accented_path_change_nothing(builder, tmp_path):
    plain = builder.layouts({"aos": 2e5, "soa": 1e5}).write(tmp_path / "r.json")
    saved = tmp_path / "mes résultats à moi.json"
    saved.write_bytes(b"\xef\xbb\xbf" + plain.read_bytes().replace(b"\n", b"\r\n"))
    assert times(saved) == times(plain)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"context": {"layoutbench_schema": 1}, "benchmarks": [{"na', "cut off"),
        (b'name,iterations,real_time\n"BM_sort/8",10,3.0\n', "CSV"),
        (json.dumps(FOREIGN).encode(), "another program's"),
        (b"[1, 2]", "no `benchmarks`"),
        (b"\x89PNG\r\n\x1a\n\xff", "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"context": {"layoutbench_schema": 2}, "benchmarks": []}', "schema 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "r.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"r\.json: .*{cause}"):
        read_result(tmp_path / "r.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"run_type": "aggregate", "aggregate_name": "mean"}, "aggregates only"),
        ({"time_unit": "ms"}, "must be in ns"),
        ({"time_unit": "days"}, r"`benchmarks\[0\].time_unit` is 'days', but must be one of"),
        ({"keys": {"n": "1"}}, r"keys` must contain \['family', 'workload'\]"),
        ({"rounds": 10}, "rounds` is 10, but must be array"),
        ({"moved_bytes": "many"}, "moved_bytes` is 'many', but must be number"),
        ({"name": kernel_name("aos", n="1e3")}, "keys.n` is '1e3'"),
        ({"name": "no_workload"}, "keys` must contain"),
        ({"moved_bytes": "\x1b[2J" + "x" * 10**6}, r"is ' \[2Jx{35}, but"),
    ],
)
def test_a_wrong_row_is_refused_with_its_cause(builder, tmp_path, change, cause):
    builder.add(kernel_name("aos"), 10.0).update(change)
    with pytest.raises(InputError, match=f"{cause}.*; undo any edit, or measure again$"):
        read_result(builder.write(tmp_path / "r.json"))


def test_a_cell_that_appears_twice_is_refused(builder, tmp_path):
    builder.add(kernel_name("aos"), 10.0)
    builder.add(kernel_name("aos"), 20.0)
    with pytest.raises(InputError, match="appears twice"):
        read_result(builder.write(tmp_path / "r.json"))


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "r.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MiB"):
        read_result(tmp_path / "r.json")


def test_a_compressed_result_opens_as_it_is(builder, tmp_path):
    plain = builder.layouts({"aos": 2e5, "soa": 1e5}).write(tmp_path / "r.json")
    packed = tmp_path / "r.json.xz"
    packed.write_bytes(lzma.compress(plain.read_bytes()))
    assert times(packed) == times(plain)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"{}", "not a whole xz file"),
        (lambda: lzma.compress(b"{}")[:-9], "not a whole xz file"),
        (lambda: lzma.compress(bytes(2**20), preset=0) * 65, "limit of 64 MiB"),
    ],
)
def test_a_wrong_compressed_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "r.json.xz").write_bytes(content())
    with pytest.raises(InputError, match=cause):
        read_result(tmp_path / "r.json.xz")


def test_fields_and_statistics_that_other_tools_add_are_ignored(builder, tmp_path):
    plain = times(builder.layouts({"aos": 2e5}).write(tmp_path / "r.json"))
    builder.context["caches"] = [{"level": 1}]
    builder.rows[0] |= {"family_index": 0, "verified": 1.0}
    builder.rows.append({"name": f"{kernel_name('aos')}_mean", "run_type": "aggregate"})
    assert times(builder.write(tmp_path / "r.json")) == plain


def places(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node[:3])
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


def small_document():
    builder = Builder().describe("drift")
    add_kernels(builder, "drift", [("aos", "argument"), ("soa", "argument")])
    steps = Steps(builder).add(SORTED).convert(2, "soa", 1)
    builder.rows.insert(1, builder.rows.pop(-3))
    add_trace(builder, {"aos": counts(), "aos,soa": counts()}, kernel("k", "rW"), group=steps.group)
    builder.more["search"] = {"subjects": [{"workload": "pic", "tried": 3, "failed": []}]}
    return json.loads(json.dumps(builder.document()))


DOCUMENT = small_document()
WRONG_VALUES = [None, True, -1, 0, 1e300, 10**400, math.nan, "", "a/b", "\ud800", [], [[]], {}]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(places(DOCUMENT))), st.sampled_from(WRONG_VALUES))
def test_any_damaged_field_gives_verdicts_or_a_message(tmp_path_factory, place, value):
    node = document = copy.deepcopy(DOCUMENT)
    for key in place[:-1]:
        node = node[key]
    node[place[-1]] = value
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    with contextlib.suppress(InputError):
        verdicts = judge(read_result(path))
        assert all(line.isprintable() for line in terminal_lines(verdicts))
        assert json.loads(verdicts_json([verdicts], []))["results"]

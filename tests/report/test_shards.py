import pytest

from layoutbench.entry import InputError
from layoutbench.report.plots.panels import panel_along
from layoutbench.report.words.notes import remarks, warnings
from layoutbench.results.shards import read_results
from layoutbench.verdicts.judging import judge
from synthetic import Builder


def shard(index, count=3, **context):
    builder = Builder(shard_index=index, shard_count=count, **context)
    return builder.layouts({"aos": 1e6}, fields={"useful_bytes": 1e9}, n=1000 * index)


def read(folder, *builders):
    return read_results([b.write(folder / f"{i}.json") for i, b in enumerate(builders)])


def test_shards_are_one_result_and_missing_ones_are_named(tmp_path):
    (result,) = read(tmp_path, shard(3, 4), shard(1, 4))
    assert [cell.n for cell in result.cells if not cell.is_control] == [1000, 3000]
    assert "Shards 2 and 4 of 4 missing." in warnings(judge(result))


def test_each_shard_keeps_its_own_ceiling(tmp_path):
    first = shard(1, 2, ceilings={"device_copy": 2e12})
    second = shard(2, 2, ceilings={"device_copy": 4e12}, gpu_id="card-b")
    (result,) = read(tmp_path, first, second)
    cells = [cell for cell in result.cells if not cell.is_control]
    assert [cell.share_of_ceiling for cell in cells] == pytest.approx([0.5, 0.25], rel=0.01)
    assert panel_along(cells, "", "n", "layout").reference == {"1000": 2000, "2000": 4000}
    assert any("2 cards" in note for note in remarks(judge(result)))


@pytest.mark.parametrize(
    "other", [{"gpu": "Other"}, {"backend": "host"}, {"build_id": "b"}, {"seed": 2}], ids=str
)
def test_other_devices_and_other_runs_are_never_pooled(tmp_path, other):
    first, second = read(tmp_path, shard(1, 2), shard(2, 2, **other))
    assert (first.missing_shards, second.missing_shards) == ([2], [1])
    assert first.label != second.label


def test_a_repeated_run_stands_beside_the_first(tmp_path):
    labels = [result.label for result in read(tmp_path, shard(1, 1), shard(1, 1))]
    assert labels == ["Test GPU (run 1)", "Test GPU (run 2)"]


def test_shards_that_overlap_are_refused(tmp_path):
    second = shard(1)
    second.context["shard_index"] = 2
    with pytest.raises(InputError, match="both hold"):
        read(tmp_path, shard(1), second)

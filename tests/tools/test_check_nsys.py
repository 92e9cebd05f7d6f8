import pytest

from layoutbench.entry import InputError
from tools.nsight.check_nsys import Event, compare, profiled_times, read_capture


def test_a_time_is_the_median_of_the_timed_kernels_of_all_rounds():
    ranges, kernels = [], []
    for turn, (name, time) in enumerate([("a", 10), ("b", 30), ("a", 40), ("a", 11)]):
        at = 1000 * turn
        ranges += [Event(f"kernel/{name}", at, at + 900), Event("samples", at + 200, at + 800)]
        kernels.append(Event("route_symbol<Drift>", at + 10, at + 190))
        kernels.append(Event("gate", at + 210, at + 400))
        kernels.append(Event("route_symbol<Drift>", at + 400, at + 400 + time))
    assert profiled_times(ranges, kernels) == {"kernel/a": 11, "kernel/b": 30}


@pytest.mark.parametrize(("time", "status"), [(96, 1), (98, 0), (102, 0), (104, 1)])
def test_one_kernel_beyond_the_tolerance_fails(time, status):
    assert compare({"a": 100, "b": 100}, {"a": 100, "b": time}) == status


@pytest.mark.parametrize("ours", [{}, {"a": 100, "b": 100}])
def test_a_missing_time_is_no_pass(ours):
    with pytest.raises(InputError):
        compare(ours, {"a": 100})


def test_a_capture_without_kernels_is_named(tmp_path):
    with pytest.raises(InputError, match="could not trace this GPU"):
        read_capture(tmp_path / "empty.sqlite")

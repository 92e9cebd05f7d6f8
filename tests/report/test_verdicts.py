import pytest

from families import add_kernels
from layoutbench.report.words.findings import findings, reason
from layoutbench.report.words.notes import remarks, warnings
from synthetic import LARGE, Builder, kernel_name

GROUP = "[]"  # The one that Builder.layouts uses when it is given no keys.


def text(verdicts):
    found = (f for workload in verdicts.workloads for f in findings(workload))
    return "\n".join(warnings(verdicts) + ["\n  ".join([f.headline, *f.details]) for f in found])


def headline(verdicts):
    return verdicts.workloads[0].headlines[0]


def test_the_winner_its_ties_and_the_reason_are_stated(tmp_path):
    builder = Builder(noise=0).describe("drift")
    add_kernels(builder, "drift", [(name, "argument") for name in ("aos", "soa", "pitched")])
    verdicts = builder.judge(tmp_path)
    assert (
        "drift, 16.8 M records, by argument, tuned: soa is 1.65x [1.65, 1.65] faster than aos, at "
        "98% of the copy rate. It ties with pitched.\n"
        "  Why: aos moves 40 B per record to use 24; it is bound by memory bandwidth."
    ) in text(verdicts)


def test_each_path_has_its_own_winner_and_a_slower_tuned_path_is_shown(builder, tmp_path):
    for path, aos, soa in (("scalar", 1e5, 2e5), ("tuned", 3e5, 1.5e5)):
        builder.add(kernel_name("aos", path=path), aos)
        builder.add(kernel_name("soa", path=path), soa)
    verdicts = builder.judge(tmp_path)
    assert [contest.choice for contest in verdicts.workloads[0].headlines] == ["aos", "soa"]
    assert "Tuned is slower than scalar on aos (3.00x)." in text(verdicts)
    assert "No control was measured in 1 comparison." in remarks(verdicts)


@pytest.mark.parametrize(
    ("backend", "aos_ns", "winners"),
    [("cuda", 2650, ["soa", "aos"]), ("cuda", 2750, ["soa"]), ("host", 2650, ["soa"])],
)
def test_a_gap_that_starting_a_kernel_explains_is_a_tie(tmp_path, backend, aos_ns, winners):
    builder = Builder(backend=backend)
    builder.layouts({"aos": aos_ns, "soa": 2500}, fields={"resolution_ns": 16}, cache="warm")
    assert headline(builder.judge(tmp_path)).winners == winners


def test_one_huge_cell_does_not_take_the_headline(builder, tmp_path):
    builder.layouts({"aos": 2e5, "soa": 1e5}).layouts({"soa": 1e7}, n=2**31 + 1)
    assert headline(builder.judge(tmp_path)).cell.n == LARGE


def test_a_noisy_leader_does_not_shield_a_beaten_layout(builder, tmp_path):
    builder.layouts({"aos": 2e5, "soa": 1e5})
    builder.add(kernel_name("split"), 0, GROUP, rounds=[2e4, 4e5] * 5)
    contest = headline(builder.judge(tmp_path))
    assert (contest.winners, contest.choice) == (["split", "soa"], "soa")


def test_a_tie_keeps_aos(builder, tmp_path):
    verdicts = builder.layouts({"soa": 0.995e5, "aos": 1e5}).judge(tmp_path)
    assert headline(verdicts).choice == "aos"
    assert "a tie of all 2 layouts; aos runs" in text(verdicts)


def test_a_tie_from_noise_says_what_it_could_hide(tmp_path):
    assert "could be hidden" in text(
        Builder(noise=0.2).layouts({"aos": 1e5, "soa": 1e5}).judge(tmp_path)
    )


def test_skipped_failed_twin_and_control_cells_never_win(builder, tmp_path):
    builder.layouts({"aos": 2e5, "soa": 1e5})
    builder.skip(kernel_name("blocks"), GROUP)
    builder.fail(kernel_name("split"), GROUP)
    builder.rows[-1] |= {"real_time": 0, "rounds": [0] * 10}
    builder.add(kernel_name("pitched"), 1.5e5, GROUP, flags=["above_pin_rate"])
    builder.add(kernel_name("aos", path="tuned_twin"), 5e4, GROUP)
    verdicts = builder.judge(tmp_path)
    (contest,) = verdicts.workloads[0].headlines
    assert list(contest.standings) == ["soa", "pitched", "aos"]
    assert "Left out: blocks (skipped) and split (failed)." in text(verdicts)
    (twin,) = verdicts.workloads[0].twins.values()
    assert twin.ratio.value == pytest.approx(4, rel=0.01)


def groups_with_bad_controls(count, folder):
    builder = Builder()
    for i in range(50):
        builder.layouts({"aos": 1.03e5, "soa": 1e5}, control=1.05 if i < count else 1, n=i + 1)
    builder.layouts({"aos": 1.03e8, "soa": 1e8}, n=LARGE)
    return builder.judge(folder)


def test_one_bad_control_in_fifty_stops_only_its_group(tmp_path):
    verdicts = groups_with_bad_controls(1, tmp_path)
    first, *others = verdicts.workloads[0].contests["layout"]
    assert (first.winners, first.refusal[:9]) == ([], "too noisy")
    assert all(contest.winners == ["soa"] for contest in others)
    assert "1 of 51 controls (benchmarks timed twice) differ" in text(verdicts)


def test_many_bad_controls_widen_the_ties_at_that_duration(tmp_path):
    verdicts = groups_with_bad_controls(5, tmp_path)
    *_, similar, long = verdicts.workloads[0].contests["layout"]
    assert (similar.winners, long.winners) == (["soa", "aos"], ["soa"])
    assert "This run is too noisy: 5 of 51 controls" in text(verdicts)


@pytest.mark.parametrize(
    ("context", "why"), [({"rounds": 1}, "one round"), ({"profile": True}, "a --profile run")]
)
def test_runs_without_intervals_rank_nothing(tmp_path, context, why):
    verdicts = Builder(**context).layouts({"aos": 9e5, "soa": 1e5}).judge(tmp_path)
    assert headline(verdicts).winners == []
    assert f"not ranked: {why}" in text(verdicts)


def test_a_change_of_winner_is_placed_and_swaps_inside_a_tie_are_not(builder, tmp_path):
    for touched, soa in ((16, 2e5), (1, 2e4), (2, 4e4), (4, 8e4)):
        times = {"aos": 1e5, "soa": soa, "pitched": soa * (1.004 if touched == 2 else 0.996)}
        builder.layouts(times, axes=f"touched:{touched}")
    assert (
        "Best layout by touched (route:argument, tuned, cold): soa and pitched win at 1 to 4; "
        "aos wins at 16."
    ) in text(builder.judge(tmp_path))


def test_a_slow_route_is_named_with_its_local_memory(builder, tmp_path):
    builder.layouts({"aos": 3e5}, fields={"local_bytes": 2048})
    builder.add(kernel_name("aos", route="new_route"), 1e5, GROUP, local_bytes=0)
    lines = text(builder.judge(tmp_path))
    assert "Routes: on aos, argument is 3.00x" in lines
    assert "slower than new_route (it has 2048 B of local memory against 0)" in lines


@pytest.mark.parametrize(
    ("slow", "cache", "phrase"),
    [
        ({"moved_bytes": 1e9, "occupancy": 0.25, "registers": 238}, "cold", "238 registers"),
        ({"moved_bytes": 1.2e9}, "cold", "predicts 1.20x"),
        ({"moved_bytes": 2e9, "footprint_bytes": 1e6}, "warm", "served by L2"),
    ],
)
def test_a_gap_that_the_model_does_not_explain_is_called_so(builder, tmp_path, slow, cache, phrase):
    builder.add(kernel_name("aos", cache=cache), 2e6, useful_bytes=1e9, **slow)
    builder.add(kernel_name("soa", cache=cache), 1e6, moved_bytes=1e9, occupancy=1, registers=32)
    verdicts = builder.judge(tmp_path)
    why = reason(verdicts.workloads[0], headline(verdicts))
    assert not why.explained
    assert "does not explain" in why.text
    assert phrase in why.text


@pytest.mark.parametrize(("weight", "choice", "gain"), [(1, "aos", 1), (10, "soa", 21 / 14)])
def test_a_mix_is_ranked_by_weight_times_time(builder, tmp_path, weight, choice, gain):
    builder.layouts({"aos": 2e5, "soa": 1e5, "split": 1}, 1, {"weight": weight}, axes="kernel:push")
    builder.layouts({"aos": 1e5, "soa": 4e5}, 1, {"weight": 1}, axes="kernel:collide")
    (mix,) = builder.judge(tmp_path).workloads[0].mixes
    assert (mix.contest.choice, list(mix.contest.left_out)) == (choice, ["split"])
    assert mix.contest.between("aos", choice).ratio.value == pytest.approx(gain, rel=0.01)


def test_a_mix_that_lacks_a_kernel_is_not_ranked(builder, tmp_path):
    builder.describe("drift", "kernel:collide").layouts(
        {"aos": 2e5, "soa": 1e5}, axes="kernel:push"
    )
    (mix,) = builder.judge(tmp_path).workloads[0].mixes
    assert mix.contest.refusal == "no time for collide"

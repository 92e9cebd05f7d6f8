"""The advice for a whole application, on results whose right answer is known."""

import pytest

from synthetic import LARGE
from synthetic_applications import App, application_advice, solver

BYTES = 40 * LARGE
TEXTURE = "it reads a texture"


def layouts(advice):
    return [array["layout"] for array in advice["arrays"]]


def verdicts(advice):
    return [candidate["verdict"] for candidate in advice["candidates"]]


def one_kernel(times, app=None, **fields):
    app = app or App().struct(groups=[["pos.x pos.y pos.z"]])
    return app.kernel("push", 1.0, times, **fields).candidates(*(t for t in times if t != "aos"))


def test_the_ratio_is_for_all_kernels_and_the_savings_add_up_to_it(tmp_path):
    advice = application_advice(solver(), tmp_path)
    seconds = 0.6 * 0.45 + 0.2 * 0.6 + 0.15 + 0.05 + 0.001
    assert layouts(advice) == ["groups1", "soa", "aos"]
    assert advice["low"] < 1 / seconds < advice["high"] < advice["low"] * 1.01
    assert [a["saves"] for a in advice["arrays"]] == pytest.approx([0.329, 0.08, 0], abs=0.001)
    assert [a["record_bytes"] for a in advice["arrays"]] == [40, 64, 72]
    assert [name.split("/")[3] for name in advice["cells"]] == [
        f"layout:{layout}" for layout in layouts(advice)
    ]


@pytest.mark.parametrize("alone", [{"soa,aos": 0.7, "aos,soa": 0.9}, {"soa,aos": 1.2}, {}])
def test_arrays_of_one_kernel_share_its_saving(tmp_path, alone):
    app = App().struct().numbers().kernel("push", 1.0, {"soa": 0.4, **alone}, [0, 1])
    advice = application_advice(app.candidates("soa,soa"), tmp_path)
    expected = [[0.3, 0.3], [0, 0.6], [0.4, 0.2]][len(alone)]
    assert [a["saves"] for a in advice["arrays"]] == pytest.approx(expected, abs=0.002)


def test_an_array_that_gains_only_after_another_has_its_share(tmp_path):
    times = {"soa": 0.1, "soa,aos": 1.0, "aos,soa": 0.3}
    app = App().struct().numbers().kernel("push", 1.0, times, [0, 1])
    advice = application_advice(app.candidates("soa,soa"), tmp_path)
    assert [a["saves"] for a in advice["arrays"]] == pytest.approx([0.1, 0.8], abs=0.002)


def test_a_row_names_its_layouts_in_the_order_of_the_kernels_arrays(tmp_path):
    app = App().struct().numbers().kernel("push", 1.0, {"soa,aos": 0.5, "aos,soa": 2}, [1, 0])
    advice = application_advice(app.candidates("soa,aos", "aos,soa"), tmp_path)
    assert layouts(advice) == ["aos", "soa"]


@pytest.mark.parametrize(("loser_seconds", "layout"), [(0.1, "soa"), (0.4, "aos")])
def test_the_sum_decides_between_a_kernel_that_gains_and_one_that_loses(
    tmp_path, loser_seconds, layout
):
    app = one_kernel({"soa": 0.5}).kernel("gather", loser_seconds, {"soa": 3.0})
    assert layouts(application_advice(app, tmp_path)) == [layout]


@pytest.mark.parametrize(
    ("copies", "seconds"),
    [
        ({"uploads": 10, "upload_bytes": 10 * BYTES}, 0.1),
        ({"uploads": 1, "upload_bytes": BYTES, "downloads": 4, "download_bytes": 2 * BYTES}, 0.03),
        ({"downloads": 20_000, "download_bytes": 80_000}, 0.1),
    ],
)
def test_copies_cost_a_conversion_of_their_bytes_and_at_least_a_launch(tmp_path, copies, seconds):
    app = one_kernel({"soa": 0.5}, App().struct(**copies)).convert("particles", "soa", 0.01)
    advice = application_advice(app, tmp_path)
    assert advice["conversion_seconds"] == pytest.approx(seconds, rel=0.01)
    assert advice["ratio"] == pytest.approx(1 / (0.5 + seconds), rel=0.01)
    assert advice["arrays"][0]["saves"] == pytest.approx(0.5 - seconds, rel=0.01)


def test_conversions_can_eat_the_gain(tmp_path):
    app = one_kernel({"soa": 0.5}, App().struct(uploads=60, upload_bytes=60 * BYTES))
    (array,) = application_advice(app.convert("particles", "soa", 0.01), tmp_path)["arrays"]
    assert array["layout"] == "aos"
    assert array["because"] == "as SoA it saves 50%, but converting its copies costs 60%"


@pytest.mark.parametrize("row", ["failed", "skipped", None, {"rounds": [0.1]}])
def test_a_candidate_needs_a_time_in_every_kernel_that_it_changes(tmp_path, row):
    app = one_kernel({"soa": 0.2, "aosoa32": 0.8})
    advice = application_advice(app.kernel("tiny", 1e-4, {"soa": row, "aosoa32": 1}), tmp_path)
    assert (layouts(advice), verdicts(advice)) == (["aosoa32"], ["not_measured", "faster"])


@pytest.mark.parametrize(
    "app",
    [
        one_kernel({"soa": 0.5, "aos": "failed"}),
        one_kernel({"soa": 0.5}, control="failed"),
        one_kernel({"soa": 0.5}, control=None),
        one_kernel({"soa": 0.5}, App().struct(uploads=1, upload_bytes=BYTES)),
        one_kernel({"soa": 0.5}, App(rounds=1).struct()),
        one_kernel({"soa": 0.5}, App(profile=True).struct()),
    ],
)
def test_there_is_no_advice_without_the_original_the_control_or_the_conversion(tmp_path, app):
    advice = application_advice(app, tmp_path)
    assert (advice["ratio"], advice["cells"], layouts(advice)) == (None, [], ["aos"])
    assert advice["not_ranked"] == "no other layout could be measured"


@pytest.mark.parametrize(
    ("time", "control", "verdict"),
    [
        (0.98, 1.0, "small"),
        (0.96, 1.0, "faster"),
        (0.92, 0.91, "small"),
        (0.92, 0.94, "small"),
        (0.92, 1.09, "control"),
        (0.85, 0.91, "faster"),
        ({"time": 0.9, "resolution_ns": 2e6}, 1.0, "clock"),
        ({"rounds": [0.5, 1.4] * 5}, 1.0, "noise"),
    ],
)
def test_what_is_a_tie_with_keeping(tmp_path, time, control, verdict):
    advice = application_advice(one_kernel({"soa": time}, control=control), tmp_path)
    assert verdicts(advice) == [verdict]
    assert layouts(advice) == ["soa" if verdict == "faster" else "aos"]
    assert advice["too_noisy"] == (verdict == "noise")
    assert verdict == "faster" or (advice["low"], advice["ratio"], advice["high"]) == (1, 1, 1)


def test_deviations_of_controls_do_not_cancel_and_count_only_where_a_kernel_changes(tmp_path):
    app = one_kernel({"soa": 0.88}, control=0.9).kernel("pull", 1.0, {"soa": 0.93}, control=1.1)
    assert verdicts(application_advice(app, tmp_path)) == ["control"]
    app = App().struct().numbers().kernel("push", 1.0, {"soa": 0.9}).candidates("soa,aos")
    app.kernel("other", 1.0, {"soa": 1.0}, [1], control=1.5)
    assert verdicts(application_advice(app, tmp_path)) == ["faster"]
    assert not app.judge(tmp_path).noise.differing


@pytest.mark.parametrize(
    ("times", "layout"),
    [
        ({"groups1": 0.5, "aosoa32": 0.505, "soa": 0.51}, "soa"),
        ({"groups1": 0.5, "aosoa32": 0.505, "soa": 0.53}, "aosoa32"),
        ({"groups1": 0.5, "aosoa32": 0.53, "soa": 0.53}, "groups1"),
        ({"groups1": 0.96, "soa": 0.98}, "groups1"),
        ({"groups1": 0.5, "aosoa32": 0.55, "soa": {"rounds": [0.4, 0.8] * 5}}, "groups1"),
        ({"soa": {"rounds": [0.1, 2] * 5}, "aosoa32": 0.7}, "aosoa32"),
    ],
)
def test_the_simplest_winner_that_ties_with_the_fastest_is_advised(tmp_path, times, layout):
    assert layouts(application_advice(one_kernel(times), tmp_path)) == [layout]


def test_a_control_that_deviates_does_not_make_a_slower_layout_the_advice(tmp_path):
    app = one_kernel({"groups1": 0.4, "soa": 0.5}, control=1.39)
    assert layouts(application_advice(app, tmp_path)) == ["groups1"]


@pytest.mark.parametrize(
    ("time", "registers", "occupancy", "verdict"),
    [(0.6, 80, 0.375, "occupancy"), (0.4, 80, 0.375, "faster"), (0.9, 48, 0.625, "faster")],
)
def test_a_gain_that_far_more_registers_could_explain_is_in_doubt(
    tmp_path, time, registers, occupancy, verdict
):
    times = {
        "aos": {"registers": 40, "occupancy": 0.75},
        "soa": {"time": time, "registers": registers, "occupancy": occupancy},
    }
    assert verdicts(application_advice(one_kernel(times), tmp_path)) == [verdict]


def test_what_the_rewriting_alone_gains_is_no_part_of_the_gain(tmp_path):
    advice = application_advice(one_kernel({"soa": 0.4}, control=0.8), tmp_path)
    assert advice["ratio"] == pytest.approx(2, rel=0.01)


def test_arrays_get_one_layout_where_that_ties(tmp_path):
    times = {"aosoa32,aosoa32": 0.505, "soa,aosoa32": 0.5}
    app = App().struct().numbers().kernel("push", 1.0, times, [0, 1]).candidates(*times)
    assert layouts(application_advice(app, tmp_path)) == ["aosoa32", "aosoa32"]


def test_an_array_that_adds_little_is_not_changed(tmp_path):
    app = App().struct().numbers().kernel("push", 1.0, {"soa": 0.5})
    app.kernel("relax", 0.02, {"soa": 0.5}, [1]).candidates("soa,soa", "soa,aos", "aos,soa")
    assert layouts(application_advice(app, tmp_path)) == ["soa", "aos"]


@pytest.mark.parametrize(
    ("seconds", "arrays", "verdict"),
    [(0.1, [0], "faster"), (0.16, [0], "unmeasured_kernel"), (0.9, [], "faster")],
)
def test_advice_must_survive_an_unmeasured_kernel_four_times_slower(
    tmp_path, seconds, arrays, verdict
):
    app = one_kernel({"soa": 0.5}).kernel("shade", seconds, arrays=arrays, obstacle=TEXTURE)
    advice = application_advice(app, tmp_path)
    assert verdicts(advice) == [verdict]
    expected = (1 + seconds) / (0.5 + seconds) if verdict == "faster" else 1
    assert advice["ratio"] == pytest.approx(expected, rel=0.01)


def test_a_kernel_that_is_not_selected_is_only_in_the_share_of_the_run(tmp_path):
    app = one_kernel({"soa": 0.5}, App(run={"seconds": 4}).struct())
    advice = application_advice(app.kernel("other", 2.0, selected=False), tmp_path)
    assert (advice["ratio"], advice["share_of_run"]) == (pytest.approx(2, rel=0.01), 0.75)


def test_the_interval_holds_the_true_ratio(tmp_path):
    for seed in range(30):
        app = App(seed=seed, noise=0.05).struct().candidates("soa")
        for rounds, share in ((5, 0.3), (10, 0.9), (30, 0.6)):
            app.rounds = rounds
            app.kernel(f"k{rounds}", 1.0, {"soa": share})
        advice = application_advice(app, tmp_path)
        assert advice["low"] < 3 / 1.8 < advice["high"] < advice["low"] * 1.4


SPILLS = {"aos": {"local_bytes": 64}, "soa": {"time": 0.5, "local_bytes": 0}}
ALL = [*range(9)]


@pytest.mark.parametrize(
    ("times", "use", "because"),
    [
        ({"soa": 0.5}, {}, "push uses 12 B of each 40"),
        ({"soa": 0.5}, {"loads": ALL}, "a warp's load of a field in push falls from 32 sectors to"),
        ({"groups1": 0.5}, {"neighbours": 0}, "push takes scattered records; each falls from 1.2"),
        ({"soa": 0.5}, {"neighbours": 0}, ""),
        ({"soa": 0.5}, {"neighbours": 0, "same_record": 1}, ""),
        ({"aos_aligned": 0.5}, {}, ""),
        (SPILLS, {"neighbours": 0}, ""),
    ],
)
def test_a_reason_is_a_recorded_fact_or_nothing(tmp_path, times, use, because):
    app = App().struct(groups=[["pos.x pos.y pos.z padded"]])
    (array,) = application_advice(one_kernel(times, app, use=use), tmp_path)["arrays"]
    assert array["layout"] != "aos"
    assert array["because"].startswith(because) and bool(array["because"]) == bool(because)


def test_spills_are_a_reason_if_the_control_has_them_too(tmp_path):
    app = one_kernel(SPILLS, use={"neighbours": 0}, control={"local_bytes": 64})
    (array,) = application_advice(app, tmp_path)["arrays"]
    assert array["because"] == "the stack of push falls from 64 B a thread to 0"

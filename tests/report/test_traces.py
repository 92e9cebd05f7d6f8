import json

import pytest
from matplotlib.colors import to_hex

from layoutbench.entry import InputError
from layoutbench.report.plots.fields import COLOURS, UNTOUCHED, fields_used
from layoutbench.report.terminal import terminal_lines
from layoutbench.report.verdict_file import verdicts_json
from layoutbench.report.words.answers import all_answers
from layoutbench.report.words.details import advice_details
from layoutbench.report.words.notes import remarks
from synthetic import LARGE, Builder
from synthetic_programs import Steps
from synthetic_traces import add_trace, counts, kernel, timed

SECTORS = "each warp's load touches 20 sectors in aos and 4 in soa"
UNEXPLAINED = ""


def because(builder, folder):
    (answer,) = all_answers(builder.judge(folder))
    return answer.because


def printed(builder, folder):
    return " ".join(" ".join(terminal_lines(builder.judge(folder))).split())


@pytest.mark.parametrize(
    ("aos", "soa", "cause"),
    [
        (counts(dram=0.8), counts(dram=0.48), "aos moves 40 B per record to use 24"),
        (counts(dram=0.96), counts(dram=0.56), "aos moves 48 B per record, and soa 28 B"),
        (counts(dram=0.6), counts(dram=0.48), "partly, aos moves 30 B per record to use 24"),
        (counts(l1=0.7, load=(4, 20)), counts(), SECTORS),
        (counts(l1=0.7, load=(4, 32)), counts(load=(1, 32)), "aos takes 4.0x as many loads as soa"),
        (counts(l1=0.7), counts(), "warps touch 7.0x the cache lines in aos"),
        (counts(l2=0.7, load=(4, 20)), counts(), "L2 serves 940 MB in aos and 134 MB in soa"),
        (
            counts(l2=0.7, store=(2, 20)),
            counts(),
            "each warp's store touches 20 sectors in aos and 4 in soa",
        ),
        (
            counts(atomic=(12, 3)),
            counts(atomic=(12, 1.2)),
            "each warp's atomic touches 3 sectors in aos and 1.2 in soa",
        ),
        # Of two levels that differ, the busier one is named.
        (counts(l1=0.9, dram=0.5, load=(4, 20)), counts(), SECTORS),
        # No level is busy, so only instructions that account for the whole gap explain it.
        (counts(load=(9, 2)), counts(), "aos takes 2.2x as many loads as soa"),
        (counts(store=(8, 1)), counts(), "aos takes 4.0x as many stores as soa"),
        (counts(load=(7, 2)), counts(), UNEXPLAINED),
        # Five times the sectors, but L1 is mostly idle.
        (counts(l1=0.3, load=(4, 20)), counts(l1=0.06), UNEXPLAINED),
        # DRAM is busy, but hardly less so in the faster layout.
        (counts(dram=0.5), counts(dram=0.46), UNEXPLAINED),
        (counts(dram=0.4), counts(dram=0.5), UNEXPLAINED),
        (counts(atomic=(0.1, 32)), counts(atomic=(0.1, 4)), UNEXPLAINED),
        (counts(l1=0, l2=0, dram=0), counts(l1=0, l2=0, dram=0), UNEXPLAINED),
    ],
)
def test_a_cause_is_given_only_where_the_counts_bear_it_out(tmp_path, aos, soa, cause):
    builder = add_trace(timed({"aos": 1, "soa": 0.6}), {"aos": aos, "soa": soa})
    assert because(builder, tmp_path) == cause
    assert ("sector: 32 B" in printed(builder, tmp_path)) == ("sectors" in cause)


def test_a_gap_under_5_percent_gets_no_reason(tmp_path):
    layouts = {"aos": counts(l1=0.9, load=(4, 20)), "soa": counts()}
    builder = add_trace(timed({"aos": 1, "soa": 0.96}), layouts)
    (result,) = json.loads(verdicts_json([builder.judge(tmp_path)], []))["results"]
    assert "reason" not in result["workloads"][0]["layouts"][0]
    assert "sectors" not in printed(builder, tmp_path)


@pytest.mark.parametrize(
    ("tuned_ms", "cause"), [(0.99, SECTORS), (0.8, "1.25x is possible with no new layout")]
)
def test_sectors_explain_nothing_about_a_loop_that_has_other_sectors(tmp_path, tuned_ms, cause):
    builder = timed({"aos": 1, "aos tuned": tuned_ms, "soa": 0.5})
    add_trace(builder, {"aos": counts(l1=0.7, load=(4, 20)), "soa": counts()})
    assert because(builder, tmp_path).partition(";")[0] == cause


def test_a_layout_that_was_not_replayed_keeps_the_declared_model(tmp_path):
    builder = timed({"aos": 1, "soa": 0.6}, useful_bytes=24 * LARGE, moved_bytes=24 * LARGE)
    builder.rows[0]["moved_bytes"] = 40 * LARGE
    add_trace(builder, {"aos": counts()})
    assert because(builder, tmp_path) == "aos moves 40 B per record to use 24"


@pytest.mark.parametrize(
    ("used", "rate", "flagged"), [(6, 6, False), (23.5, 24, True), (30, 24, True)]
)
def test_rates_count_the_bytes_really_used(tmp_path, used, rate, flagged):
    builder = timed({"aos": 0.1}, useful_bytes=24 * LARGE, flags=["above_pin_rate"])
    verdicts = add_trace(builder, {}, used=used).judge(tmp_path)
    (cell,) = verdicts.result.cells
    assert cell.bytes_per_second == pytest.approx(rate * LARGE / 1e-4)
    assert (cell.useful_bytes, "above_pin_rate" in cell.flags) == (24 * LARGE, flagged)
    assert any("really used" in line for line in remarks(verdicts)) != flagged


def traced_program(times, layouts, *kernels, types=("Particle", "Cell")):
    steps = Steps(Builder(noise=0), types=types).add(times)
    return add_trace(steps.builder, layouts, *kernels, group=steps.group)


def test_a_program_says_why_its_main_type_matters_and_why_soa_is_a_trap(tmp_path):
    times = {"aos": 1.3, "aos,soa": 5, "aos,aos_aligned": 1}
    layouts = {
        "aos": counts(l1=0.9, load=(18, 32)),
        "aos,aos_aligned": counts(
            l1=0.5, dram=0.5, load=(6, 32), atomic=(12, 8), atomics_same_address=9 * LARGE
        ),
        "aos,soa": counts(dram=4),
    }
    text = printed(traced_program(times, layouts), tmp_path)
    assert "Why Cell matters: aos takes 3.0x as many loads as aos_aligned." in text
    assert "than as aos_aligned: DRAM moves 3.36 GB in soa and 419 MB in aos_aligned." in text
    assert "75% of the atomics collide within their warp" in text


@pytest.mark.parametrize(("l1", "row"), [(0.7, SECTORS), (0.1, UNEXPLAINED)])
def test_a_program_of_one_type_has_the_cause_in_its_row(tmp_path, l1, row):
    layouts = {"aos": counts(l1=l1, load=(4, 20)), "soa": counts()}
    builder = traced_program({"aos": 1, "soa": 0.5}, layouts, types=("Site",))
    assert because(builder, tmp_path) == row
    assert "Why Site matters" not in printed(builder, tmp_path)


@pytest.mark.parametrize(
    ("aos", "cost_ns", "row"),
    [
        ((96, 0, 0.25), 3, "aos takes 96 registers, not 40, so fewer threads run"),
        ((40, 64, 0.75), 3, "aos puts 64 B on each thread's stack"),
        ((42, 0, 0.75), 3, UNEXPLAINED),
        # A sixth fewer threads cannot double the time.
        ((48, 0, 0.625), 3, UNEXPLAINED),
        # The other kernel has more of the traffic.
        ((96, 64, 0.25), 1, UNEXPLAINED),
    ],
)
def test_where_traffic_explains_nothing_the_main_kernel_of_a_step_may(tmp_path, aos, cost_ns, row):
    names = ("registers", "local_bytes", "occupancy")
    compiled = {"aos": aos, "soa": (40, 0, 0.75)}
    main = kernel("main", "r") | {
        "layouts": {"aos": counts(cost_ns=cost_ns)},
        "compiled": {name: dict(zip(names, own, strict=True)) for name, own in compiled.items()},
    }
    other = kernel("other", "r") | {"layouts": {"aos": counts(cost_ns=2)}}
    layouts = dict.fromkeys(compiled, counts())
    builder = traced_program({"aos": 1, "soa": 0.5}, layouts, main, other, types=("Site",))
    assert because(builder, tmp_path) == row


@pytest.mark.parametrize(("l2", "cause"), [(0.5, "aos takes 64 registers"), (1.1, "L2 serves")])
def test_occupancy_comes_before_an_l2_that_may_not_be_busy(tmp_path, l2, cause):
    builder = timed({"aos": 1, "soa": 0.75}, registers=48, occupancy=0.625)
    builder.rows[0] |= {"registers": 64, "occupancy": 0.5}
    add_trace(builder, {"aos": counts(l2=l2), "soa": counts(l2=l2 * 0.75)})
    assert because(builder, tmp_path).startswith(cause)


@pytest.mark.parametrize(
    ("uses", "l2", "pays"),
    [
        ("RRRw-", 0.6, True),
        ("RRRw-", 0.3, False),  # The gathers hit the cache.
        ("rrrw-", 0.6, False),
        ("R-rw-", 0.6, False),  # That is soa.
        ("RRRRR", 0.6, False),  # That is aos.
        ("RRR--", 0.6, False),  # That is split.
    ],
)
def test_a_search_is_suggested_for_costly_gathers_that_no_preset_groups(tmp_path, uses, l2, pays):
    layouts = dict.fromkeys(("aos", "soa"), counts(l2=l2))
    builder = add_trace(timed({"aos": 1, "soa": 0.5}), layouts, kernel("k", uses))
    line = "--search may pay: f0, f1 and f2 of Body are gathered together."
    assert (line in printed(builder, tmp_path)) == pays
    builder.more["search"] = {"subjects": [{"workload": "drift", "tried": 1}]}
    assert "--search" not in printed(builder, tmp_path)


def test_one_line_says_why_there_is_no_trace(tmp_path):
    builder = timed({"aos": 1, "soa": 0.5})
    before = terminal_lines(builder.judge(tmp_path))
    builder.context["trace_note"] = "the toolkit lacks the Sanitizer API"
    added = [line for line in terminal_lines(builder.judge(tmp_path)) if line not in before]
    assert added == ["No trace of the accesses: the toolkit lacks the Sanitizer API."]


def test_the_picture_has_each_kernels_use_of_each_record_type(tmp_path):
    kernels = kernel("Push", "u-", "RR", "r"), kernel("Deposit", "r-", "-A")
    builder = traced_program({"aos": 1, "soa": 2}, {}, *kernels, types=("Particle", "Cell", "int"))
    verdicts = builder.judge(tmp_path)
    particle, cell = fields_used(verdicts, verdicts.workloads[0]).axes
    assert [label.get_text() for label in cell.get_yticklabels()] == ["Push", "Deposit"]
    kinds = {colour: kind for kind, colour in COLOURS.items()} | {UNTOUCHED: "-"}

    def boxes(axes):
        return [kinds[to_hex(p.get_facecolor())] + "!" * bool(p.get_hatch()) for p in axes.patches]

    assert boxes(particle) == ["updated", "-", "read", "-"]
    assert boxes(cell) == ["read!", "read!", "-", "atomic!"]


def test_a_record_of_200_fields_is_drawn_in_stretches(tmp_path):
    builder = timed({"aos": 1, "soa": 0.5})
    builder.workloads.clear()
    add_trace(
        builder.describe("drift", accesses=["read"] * 200), {}, kernel("k", "R" * 4 + "r" * 96)
    )
    verdicts = builder.judge(tmp_path)
    (axes,) = fields_used(verdicts, verdicts.workloads[0]).axes
    assert [t.get_text() for t in axes.get_xticklabels()] == [
        "f0 to f3",
        "f4 to f99",
        "f100 to f199",
    ]


def test_a_damaged_trace_is_refused_with_the_field(tmp_path):
    with pytest.raises(InputError, match=r"`traces\[0\].layouts.aos.dram_bytes` is 'many'"):
        add_trace(timed({"aos": 1}), {"aos": counts(dram_bytes="many")}).judge(tmp_path)


def test_the_details_say_why_both_aos_and_soa_lose(tmp_path):
    layouts = {"aos": counts(), "soa": counts(dram=3.2), "aos_aligned": counts(dram=0.8)}
    builder = add_trace(timed({"aos": 1.5, "soa": 4, "aos_aligned": 1}), layouts)
    (workload,) = builder.judge(tmp_path).workloads
    assert [line for line in advice_details(*workload.advice, []) if "At its" in line] == [
        "At its fastest, aos takes 1.50x as long.",
        "At its fastest, soa takes 4.0x as long: soa moves 160 B per record, and aos_aligned 40 B.",
    ]

"""The advice on seeded results, judged by the check that shares no code with it."""

import random

from layoutbench.report.verdict_file import verdicts_json
from synthetic import Builder, kernel_name
from tools.audit import check_advice


def drawn_result(seed):
    """Ragged, noisy and full of near ties; one in three is a mix."""
    draw = random.Random(seed)
    builder = Builder(seed, noise=draw.choice([0, 0.002, 0.02, 0.2]))
    for axes in ["kernel:a", "kernel:b"] if seed % 3 == 0 else [""]:
        fields = {"weight": draw.choice([0.5, 1, 8]), "resolution_ns": 500}
        scale_ns = draw.choice([4e3, 1e5, 1e7])
        for layout in ("aos", "soa", "per_member", "aosoa8"):
            for route in ["argument", *draw.sample(["symbol", "nested"], draw.randrange(3))]:
                for path in ("scalar", "tuned"):
                    time_ns = scale_ns * draw.choice([1, 1.007, 1.014, 1.025, 1.04, 1.5, 8])
                    name = kernel_name(layout, route=route, path=path, axes=axes)
                    rounds = builder.add(name, time_ns, axes, **fields)["rounds"]
                    for _ in range(draw.choice([0, 0, 0, 2])):
                        rounds[draw.randrange(10)] *= 10
                    builder.rows[-1]["real_time"] = check_advice.time_of([builder.rows[-1]])
    return builder


def test_on_drawn_results_the_advice_is_always_the_fastest_or_a_tie(tmp_path, capsys):
    for seed in range(150):
        verdicts = tmp_path / "verdicts.json"
        verdicts.write_text(verdicts_json([drawn_result(seed).judge(tmp_path)], []))
        status = check_advice.main([str(tmp_path / "judged.json"), str(verdicts)])
        assert status == 0, (seed, capsys.readouterr().out.splitlines()[-3:])

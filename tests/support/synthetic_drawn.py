"""Seeded results that are ragged, noisy and full of near ties."""

import itertools
import random
import statistics

from synthetic import Builder, kernel_name
from synthetic_programs import Steps

NOISES = [0, 0.002, 0.02, 0.2]
SLOWDOWNS = [1, 1.007, 1.014, 1.025, 1.04, 1.5, 8]


def drawn_body(seed):
    """One in three is a mix."""
    draw = random.Random(seed)
    builder = Builder(seed, noise=draw.choice(NOISES))
    for axes in ["kernel:a", "kernel:b"] if seed % 3 == 0 else [""]:
        fields = {"weight": draw.choice([0.5, 1, 8]), "resolution_ns": 500}
        scale_ns = draw.choice([4e3, 1e5, 1e7])
        for layout in ("aos", "soa", "per_member", "aosoa8"):
            for route in ["argument", *draw.sample(["symbol", "nested"], draw.randrange(3))]:
                for path in ("scalar", "tuned"):
                    name = kernel_name(layout, route=route, path=path, axes=axes)
                    row = builder.add(name, scale_ns * draw.choice(SLOWDOWNS), axes, **fields)
                    for _ in range(draw.choice([0, 0, 0, 2])):
                        row["rounds"][draw.randrange(10)] *= 10
                    row["real_time"] = statistics.median(row["rounds"])
    return builder


def drawn_program(seed):
    threes = itertools.product(["aos", "soa", "blocks"], repeat=3)
    mixed = [",".join(three) for three in threes if len(set(three)) > 1]
    draw = random.Random(seed)
    steps = Steps(Builder(seed, noise=draw.choice(NOISES)), types=("Particle", "Cell", "Ray"))
    choices = ["aos", "soa", "aos symbol", "soa symbol", *draw.sample(mixed, 10)]
    steps.add({choice: draw.choice(SLOWDOWNS) for choice in choices})
    return steps.add({"aos": 0.5}, "/twin:1").add({"soa": 0.5}, "/kernel:Push").builder

"""Each family of cells as a run would measure it, for a `synthetic.Builder`."""

import itertools

from synthetic import BUS, CEILING, L2_BYTES, LARGE, LAYOUTS, MOVED, ROUTES, kernel_name


def _launch_ns(layout, n):
    return 3000 + n * MOVED.get(layout, 24) / CEILING * 1e9


def add_kernels(builder, workload, cross, axes="", n=LARGE, caches=("cold",), penalty=None):
    group, first = f"kernel/{workload}/{axes}/n:{n}", len(builder.rows)
    for (layout, route), path, cache in itertools.product(cross, ("scalar", "tuned"), caches):
        name = kernel_name(layout, workload, route, path, axes, n=n, cache=cache)
        if route == "texture":
            builder.skip(name, group)
            continue
        in_l2 = cache == "warm" and n * 20 < L2_BYTES
        time_ns = _launch_ns(layout, n / 2 if in_l2 else n) * (1.06 if path == "scalar" else 1)
        time_ns *= penalty(layout, route) if penalty else 1
        moved = n * MOVED.get(layout, 24)
        sizes = {"useful_bytes": 24 * n, "moved_bytes": moved, "footprint_bytes": moved // 2}
        builder.add(name, time_ns, group, **sizes, registers=32, occupancy=1, resolution_ns=500)
    original = builder.rows[first]
    name = original["name"].replace("/manual_time", "/control:1")
    builder.add(name, original["real_time"], group, resolution_ns=500)


def add_conversions(builder, workload, n=LARGE):
    for layout, (method, slowness) in itertools.product(
        LAYOUTS[1:], {"library": 1.02, "naive": 1.5}.items()
    ):
        for ends in (f"from:aos/to:{layout}", f"from:{layout}/to:aos"):
            name = f"convert/{workload}/{ends}/method:{method}/n:{n}"
            builder.add(name, slowness * 40e9 * n / CEILING, f"c/{workload}", useful_bytes=40 * n)


def add_steps(builder, workload, routes=("argument",), n=LARGE, whole_error=None):
    def add(keys, time_ns):
        builder.add(f"step/{workload}/{keys}/n:{n}", time_ns, f"step/{workload}")

    bus_ns, convert_ns = 20e9 * n / BUS, 41e9 * n / CEILING
    add("part:up", bus_ns)
    add("part:down", bus_ns)
    for layout, part in itertools.product(LAYOUTS[1:], ("convert", "back")):
        add(f"layout:{layout}/part:{part}", convert_ns)
    for layout, route in itertools.product(LAYOUTS, routes):
        add(f"layout:{layout}/route:{route}/part:launch", _launch_ns(layout, n))
        for k in (1, 10, 100):
            time_ns = 2 * bus_ns + 2 * convert_ns * (layout != "aos") + k * _launch_ns(layout, n)
            time_ns *= (whole_error or {}).get(layout, 1)
            add(f"layout:{layout}/route:{route}/part:whole/launches:{k}", time_ns)


def add_transfers(builder, workload, routes=("argument",), n=LARGE):
    choices = [f"layout:{layout}/route:{route}" for layout in LAYOUTS for route in routes]
    for choice, direction, (host, slowness) in itertools.product(
        ["method:memcpy", *choices], ("h2d", "d2h"), {"pinned": 1, "pageable": 6}.items()
    ):
        name = f"transfer/{workload}/{choice}/direction:{direction}/host:{host}/n:{n}"
        builder.add(name, slowness * 20e9 * n / BUS, f"t/{workload}", useful_bytes=20 * n)


def add_bus_and_launches(builder):
    size = 2**26
    for method, pieces in itertools.product(("each", "batch", "slab"), (5, 4096)):
        name = f"transfer/pieces/method:{method}/pieces:{pieces}/bytes:{size}"
        builder.add(name, size / 50 + 2000 * pieces * (method != "slab"), "p", useful_bytes=size)
    for route, cost, size in itertools.product(ROUTES[:4], ("launch", "device"), (64, 4096, 16384)):
        name = f"launch/params/route:{route}/cost:{cost}/update:every/via:stream/bytes:{size}"
        builder.add(name, 3800 + 2400 * (route != "argument") + size / 10, "launch")


def suite(builder, cross_workloads=("drift",)):
    """About as many cells as a quick run, and 1,100 more for each further workload."""
    builder.add("ceiling/device_copy/bytes:1073741824", 2**31 / 3000, "top", useful_bytes=2**31)
    on_argument = [(layout, "argument") for layout in LAYOUTS]
    sparse = on_argument + list(itertools.product(("aos", "soa"), ROUTES[1:]))
    for workload in cross_workloads:
        both = ("cold", "warm")
        add_kernels(builder, workload, list(itertools.product(LAYOUTS, ROUTES)), caches=both)
        for power in range(10, 24, 2):
            add_kernels(builder, workload, on_argument, n=2**power, caches=both)
        add_transfers(builder, workload, ROUTES[:6])
        add_conversions(builder, workload)
        add_steps(builder, workload, ROUTES[:6])
        builder.describe(workload)
    variants = {
        "nbody": [""],
        "population": [""],
        "fields": [f"touched:{k}" for k in (1, 2, 4, 8, 16)],
        "gather": [f"index:{index}" for index in ("sequential", "local", "random")],
        "grid": [f"op:{op}/width:{w}" for op in ("stencil", "first_column") for w in (8192, 8190)],
        "md": [f"params:{size}" for size in (64, 4096, 61440)],
        "lookup": ["access:uniform", "access:divergent"],
    }
    for workload, axes in ((w, axes) for w in variants for axes in variants[w]):

        def penalty(layout, route, axes=axes):
            if axes == "access:divergent" and route in ("argument", "constant", "grid_constant"):
                return 17
            return 7 if axes == "index:random" and layout not in MOVED else 1

        add_kernels(builder, workload, sparse, axes, penalty=penalty)
        builder.describe(workload, axes)
    for record in ("floats5", "floats59", "mesh56", "particle136", "weights18"):
        add_conversions(builder, record)
    add_bus_and_launches(builder)
    return builder

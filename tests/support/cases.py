"""Cases that several files of tests use."""

from support.program import fluid_case, inlet, output


def busy_case(dimensions, side, precision):
    rest = [0] * (dimensions - 2)
    cells = [75, 131] if dimensions == 2 else [37, 29, 51]
    return fluid_case(
        [n / 30 for n in cells],
        cells,
        viscosity=0.02 if side == "slip" else 1e-4,
        fluid={"precision": precision, "acceleration": ["0.1 * sin(3 * x + t)", "0.2 * y", *rest]},
        time={"steps": 157},
        boundary={"all": side, "x_min": inlet("(1 + 0.2 * sin(4 * y)) * min(4 * t, 1)", 0, *rest), "x_max": "outlet"},
        body=[
            {"name": "ball", "shape": "sphere", "center": [0.5, 0.1] + [0.8] * len(rest), "radius": 0.25},
            {
                "shape": "cylinder",
                "center": [0.9, 0.6] + [0.8] * len(rest),
                "radius": 0.3,
                "axis": [1, 1, *rest],
                "length": 1e-3,
            },
        ],
        output=[
            output("force", body="ball"),
            output("totals"),
            output("line", samples=999, fields=["vorticity"], to=[0.9] * dimensions, **{"from": [0] * dimensions}),
        ],
    )


def porous_case(dimensions):
    """With no outlet, and many closed pockets."""
    cells = [45, 83, 1] if dimensions == 2 else [21, 38, 43]
    rest = [0] * (dimensions - 2)
    level = "0.25 - sin(19 * x) * sin(17 * y + 1)" + (" * cos(13 * z)" if dimensions == 3 else "")
    return fluid_case(
        [n / 40 for n in cells[:dimensions]],
        cells[:dimensions],
        viscosity=0.01,
        fluid={"acceleration": [1, "0.3 * cos(9 * t)", *rest]},
        time={"steps": 131},
        boundary={"all": "periodic"},
        body=[
            {"name": "grains", "shape": "formula", "inside": level},
            {"name": "shell", "shape": "formula", "inside": "abs(sqrt((x - 0.26)^2 + (y - 0.5)^2) - 0.2) - 1e-3"},
        ],
        output=[output("force", body="grains", every=10), output("totals", every=50)],
    )


def with_tracers(case):
    size = case["domain"]["size"]
    everywhere = {"shape": "box", "lower": [0] * len(size), "size": size}
    heavy = {"diameter": 0.01, "density": 50, "gravity": [0, -30, 5][: len(size)]}
    tracers = [{"name": "dye", "count": 300} | everywhere, {"name": "sand", "count": 200} | everywhere | heavy]
    return case | {"tracer": tracers, "output": [*case["output"], output("track", species=["dye", "sand"], every=45)]}


def vessel_case(dimensions, precision="float32"):
    """With openings of each kind, a body that slides, and means."""
    cells = [61, 70] if dimensions == 2 else [33, 38, 19]
    size = [n / cells[0] for n in cells]

    def point(x, y, z):
        return [x, y, z][:dimensions]

    axis = point(0.6, 0.7, 0.1)
    ends = [point(0.5 + 0.42 * way * 0.6, 0.58 + 0.42 * way * 0.7, 0.29 + 0.42 * way * 0.1) for way in (-1, 1)]
    mean = {"average_from": 0.08}
    return fluid_case(
        size,
        cells,
        viscosity=0.01,
        fluid={"precision": precision, "speed": 1.5},
        time={"steps": 203, "step": 7e-4},
        boundary={"all": "wall"},
        body=[
            {"shape": "cylinder", "center": point(0.5, 0.58, 0.29), "radius": 0.2, "axis": axis, "invert": True},
            {"name": "ball", "shape": "sphere", "center": point(0.5, 0.6, 0.3), "radius": 0.08}
            | {"surface_velocity": point("5 * (y - 0.6) * cos(9 * t)", "5 * (0.5 - x) * cos(9 * t)", 0)},
        ],
        opening=[
            {"center": ends[0], "normal": axis, "radius": 0.21, "flow_rate": "0.05 * (1 + sin(30 * t))"},
            {"center": ends[1], "normal": [-a for a in axis], "radius": 0.3, "pressure": "0.3 * t"},
        ],
        output=[
            output("force", body="ball", every=7, **mean),
            output("totals", every=50, **mean),
            output("flux", center=ends[1], normal=axis, every=40),
            output("flux", name="mean_flux", center=point(0.5, 0.58, 0.29), normal="y", radius=0.3, **mean),
            output("line", samples=99, fields=["vorticity", "pressure"], to=ends[1], **{"from": ends[0]}, **mean),
            output("snapshot", fields=["velocity", "vorticity"], **mean),
        ],
    )

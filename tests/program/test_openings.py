"""Openings and fluxes, in tubes at any angle."""

import numpy as np
import pytest
from support import meshes
from support.program import fluid_case, inlet, output

RADIUS = 1e-3
VISCOSITY = 4e-6
DENSITY = 1060


class Pipe:
    """20 cells across, from the origin on."""

    def __init__(self, direction, length=8 * RADIUS, cells=20):
        self.axis = np.array(direction) / np.linalg.norm(direction)
        self.length = length
        self.spacing = 2 * RADIUS / cells
        self.body = {"shape": "cylinder", "center": 0 * self.axis, "radius": RADIUS, "axis": self.axis, "invert": True}

    def flux(self, name, share, **keys):
        return output("flux", name=name, center=share * self.length * self.axis, normal=self.axis, **keys)

    def case(self, start, end, **tables):
        lower = np.minimum(self.length * self.axis, 0) - 1.237 * RADIUS
        cells = np.ceil((abs(self.length * self.axis) + 2.5 * RADIUS) / self.spacing).astype(int)
        openings = [
            {"center": 0 * self.axis, "normal": self.axis, "radius": RADIUS} | start,
            {"center": self.length * self.axis, "normal": -self.axis, "radius": RADIUS} | end,
        ]
        fluxes = [self.flux(name, share) for name, share in [("in", 0), ("middle", 0.5), ("out", 1)]]
        defaults = {"boundary": {"all": "wall"}, "body": [self.body], "output": fluxes, "time": {"until_steady": 1e-4}}
        sizes = {"lower": lower, "viscosity": VISCOSITY, "density": DENSITY}
        return fluid_case(cells * self.spacing, cells, opening=openings, **sizes, **defaults | tables)

    def resistance(self):
        return 8 * VISCOSITY * DENSITY * self.length / (np.pi * RADIUS**4)


def flow_at_reynolds(number):
    return number * VISCOSITY * np.pi * RADIUS / 2


def flows_and_pressures(results):
    rows = [results.last(name)[0] for name in ("in", "middle", "out")]
    return np.array([row["flow_rate"] for row in rows]), np.array([row["mean_pressure"] for row in rows])


@pytest.mark.parametrize(
    ("direction", "reynolds"), [([1, 0, 0], 1), ([1, 0.45, 0.2], 1), ([1, 1, 1], 30), ([0.1, -1, 0.6], 100)]
)
def test_a_flow_rate_gives_the_drop_of_hagen_and_poiseuille(meanfree, direction, reynolds):
    pipe = Pipe(direction)
    flow = flow_at_reynolds(reynolds)
    results = meanfree.run(pipe.case({"flow_rate": flow}, {"pressure": 1e4}))
    flows, pressures = flows_and_pressures(results)
    print(results.summary["steps"], flows / flow, (pressures - 1e4) / (flow * pipe.resistance()))
    assert results.summary["steady"]
    np.testing.assert_allclose(flows, flow, rtol=2e-3)
    np.testing.assert_allclose((pressures - 1e4) / (flow * pipe.resistance()), [1, 0.5, 0], atol=0.03)


@pytest.mark.parametrize("is_closed", [False, True])
def test_pressures_drive_the_flow_through_a_mesh(meanfree, tmp_path, is_closed):
    turn = np.radians(25)
    pipe = Pipe([np.cos(turn), np.sin(turn), 0])
    triangles = meshes.tube(RADIUS, 0, pipe.length)
    if is_closed:
        rims = [triangles[:96, :2], triangles[:96, 1::-1] + [pipe.length, 0, 0]]
        caps = [np.concatenate([rim[:, ::-1], rim[:, :1] * [1, 0, 0]], axis=1) for rim in rims]
        triangles = np.concatenate([triangles, *caps])
    file = meshes.write_stl(tmp_path / "tube.stl", triangles)
    pipe.body = {"shape": "stl", "file": file, "rotate": [0, 0, 25], "invert": True}
    flow = flow_at_reynolds(10)
    wider = {"radius": 1.2 * RADIUS}
    results = meanfree.run(pipe.case({"pressure": flow * pipe.resistance()} | wider, {"pressure": 0}))
    flows, _ = flows_and_pressures(results)
    print(flows / flow)
    np.testing.assert_allclose(flows, flow, rtol=0.03)
    assert np.ptp(flows) < 2e-3 * flow


def bessel(order, z):
    angle = (np.arange(200) + 0.5) * np.pi / 200
    return np.cos(order * angle - np.multiply.outer(z, np.sin(angle))).mean(axis=-1)


@pytest.mark.parametrize("driver", ["flow_rate", "pressure"])
def test_a_pulse_has_the_profile_of_womersley(meanfree, driver):
    pipe = Pipe([1, 0.45, 0.2])
    omega = VISCOSITY * (4 / RADIUS) ** 2
    period = 2 * np.pi / omega
    across = RADIUS * np.cross(pipe.axis, [0, 0, 1]) / np.linalg.norm(np.cross(pipe.axis, [0, 0, 1]))
    middle = pipe.axis * pipe.length / 2
    line = {"from": middle - 0.95 * across, "to": middle + 0.95 * across, "samples": 39, "fields": ["velocity"]}
    k = 4 * 1j**1.5
    flow = flow_at_reynolds(10)
    core = flow / (np.pi * RADIUS**2) / (1 - 2 * bessel(1, k) / (k * bessel(0, k)))
    drop = 1j * omega * DENSITY * core * pipe.length
    wave = flow if driver == "flow_rate" else drop
    start = {driver: f"{abs(wave)} * sin({omega} * t + {np.angle(wave)})"}
    outputs = [output("line", interval=period / 8, **line)]
    rows = meanfree.run(pipe.case(start, {"pressure": 0}, time={"end": 3 * period}, output=outputs)).table("line")
    rows = rows[rows["time"] > 2 * period]
    radii = np.linalg.norm(np.stack([rows[a] for a in "xyz"], axis=1) - middle, axis=1) / RADIUS
    exact = (core * (1 - bessel(0, k * radii) / bessel(0, k)) * np.exp(1j * omega * rows["time"])).imag
    found = np.stack([rows[f"velocity_{a}"] for a in "xyz"], axis=1) @ pipe.axis
    print(abs(found - exact).max() / abs(exact).max())
    assert abs(found - exact).max() < 0.03 * abs(exact).max()


def test_flow_rates_at_both_ends_of_a_channel_on_the_faces(meanfree):
    ends = [{"center": [x, 0.5], "normal": [way, 0], "radius": 2, "flow_rate": way} for x, way in [(0, 1), (3, -1)]]
    case = fluid_case([3, 1], [90, 30], viscosity=0.02, time={"until_steady": 1e-5}, boundary={"all": "wall"})
    line = output("line", samples=11, fields=["velocity"], to=[0, 1], **{"from": [0, 0]})
    results = meanfree.run(case | {"opening": ends, "output": [line, output("flux", center=[3, 0], normal="x")]})
    rows = results.last("line")
    np.testing.assert_allclose(rows["velocity_x"], 6 * rows["y"] * (1 - rows["y"]), atol=0.015)
    assert results.last("flux")["flow_rate"] == pytest.approx(1, rel=1e-3)


def test_a_flux_on_faces_and_across_a_sliding_wall(meanfree):
    case = fluid_case([2, 1], [32, 16], viscosity=0.5, density=3, time={"until_steady": 1e-5})
    lid = {"kind": "wall", "velocity": [1, 0]}
    sections = {"left": ([0, 0], "x"), "right": ([2, 1], [-1, 0]), "tilted": ([1, 0.5], [1, 0.6])}
    case["output"] = [output("flux", name=name, center=at, normal=normal) for name, (at, normal) in sections.items()]
    results = meanfree.run(case | {"boundary": {"x": "periodic", "y_min": "wall", "y_max": lid}})
    assert [results.last(name)["flow_rate"][0] for name in sections] == pytest.approx([0.5, -0.5, 0.5], rel=5e-3)

    faces = {"y": "wall", "x_min": inlet("6 * y * (1 - y)", 0), "x_max": {"kind": "outlet", "pressure": 7}}
    results = meanfree.run(case | {"boundary": faces})
    assert [results.last(name)["flow_rate"][0] for name in sections] == pytest.approx([1, -1, 1], rel=5e-3)
    assert [results.last(name)["mean_pressure"][0] for name in sections] == pytest.approx([43, 7, 25], abs=0.5)


def test_tracers_leave_through_an_opening(meanfree):
    pipe = Pipe([1, 0.45, 0.2], length=4 * RADIUS, cells=10)
    flow = flow_at_reynolds(10)
    dye = {"name": "dye", "count": 50, "shape": "sphere", "center": RADIUS * pipe.axis, "radius": 0.7 * RADIUS}
    time = {"end": 2 * pipe.length * np.pi * RADIUS**2 / flow}
    case = pipe.case({"flow_rate": flow}, {"pressure": 0}, time=time, tracer=[dye])
    assert meanfree.run(case).summary["particles"] == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("opening.1.normal=[1, 0.45, 0.2]", "'normal' must point into the fluid"),
        ("opening.0.pressure=1", "either a 'flow_rate'"),
        ("opening.0.center=[1, 0, 0]", "opening.0.center"),
        ("opening.0.normal=[0, 0, 0]", "no direction"),
        ("opening.0.flow_rate='x'", "cannot vary with x"),
        ("opening.1={center=[0.002, 0.0009, 0.0004], normal=[-1, -0.45, -0.2], radius=0.002, flow_rate=0}", "no way"),
        ("output.0={name='a', kind='flux', center=[0.003, -0.001, -0.001], normal='x', radius=2e-4}", "no fluid"),
    ],
)
def test_mistakes_are_named(meanfree, change, message):
    case = Pipe([1, 0.45, 0.2], length=4 * RADIUS, cells=10).case({"flow_rate": 1e-8}, {"pressure": 0})
    assert message in meanfree.refuse(case, change)

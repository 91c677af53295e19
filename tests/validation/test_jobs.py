"""Flows of the kinds that people come with, at full size. Each prints its figures."""

import numpy as np
import pytest
from support.program import EXAMPLES, fluid_case, inlet, output


@pytest.mark.parametrize("cells", [16, 24])
def test_the_mean_drag_of_a_sphere_at_re_10000(meanfree, cells):
    case = fluid_case(
        [8, 5, 5],
        [8 * cells, 5 * cells, 5 * cells],
        lower=[-2.5, -2.5, -2.5],
        viscosity=1e-4,
        time={"end": 40},
        initial={"velocity": [1, 0, 0]},
        boundary={"all": "slip", "x_min": inlet(1, 0, 0), "x_max": "outlet"},
        body=[{"name": "ball", "shape": "sphere", "center": [0, 0.003, 0.007], "radius": 0.5}],
        output=[output("force", body="ball", average_from=15)],
    )
    drag = meanfree.run(case).last("force")["force_x"][0] / (np.pi / 8)
    print(f"drag coefficient at {cells} cells across: {drag:.3f}")
    assert 0.35 < drag < 0.55


def test_the_mean_forces_on_a_car_settle(meanfree):
    results = meanfree.run(EXAMPLES / "car.toml")
    means = results.table("mean_force")
    print(f"mean drag and lift: {means['force_x'][-1]:.4f} N, {means['force_z'][-1]:.4f} N")
    assert np.ptp(means["force_x"][-4:]) < 0.03 * means["force_x"][-1]
    assert abs(means["force_y"][-1]) < 0.05 * means["force_x"][-1]


def test_all_that_enters_an_artery_leaves_it(meanfree):
    results = meanfree.run(EXAMPLES / "artery.toml")
    trunk, left, right = (results.table(name)["flow_rate"][-40:] for name in ("trunk", "left", "right"))
    gaps = left + right - trunk
    print(f"{left.sum() / trunk.sum():.1%} goes left; off by {gaps.mean() / trunk.mean():.2%} in a beat", end=" ")
    print(f"and by {abs(gaps).max() / trunk.max():.2%} of the peak at most")
    assert trunk.mean() == pytest.approx(2e-6, rel=0.005)
    assert abs(gaps).max() < 0.005 * trunk.max()

"""Threads, ranks, checkpoints and outputs change no bit of a plasma run, and other devices only its rounding."""

import numpy as np
import pytest
from support.plasma import SKIN, C, electrons, plasma_case, random_case
from support.program import Results, output


def result_of(results):
    return results.summary["state_hash"], results.tables()


@pytest.mark.parametrize("seed", range(12))
def test_any_case_on_any_ranks_and_resumed(meanfree, seed):
    case = random_case(seed, 70)
    expected = result_of(meanfree.run(case, threads=1, device="cpu"))
    folder = meanfree.run(case, "time.steps=33", ranks=2 + seed % 3, device="cpu").folder
    meanfree.run(case, "time.steps=41", resume=folder, threads=2 + seed % 3, device="cpu")
    assert result_of(meanfree.run(case, ranks=4 - seed % 3, resume=folder, device="cpu")) == expected
    assert meanfree.run(case | {"output": []}, device="cpu").summary["state_hash"] == expected[0]


@pytest.mark.parametrize("seed", range(20, 32))
def test_the_kernels_of_gpus_give_the_result_of_the_cpu(meanfree, seed):
    case = random_case(seed, 8)
    expected = meanfree.run(case, device="cpu")
    folder = meanfree.run(case, "time.steps=3", device="checked").folder
    found = meanfree.run(case, resume=folder, device="checked", ranks=2 if seed % 4 == 0 else None)
    tolerance = 1e-10 if case["plasma"]["precision"] == "float64" else 1e-3
    for name in ["totals", "track", "line", "histogram"]:
        wanted, table = expected.table(name), found.table(name)
        for column in set(wanted.dtype.names) - {"gauss_error"}:
            # A component that should vanish is rounding of the vector's others.
            scale = max(np.abs(wanted[c]).max() for c in wanted.dtype.names if c[:2] == column[:2])
            assert table[column] == pytest.approx(wanted[column], abs=tolerance * scale), (name, column)


def test_ranks_trade_tiles_as_a_clump_crosses_them(meanfree):
    case = plasma_case(
        [20 * SKIN, 8 * SKIN],
        [200, 80],
        boundary={"x": "absorbing", "y": "periodic"},
        plasma={"background": True},
        time={"steps": 260},
        species=[electrons(density=f"1e22 * (max(x, y) < {4 * SKIN})", per_cell=16, u=[5, 2, 0], u_spread=0.3)],
        output=[output("totals", every=50), output("snapshot", fields=["E", "rho"])],
    )
    expected = meanfree.run(case, device="cpu")
    process, folder = meanfree.attempt(case, ranks=3, device="cpu", options=["--profile"])
    assert process.returncode == 0, process.stderr
    found = Results(folder)
    assert result_of(found) == result_of(expected)
    assert found.files("snapshot")[-1].read_bytes() == expected.files("snapshot")[-1].read_bytes()
    assert int(next(row for row in process.stdout.splitlines() if row.endswith("new cuts")).split()[2]) >= 3


def test_a_particle_is_where_it_should_be_after_a_million_cells(meanfree):
    case = plasma_case(
        [8e-6, 2e-6],
        [8, 2],
        boundary={"x": "conductor", "y": "periodic"},
        plasma={"field_solver": "ckc", "shape": 1},
        time={"steps": 1_000_000, "step": 1e-6 / C},
        window={"axis": "x", "speed": C},
        species=[electrons(at=[[4.3e-6, 0]], u=[1e4, 0, 0])],
        output=[output("track", ids=[0])],
    )
    last = meanfree.run(case, threads=1, device="cpu").last("track")[0]
    assert last["x"] == pytest.approx(4.3e-6 + C * last["time"] * (1 - 0.5e-8), abs=0.02e-6)

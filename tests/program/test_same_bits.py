"""Neither threads nor outputs change a run."""

import pytest
from support.cases import busy_case


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("side", ["periodic", "slip", "wall", "outlet"])
@pytest.mark.parametrize("precision", ["float16", "float32", "float64"])
def test_threads_and_outputs_change_no_bit(meanfree, dimensions, side, precision):
    case = busy_case(dimensions, side, precision)

    def outcome(*overrides, threads):
        results = meanfree.run(case, *overrides, threads=threads)
        return (
            results.summary["state_hash"],
            results.table("force")[-1],
            results.table("totals")[-1],
            results.last("line").tobytes(),
        )

    expected = outcome(threads=1)
    assert outcome(threads=2) == expected
    assert outcome("output.0.every=1", threads=3) == expected
    assert outcome("output.0.every=5", "output.1.every=7", threads=7) == expected
    assert outcome("output.1.every=1", threads=2) == expected
    assert outcome("time.steps=156", threads=2)[0] != expected[0]


def test_force_rows_do_not_depend_on_where_the_run_pauses(meanfree):
    case = busy_case(3, "wall", "float32")
    case["output"][0]["every"] = 3
    unpaused = meanfree.run(case).table("force")
    assert list(unpaused["step"]) == [*range(0, 157, 3), 157]
    assert (meanfree.run(case, "output.1.every=1").table("force") == unpaused).all()

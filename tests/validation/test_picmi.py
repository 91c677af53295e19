"""The PICMI examples on WarpX and on meanfree. WARPX_PYTHON names a Python that has pywarpx."""

import os

import h5py
import numpy as np
import pytest
from support.program import EXAMPLES


def last_meshes(folder, names):
    with h5py.File(max(folder.glob("diag1/*.h5"))) as file:
        (iteration,) = file["data"].values()
        return {name: iteration[file.attrs["meshesPath"].decode()][name][...] for name in names}


@pytest.mark.skipif("WARPX_PYTHON" not in os.environ, reason="WARPX_PYTHON is not set")
@pytest.mark.parametrize(
    ("script", "names"),
    [("langmuir", ["E/x", "E/y"]), ("wakefield", ["E/x", "E/y", "E/z", "B/x", "B/z"])],
)
def test_fields_agree_with_warpx(meanfree, script, names):
    text = (EXAMPLES / "python" / f"picmi_{script}.py").read_text()
    process = meanfree.script(text.replace("from meanfree", "from pywarpx"), python=os.environ["WARPX_PYTHON"])
    assert process.returncode == 0, process.stderr
    theirs = last_meshes((meanfree.folder / "diags").rename(meanfree.folder / "theirs"), names)
    assert meanfree.script(text).returncode == 0
    ours = last_meshes(meanfree.folder / "diags", names)
    gaps = {name: np.linalg.norm(ours[name] - theirs[name]) / np.linalg.norm(theirs[name]) for name in names}
    print(script, ", ".join(f"{name} {gap:.2%}" for name, gap in gaps.items()))
    assert max(gaps.values()) < 0.05

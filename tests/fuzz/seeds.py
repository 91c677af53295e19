"""Writes a folder of good files for each reader, from which the fuzzer starts."""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from support import meshes
from support.program import EXAMPLES

DATA = """Title\n\n2 atoms\n2 atom types\n0 bonds\n0 8 xlo xhi\n-1 7 ylo yhi\n0 9 zlo zhi\n1.5 0 -1 xy xz yz\n
Atom Type Labels\n\n1 Ar\n2 Kr\n\nMasses\n\n1 2.0 # Ar\n2 3.0\n\nPair Coeffs\n\n1 1 1\n2 1 1\n
Atoms # {}\n\n7 {} 1.0 1.0 1.0\n3 {} 2.2 1.0 1D0\n\nVelocities\n\n3 1 0 0\n7 0 2 0\n"""
XYZ = """2\nLattice="5 0 0 0 5 0 0 0 5" Origin={{0 0 1}} units=lj dimensions=2 \
pbc="T T T" Properties=species:S:1:pos:R:3{}
Ar 0 0 0 {}\n29 1 1.5 1 {}\n"""
FACET = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1e0 +1\nendloop\nendfacet\n"
SETFL = "\n\n\n2 Cu Ni\n5 0.1 5 0.5 2\n{0}{0}" + "1 2 3 4 5\n" * 3


def saved(save, *arguments, **options):
    save(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def seeds(scratch):
    mask = np.eye(4, dtype=np.uint8)
    arrays = [mask, mask.astype(">f8").T[:, :3], np.ones((3, 1, 1), bool)]
    columns = [("", "", ""), (":masses:R:1:type:I:1:id:I:1:charge:R:1:momenta:R:3", "1 1 4 0 1 2 3", "2 2 5 0 0 0 0")]
    return {
        "stl": [Path(meshes.write_stl(scratch, meshes.sphere(3))).read_bytes(), f"solid a\n{FACET * 2}endsolid a\n"],
        "voxels": [*(saved(np.save, array) for array in arrays), saved(Image.fromarray(mask).save, format="png")],
        "lammps": [DATA.format("atomic", 1, "Kr"), DATA.format("", "1 1 0.0", "1 2 0.0")],
        "xyz": [XYZ.format(*more) for more in columns],
        "setfl": [SETFL.format("29 63.5 3.6 fcc\n" + "1 2 3 4 5\n" * tables) for tables in (2, 3)],
        "table": ["r,e,f\n1,2,1\n2,1,1\n3,0,1\n", "# LAMMPS\nLJ\nN 2\n\n1 1 1 1\n2 2 0 1\n", '"1";2;1\n2;1;1'],
        "case": [
            "#a.0.b=[1, 'x ? min(y, 2, t) : -z^2']\n[constants]\nk = 'erf(n) >= 1 && pi'\nn = 2\n",
            *(path.read_text() for path in EXAMPLES.glob("*.toml")),
        ],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for reader, files in seeds(folder.with_suffix(".stl")).items():
        (folder / reader).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(files):
            (folder / reader / f"seed{number}").write_bytes(content.encode() if isinstance(content, str) else content)

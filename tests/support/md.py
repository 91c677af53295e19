"""Cases and files of atoms, and their energy by brute force."""

import itertools

import ase.io
import numpy as np

from support.program import output


def lj(cutoff=2.5, **keys):
    return {"potential": "lj", "epsilon": 1, "sigma": 1, "cutoff": cutoff} | keys


def md_case(atoms, steps, *, md=None, **tables):
    return {
        "solver": "md",
        "md": {"units": "lj"} | (md or {}),
        "atoms": atoms,
        "time": {"step": 0.005, "steps": steps},
        "boundary": {"all": "periodic"},
        "pair": [lj()],
        "output": [output("totals")],
    } | tables


def crystal(repeat, density=0.8442, temperature=1.44, lattice="fcc"):
    return {"lattice": lattice, "repeat": repeat, "density": density, "temperature": temperature}


def jittered(random, edges, counts):
    """Positions near a lattice that fills the box, of which some lie outside it."""
    sites = np.array(list(itertools.product(*map(range, counts))))
    shares = (sites + random.uniform(0.4, 0.6, sites.shape)) / counts
    return (shares + random.integers(-1, 2, sites.shape) * (random.random((len(sites), 1)) < 0.1)) @ edges


def xyz_text(edges, species, positions):
    lattice = " ".join(map(repr, np.ravel(edges).tolist()))
    rows = [f"{name} {x!r} {y!r} {z!r}" for name, (x, y, z) in zip(species, np.array(positions).tolist(), strict=True)]
    return "\n".join([str(len(rows)), f'Lattice="{lattice}" Properties=species:S:1:pos:R:3', *rows, ""])


def frames(results, name="snapshot"):
    return [ase.io.read(path) for path in results.files(name)]


def lj_energy(r, epsilon=1, sigma=1):
    return 4 * epsilon * ((sigma / r) ** 12 - (sigma / r) ** 6)


def brute_force(edges, positions, reach, energy):
    """The energy, the virial and the forces, where `energy(r, i, j)` holds within `reach(i, j)`."""
    i, j = np.indices((len(positions),) * 2)
    shares = (positions[i] - positions[j]) @ np.linalg.inv(edges)
    nearest = (shares - np.round(shares)) @ edges
    most = np.floor(np.max(reach(i, j)) * np.linalg.norm(np.linalg.inv(edges), axis=0) + 0.5).astype(int)
    total, virial, forces = 0, 0, np.zeros_like(positions)
    for shift in itertools.product(*(range(-n, n + 1) for n in most)):
        apart = nearest + np.array(shift) @ edges
        r = np.linalg.norm(apart, axis=2)
        near = (r > 0) & (r < reach(i, j))
        values = energy(r[near] + 1e-30j, i[near], j[near])
        push = -values.imag * 1e30
        total += values.real.sum() / 2
        virial += (push * r[near]).sum() / 2
        np.add.at(forces, i[near], (push / r[near])[:, None] * apart[near])
    return total, virial, forces

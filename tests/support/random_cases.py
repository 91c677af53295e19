"""Small cases with any mix of features, from a seed. Files go into the folder."""

import random

import numpy as np

from support import meshes
from support.md import crystal, jittered, lj, md_case, xyz_text
from support.plasma import random_case as random_plasma
from support.program import EXAMPLES, fluid_case, inlet, output
from support.sph import sph_case


def some(dice, **choices):
    """Each key is left out half of the time."""
    return {key: dice.choice(values) for key, values in choices.items() if dice.random() < 0.5}


def anywhere(dice, size, lower=None):
    """A point that often lies on a face."""
    shares = [dice.choice([0, 1, dice.random(), dice.random(), dice.random()]) for _ in size]
    return (np.multiply(shares, size) + (0 if lower is None else lower)).tolist()


def shape(dice, folder, center, radius):
    kind = dice.choice(["sphere", "box", "cylinder", "formula", "stl", "sheet"])
    if kind == "box":
        return {"shape": kind, "lower": [x - radius for x in center], "size": [2 * radius] * len(center)}
    if kind == "formula":
        terms = [f"abs({axis} - ({x!r}))" for axis, x in zip("xyz", center, strict=False)]
        return {"shape": kind, "inside": f"{' + '.join(terms)} - {1.4 * radius!r}"}
    if kind in ("stl", "sheet"):
        file = meshes.write_stl(folder / f"{kind}.stl", meshes.sphere(5) if kind == "stl" else meshes.square(1))
        turn = [dice.choice([0, 45, dice.uniform(0, 70)]) for _ in range(3)]
        return {"shape": "stl", "file": file, "scale": radius, "rotate": turn, "center": center}
    rod = {"axis": [dice.uniform(0.1, 1) for _ in center], "length": 2 * radius} if kind == "cylinder" else {}
    return {"shape": kind, "center": center, "radius": radius} | rod


def fluid_faces(dice, axes):
    def vector(axis, along, across):
        return [along if other == axis else across for other in axes]

    faces = {}
    for axis in axes:
        sliding = {"kind": "wall", "velocity": vector(axis, 0, dice.choice([0.3, "0.3 * sin(9 * t + x)"]))}
        blowing = inlet(*vector(axis, dice.choice([0.2, "0.2 * min(20 * t, 1) * (1 + 0.1 * sin(y))"]), 0))
        outlet = {"kind": "outlet"} | some(dice, absorb=[True, False], pressure=[0.01, "0.01 * t"])
        closed = [dice.choice(["wall", "slip", sliding]) for _ in range(2)]
        ends = dice.choice([["periodic"] * 2, closed, closed, [blowing, outlet], [closed[0], outlet]])
        faces |= {f"{axis}_min": ends[0], f"{axis}_max": ends[1]}
    return faces


def fluid(seed, folder):
    dice = random.Random(seed)
    axes = dice.choice(["xy", "xyz"])
    cells = [dice.choice([1, 3, 9, 16, 17, 31, 40] if axes == "xy" else [2, 7, 10, 13, 17]) for _ in axes]
    size = [n / 20 for n in cells]
    lower = [dice.choice([0, -0.33, 100]) for _ in axes]
    method = {"speed": 1.5} | some(
        dice,
        lattice=["D2Q9"] if axes == "xy" else ["D3Q19", "D3Q27"],
        collision=["bgk", "trt", "cumulant"],
        turbulence=["none", "smagorinsky"],
        walls=["curved", "staircase"],
        precision=["float16", "float32", "float64"],
        acceleration=[[0.5, -1, 0.2][: len(axes)], ["sin(5 * y + 9 * t)", "cos(x)", 0][: len(axes)]],
    )
    case = fluid_case(size, cells, lower=lower, viscosity=dice.choice([0.005, 0.02, 0.1]), fluid=method, seed=seed)
    case |= {"boundary": fluid_faces(dice, axes), "time": {"steps": dice.randint(1, 60)}, "body": []}
    case["initial"] = {"velocity": ["0.1 * sin(7 * y)", "0.1 * cos(5 * x)", 0.05][: len(axes)]}
    outputs = [output("totals"), output("snapshot", fields=["velocity", "vorticity", "material"])]
    for name in ["first", "second"][: dice.randint(0, 2) * (min(cells) > 6)]:
        center = [dice.uniform(low, low + length) for low, length in zip(lower, size, strict=True)]
        body = {"name": name} | shape(dice, folder, center, dice.uniform(0.06, 0.12))
        if dice.random() < 0.15:
            np.save(folder / "scan.npy", np.random.default_rng(seed).random(cells) < 0.1)
            body = {"name": name, "shape": "voxels", "file": str(folder / "scan.npy"), "solid": True}
        case["body"].append(body | some(dice, surface_velocity=[["0.1 * sin(9 * t)", 0, 0.1][: len(axes)]]))
        outputs.append(output("force", name=name, body=name, about=lower))
    middle = np.add(lower, np.divide(size, 2))
    if min(cells) > 8 and dice.random() < 0.4:
        way = np.array([1, dice.choice([0, 0.4]), 0][: len(axes)])
        case["opening"] = [
            {"center": middle - 0.12 * way, "normal": way, "radius": 0.15, "flow_rate": "0.002 * min(20 * t, 1)"},
            {"center": middle + 0.12 * way, "normal": -way, "radius": 0.15, "pressure": 0},
        ]
    ends = {"from": anywhere(dice, size, lower), "to": anywhere(dice, size, lower)}
    outputs += [
        output("line", samples=7, fields=["velocity", "pressure", "vorticity"], **ends),
        output("flux", center=middle, normal=[dice.uniform(0.1, 1) for _ in axes]),
    ]
    outputs = [table | some(dice, every=[1, 7, 24], average_from=[0, 0.01]) for table in outputs]
    if dice.random() < 0.4:
        heavy = dice.choice([{}, {"diameter": 0.01, "density": 50, "gravity": [0, -9, 1][: len(axes)]}])
        case["tracer"] = [{"name": "dye", "count": 20, "shape": "box", "lower": lower, "size": size} | heavy]
        outputs.append(output("track", species="dye", every=13))
    return case | {"output": [*outputs, output("image", field="pressure")][: dice.choice([99, -1, -1])]}


def plasma(seed, _):
    return random_plasma(seed, random.Random(seed).randint(1, 9))


def atom_potential(dice, folder):
    cutoff = dice.choice([1.3, 2.5, 3.1])
    kind = dice.choice(["lj", "formula", "table"])
    if kind == "lj":
        return lj(cutoff, epsilon=dice.choice([0.5, 1]), shift=dice.random() < 0.5)
    if kind == "formula":
        return {"potential": kind, "energy": "exp(-6 * (r - 1.1)) - 2 * exp(-3 * (r - 1.1))", "cutoff": cutoff}
    r = np.linspace(0.3, 3.2, 300)
    np.savetxt(folder / "table.txt", np.c_[r, r**-8, 8 * r**-9])
    return {"potential": kind, "file": str(folder / "table.txt"), "cutoff": cutoff}


def atoms(seed, folder):
    dice = random.Random(seed)
    lattice = dice.choice(["fcc", "bcc", "sc", "hex", "square", "file", "file", "metal"])
    axes = "xy" if lattice in ("hex", "square") else "xyz"
    repeat = [dice.choice([2, 3, 5] if axes == "xyz" else [2, 5, 14]) for _ in axes]
    case = md_case(crystal(repeat, dice.choice([0.05, 0.7]), dice.choice([0.1, 2]), lattice), dice.randint(1, 30))
    case["boundary"] = {axis: dice.choice(["periodic", "periodic", "reflect"]) for axis in axes}
    case["pair"] = [atom_potential(dice, folder)]
    if lattice == "file":
        edges = np.diag(repeat) * 1.4 + np.tril([[dice.choice([0, 0.3, -0.4]) for _ in axes] for _ in axes], -1)
        positions = jittered(np.random.default_rng(seed), edges, repeat)
        names = ["Ar", "Kr", *dice.choices(["Ar", "Kr"], k=len(positions) - 2)]
        (folder / "atoms.xyz").write_text(xyz_text(edges, names, positions))
        case["atoms"] = {"file": str(folder / "atoms.xyz"), "mass": [1, 2.5], "temperature": 1}
        case["boundary"] = {"all": "periodic"}
        case["pair"].append(lj(2, types=["Ar", "Kr"]))
    if lattice == "metal":
        case |= {"md": {"units": "metal"}, "atoms": crystal(repeat, 0.083, 900)}
        case["pair"] = [{"potential": "eam", "file": str(EXAMPLES / "copper.setfl")}]
    case["md"] |= some(dice, precision=["mixed", "float64"])
    bath = {"temperature": case["atoms"]["temperature"], "damping": 0.3}
    case |= some(dice, thermostat=[{"kind": "langevin"} | bath, {"kind": "nose-hoover"} | bath])
    outputs = [output("totals"), output("msd"), output("track", ids=[0, 3]), output("snapshot")]
    return case | {"seed": seed, "output": [table | some(dice, every=[1, 7]) for table in outputs]}


def liquid(seed, folder):
    dice = random.Random(seed)
    axes = dice.choice(["xy", "xy", "xyz"])
    size = [dice.choice([0.08, 0.103, 0.2] if axes == "xy" else [0.06, 0.075]) for _ in axes]
    method = some(dice, viscosity=[0, 1e-3], smoothing_length=[0.013], damping=["50 * x"], artificial_viscosity=[0.1])
    case = sph_case(size, 0.01, [length * dice.choice([0.6, 1]) for length in size], 0, sph=method)
    case["time"] = {"steps": dice.randint(1, 25 if axes == "xy" else 6)}
    case["boundary"] = {axis: dice.choice(["wall", "wall", "periodic", "open"]) for axis in axes}
    case["liquid"][0]["velocity"] = [dice.choice([0, 1, "-8 * y"]) for _ in axes]
    gauges = output("points", at=[anywhere(dice, size) for _ in range(3)], fields=["pressure", "velocity"])
    outputs = [output("totals"), gauges, output("track", ids=[0, 5]), output("snapshot")]
    if dice.random() < 0.6:
        center = [dice.uniform(0.3, 1) * length for length in size]
        sway = {"translate": ["0.3 * t", 0, "-t^2"][: len(axes)]}
        spin = {"rotate": "900 * t" if axes == "xy" else [0, "900 * t", 0], "about": center}
        case["body"] = [{"name": "body"} | shape(dice, folder, center, 0.016) | some(dice, motion=[sway, spin])]
        outputs.append(output("force", body="body"))
    return case | {"output": [table | some(dice, every=[1, 4]) for table in outputs]}


GENERATORS = {"fluid": fluid, "plasma": plasma, "md": atoms, "sph": liquid}

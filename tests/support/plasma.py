"""Constants and cases that the tests of the plasma solver share."""

import random

import numpy as np

from support.program import output

C = 299792458.0
Q_E = 1.602176634e-19
M_E = 9.1093837139e-31
EPS0 = 8.8541878188e-12
UM = 1e-6
DENSITY = 1e24
OMEGA_P = np.sqrt(DENSITY * Q_E**2 / (EPS0 * M_E))
SKIN = C / OMEGA_P


def plasma_case(size, cells, *, lower=None, boundary="periodic", **tables):
    domain = {"size": size, "cells": cells} | ({} if lower is None else {"lower": lower})
    faces = {"all": boundary} if isinstance(boundary, str) else boundary
    return {"solver": "plasma", "domain": domain, "boundary": faces} | tables


def electrons(**keys):
    return {"name": "electrons", "particle": "electron"} | ({} if "at" in keys else {"density": DENSITY}) | keys


def line(start, end, samples, fields, **keys):
    return output("line", to=end, samples=samples, fields=fields, **{"from": start}, **keys)


def laser(position, focus, direction, polarization=(0, 0, 1), **keys):
    """Of 1 µm, with lengths in µm."""
    pulse = {"wavelength": UM, "a0": 1, "waist": 2.5 * UM, "duration": 8e-15, "peak_time": 26e-15}
    place = {"position": np.multiply(position, UM), "focus": np.multiply(focus, UM)}
    return pulse | place | {"direction": direction, "polarization": polarization} | keys


def field_energy(totals):
    return totals["electric_energy"] + totals["magnetic_energy"]


def random_case(seed, steps=24):
    """A small one with any mix of features."""
    dice = random.Random(seed)
    dimensions = dice.choice([2, 3])
    axes = "xyz"[:dimensions]
    cells = [dice.choice([1, 2, 5, 9, 17, 33, 40] if dimensions == 2 else [1, 3, 7, 10, 18]) for _ in axes]
    size = [n * dice.uniform(0.15, 0.3) * SKIN for n in cells]
    boundary = {}
    for axis in axes:
        is_periodic = dice.random() < 0.5
        for end in ["min", "max"]:
            boundary[f"{axis}_{end}"] = "periodic" if is_periodic else dice.choice(["absorbing", "conductor"])
    method = {
        "shape": dice.randint(1, 3),
        "pusher": dice.choice(["boris", "vay"]),
        "field_solver": dice.choice(["yee", "ckc"]),
        "smoothing": dice.choice([0, 0, 1, 2]),
        "precision": dice.choice(["float32", "float64"]),
        "background": True,
    }

    def inside():
        return [dice.choice([0, length, dice.uniform(0, length), dice.uniform(0, length)]) for length in size]

    species = [
        electrons(per_cell=dice.choice([1, 3, [2] + [1] * (dimensions - 1)]), u_spread=dice.choice([0, 0.1, 2])),
        electrons(name="ions", particle="positron", density=f"{DENSITY} * (x < {size[0] * 0.7})", per_cell=2)
        | {"u": [dice.uniform(-3, 3), f"sin(y / {SKIN})", 1]},
        electrons(name="probes", at=[inside() for _ in range(3)], u=[0.3, -0.2, 0.1]),
    ]
    case = plasma_case(size, cells, boundary=boundary, plasma=method, species=species, seed=seed)
    field = 0.1 * M_E * C * OMEGA_P / Q_E
    if dice.random() < 0.5:
        case["initial"] = {
            "E": [f"{field} * sin(x / {SKIN})", field, 0],
            "B": [field / C, 0, f"{field / C} * y / {SKIN}"],
        }
    if dice.random() < 0.5:
        case["external"] = {
            "E": [0, f"{field} * cos(t * {OMEGA_P})", 0],
            "B": [0, 0, f"{field / C} * cos((x + y) / {SKIN})"],
        }
    open_axes = [axis for axis in axes if boundary[f"{axis}_min"] != "periodic"]
    if open_axes and dice.random() < 0.6:
        case["window"] = {"axis": dice.choice(open_axes), "speed": dice.choice([1, 1, -1, 0.4]) * C}
        case["window"]["start"] = dice.choice([0, 0.5 / OMEGA_P])
    elif cells[0] > 4 and dice.random() < 0.7:
        middle = [length / 2 / UM for length in size]
        direction = [1, dice.choice([0, 0.5])] + [0] * (dimensions - 2)
        pulse = {"wavelength": 2 * SKIN, "waist": 2 * SKIN, "duration": 1 / OMEGA_P, "peak_time": 2 / OMEGA_P}
        case["laser"] = [laser(middle, middle, direction, a0=0.1, **pulse)]
    fields = ["E", "B", "J", "rho", "density_ions"]
    return case | {
        "time": {"steps": steps},
        "checkpoint": {},
        "output": [
            output("totals", every=5),
            output("track", species="probes", every=3),
            line([0] * dimensions, size, 9, fields, every=11),
            output("histogram", species="electrons", of=["y", "u_x"], range=[[0, size[1]], [-1, 1]], bins=3),
        ],
    }

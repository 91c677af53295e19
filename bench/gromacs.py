"""The melt example in GROMACS, as argon."""

import itertools
import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

SIGMA = 0.3405  # nm
EPSILON = 0.996073  # kJ/mol
MASS = 39.948
STEP = 0.005 * SIGMA * math.sqrt(MASS / EPSILON)  # ps


def crystal(cells: int) -> str:
    edge = SIGMA * (4 / 0.8442) ** (1 / 3) / 2
    sites = [site for site in itertools.product(range(2 * cells), repeat=3) if sum(site) % 2 == 0]
    rows = [
        f"{n % 100000:5}AR      AR{n % 100000:5}" + "".join(f"{edge * x:11.6f}" for x in site)
        for n, site in enumerate(sites, 1)
    ]
    return "\n".join(["argon", str(len(rows)), *rows, f"{2 * cells * edge:.6f} " * 3, ""])


def rate(cells: int, steps: int) -> float:
    """Million atom-steps per second in the second half of a run, with a rank on each core."""
    atoms = 4 * cells**3
    settings = {"dt": STEP, "nsteps": steps, "nstlist": 20, "rvdw": 2.5 * SIGMA, "rcoulomb": 2.5 * SIGMA}
    settings |= {"nstcalcenergy": 100, "nstenergy": 100, "nstlog": 0, "gen-temp": 1.44 * 119.8, "gen-seed": 1}
    files = {
        "conf.gro": crystal(cells),
        "topol.top": f"[defaults]\n1 2\n[atomtypes]\nAR {MASS} 0 A {SIGMA} {EPSILON}\n[moleculetype]\nAR 0\n"
        f"[atoms]\n1 AR 1 AR AR 1 0\n[system]\nargon\n[molecules]\nAR {atoms}\n",
        "grompp.mdp": "gen-vel = yes\ncomm-mode = none\n" + "".join(f"{k} = {v}\n" for k, v in settings.items()),
    }
    commands = ["grompp -maxwarn 2", f"mdrun -resethway -noconfout -ntmpi {os.cpu_count()} -ntomp 1 -pin on"]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        for command in commands:
            subprocess.run(["gmx", *command.split()], cwd=folder, capture_output=True, check=True)
        ns_per_day = float(re.findall(r"Performance: +(\S+)", Path(folder, "md.log").read_text())[0])
    return ns_per_day * 1e3 / STEP / 86400 * atoms / 1e6

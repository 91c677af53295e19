"""Times the library's Lennard-Jones example beside LAMMPS, in million atom-steps per second."""

import os
import re
import subprocess
import sys
import tempfile

from fluid import HERE, MPIRUN, print_pairs

EXAMPLE = HERE.parent / "build" / "examples" / "library" / "lennard_jones"


def lammps(cells: int, steps: int, script: str = "melt.lammps") -> float:
    variables = ["-var", "cells", str(cells), "-var", "steps", str(steps)]
    command = [*MPIRUN[:-1], str(os.cpu_count()), "lmp", "-in", str(HERE / script), "-log", "none", "-sf", "opt"]
    report = subprocess.check_output([*command, *variables], text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    return 4e-6 * cells**3 * steps / float(re.findall(r"Loop time of (\S+)", report)[0])


def example(cells: int, steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        settings = [f"--set=cells={cells}", f"--set=steps={steps}"]
        report = subprocess.check_output([EXAMPLE, "--device", "cpu", "--out", folder, *settings], text=True)
    return float(report.splitlines()[-1].split()[0])


def main() -> None:
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    print("| atoms | LAMMPS | the example | ratio |\n| --- | --- | --- | --- |")
    for cells, steps in [(9, 2000), (20, 500), (43, 200)]:
        print_pairs(f"{4 * cells**3:,}", [[lammps(cells, steps), example(cells, steps)] for _ in range(repeats)], 1)


if __name__ == "__main__":
    main()

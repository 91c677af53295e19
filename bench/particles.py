"""Times molecular dynamics and SPH: beside their peers, and feature by feature."""

import argparse
from pathlib import Path
from statistics import median

import gromacs
from fluid import EXAMPLES, HERE, MPIRUN, print_pairs, run
from melt import lammps

MELT = EXAMPLES / "melt.toml"
PILLAR = HERE / "pillar.toml"
MISHIN = "/usr/share/lammps/potentials/Cu_mishin1.eam.alloy"
TOTALS = "output=[{name='totals', kind='totals', every=100}]"

# DualSPHysics 5.4 has no package. Its steps a second on pillar.toml, for each million atom-steps of LAMMPS.
DUALSPHYSICS_PER_LAMMPS = 1.1


def beside_peers(repeats: int) -> None:
    print("| atoms | GROMACS | meanfree | ratio |\n| --- | --- | --- | --- |")
    for cells, steps in [(9, 10000), (20, 2000), (40, 400)]:
        settings = [f"constants.N={cells}", f"time.steps={steps}", TOTALS]
        pairs = [[gromacs.rate(cells, steps), run(MELT, *settings).rate] for _ in range(repeats)]
        print_pairs(f"{4 * cells**3:,}", pairs, 1)
    print("\n| copper | LAMMPS | meanfree | ratio |\n| --- | --- | --- | --- |")
    copper = ["constants.N=20", "time.steps=300", TOTALS, "atoms.density=4 / 3.615^3", "atoms.temperature=1600"]
    copper += [f"pair.0.file={MISHIN}", "thermostat={kind='langevin', temperature=800, damping=1e6}"]
    pairs = [[lammps(20, 300, "copper.lammps"), run(EXAMPLES / "copper.toml", *copper).rate] for _ in range(repeats)]
    print_pairs("32,000 atoms", pairs, 1)
    print("\n| steps/s | DualSPHysics | meanfree | ratio |\n| --- | --- | --- | --- |")
    pairs = [[DUALSPHYSICS_PER_LAMMPS * lammps(20, 500), 500 / run(PILLAR).loop_seconds] for _ in range(repeats)]
    print_pairs("pillar", pairs, 1)


def features(repeats: int) -> None:
    def melt(*overrides: str) -> tuple[Path, list[str]]:
        return MELT, ["constants.N=20", "time.steps=1000", TOTALS, *overrides]

    work = {
        "the melt, of 32,000 atoms": melt(),
        "of 1,048,576": melt("constants.N=64", "time.steps=100"),
        "in `float64`": melt("md.precision=float64"),
        "with the potential as a formula": melt("pair=[{potential='formula', energy='4*(r^-12 - r^-6)', cutoff=2.5}]"),
        "with a cutoff of 4": melt("pair.0.cutoff=4"),
        "with `langevin`": melt("thermostat={kind='langevin', temperature=1, damping=0.5}"),
        "with `nose-hoover`": melt("thermostat={kind='nose-hoover', temperature=1, damping=0.5}"),
        "as a gas of density 0.02": melt("atoms.density=0.02"),
        "in 2D": melt("atoms={lattice='hex', repeat=[170, 100], density=0.7, temperature=1}"),
        "SPH: the pillar": (PILLAR, ["time.steps=200"]),
        "the dam break, in 2D": (EXAMPLES / "dam_break.toml", ["output=[]"]),
    }
    print("\n| work | rate | on 2 ranks | peak, MiB |\n| --- | --- | --- | --- |")
    for name, (case, overrides) in work.items():
        timings = [run(case, *overrides) for _ in range(repeats)]
        on_two = median(run(case, *overrides, start=MPIRUN).rate for _ in range(repeats))
        alone = median(timing.rate for timing in timings)
        print(f"| {name} | {alone:.1f} | {on_two:.1f} | {timings[0].peak_bytes / 2**20:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    beside_peers(repeats)
    features(min(repeats, 3))


if __name__ == "__main__":
    main()

"""Prints how time and memory for each cell or particle change at ten times a benchmark's size."""

from fluid import EXAMPLES, HERE, run

TOTALS = "output=[{name='totals', kind='totals'}]"

# The case, its constant at both sizes, and the steps.
WORK = {
    "cavity, 3D": (HERE / "cavity_3d.toml", "N", (192, 414), 96),
    "cavity, 2D": (HERE / "cavity_2d.toml", "N", (4096, 12953), 96),
    "thermal plasma": (HERE / "thermal.toml", "N", (64, 138), 20),
    "melt": (EXAMPLES / "melt.toml", "N", (40, 86), 100),
    "pillar": (HERE / "pillar.toml", "spacing", (0.0085, 0.00395), 50),
}


def main() -> None:
    print("| work | millions | rate | bytes each |\n| --- | --- | --- | --- |")
    for name, (case, constant, sizes, steps) in WORK.items():
        figures = []
        for size in sizes:
            timing = run(case, f"constants.{constant}={size}", f"time.steps={steps}", TOTALS)
            count = timing.particles or timing.cells
            figures.append([count / 1e6, timing.rate, timing.peak_bytes / count])
        columns = [f"{small:.4g}, {large:.4g}" for small, large in zip(*figures, strict=True)]
        print(f"| {name} | {' | '.join(columns)} |", flush=True)


if __name__ == "__main__":
    main()

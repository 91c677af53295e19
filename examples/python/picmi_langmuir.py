"""A Langmuir wave in 3D. With `from pywarpx import picmi`, it runs on WarpX."""

from meanfree import picmi

size = 40e-6
grid = picmi.Cartesian3DGrid(
    number_of_cells=[32, 16, 16],
    lower_bound=[-size / 2] * 3,
    upper_bound=[size / 2] * 3,
    lower_boundary_conditions=["periodic"] * 3,
    upper_boundary_conditions=["periodic"] * 3,
)
wave = picmi.AnalyticDistribution(
    density_expression="2e24",
    momentum_expressions=["speed * sin(2 * pi * x / size)", "speed * cos(2 * pi * y / size)", "0"],
    speed=0.01 * picmi.constants.c,
    size=size,
)
electrons = picmi.Species(particle_type="electron", name="electrons", initial_distribution=wave)

sim = picmi.Simulation(solver=picmi.ElectromagneticSolver(grid=grid, cfl=0.5), max_steps=60, particle_shape="linear")
sim.add_species(electrons, layout=picmi.GriddedLayout(n_macroparticle_per_cell=[2, 2, 2], grid=grid))
in_files = {"name": "diag1", "period": 20, "warpx_format": "openpmd", "warpx_openpmd_backend": "h5"}
sim.add_diagnostic(picmi.FieldDiagnostic(grid=grid, data_list=["E", "J"], **in_files))
sim.add_diagnostic(picmi.ParticleDiagnostic(species=[electrons], **in_files))
sim.step()

"""A laser wakefield in 2D, with a bunch behind the pulse. With `from pywarpx import picmi`, it runs on WarpX."""

from meanfree import picmi

c = picmi.constants.c
grid = picmi.Cartesian2DGrid(
    number_of_cells=[96, 1536],
    lower_bound=[-24e-6, -41e-6],
    upper_bound=[24e-6, 0],
    lower_boundary_conditions=["periodic", "open"],
    upper_boundary_conditions=["periodic", "open"],
    lower_boundary_conditions_particles=["periodic", "absorbing"],
    upper_boundary_conditions_particles=["periodic", "absorbing"],
    moving_window_velocity=[0, c],
)
solver = picmi.ElectromagneticSolver(grid=grid, method="Yee", cfl=0.98)
sim = picmi.Simulation(solver=solver, max_steps=2000, particle_shape="quadratic")

gas = picmi.AnalyticDistribution(
    density_expression="n0 * if(z < ramp, z / ramp, 1)", lower_bound=[None, None, 0], fill_in=True, n0=5e24, ramp=1e-5
)
electrons = picmi.Species(particle_type="electron", name="electrons", initial_distribution=gas)
sim.add_species(electrons, layout=picmi.GriddedLayout(n_macroparticle_per_cell=[1, 1], grid=grid))

bunch = picmi.GaussianBunchDistribution(
    n_physical_particles=1e4,
    rms_bunch_size=[1e-6] * 3,
    centroid_position=[0, 0, -25e-6],
    centroid_velocity=[0, 0, 500 * c],
)
beam = picmi.Species(particle_type="electron", name="beam", initial_distribution=bunch)
sim.add_species(beam, layout=picmi.PseudoRandomLayout(n_macroparticles=200))

laser = picmi.GaussianLaser(
    wavelength=0.8e-6,
    waist=8e-6,
    duration=15e-15,
    a0=1,
    focal_position=[0, 0, 10e-6],
    centroid_position=[0, 0, -14.5e-6],
    propagation_direction=[0, 0, 1],
    polarization_direction=[0, 1, 0],
)
sim.add_laser(laser, injection_method=picmi.LaserAntenna(position=[0, 0, -1e-6], normal_vector=[0, 0, 1]))

in_files = {"name": "diag1", "period": 1000, "warpx_format": "openpmd", "warpx_openpmd_backend": "h5"}
sim.add_diagnostic(picmi.FieldDiagnostic(grid=grid, data_list=["E", "B"], **in_files))
sim.add_diagnostic(picmi.ParticleDiagnostic(species=[beam], **in_files))
sim.step()

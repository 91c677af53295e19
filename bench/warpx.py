"""The benchmarks' cases for WarpX, whose laser runs along z."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
import numpy.typing as npt

Deck = dict[str, object]
ALWAYS: Deck = {"amr.max_level": 0, "warpx.use_filter": 0, "warpx.verbose": 1, "algo.particle_shape": 2}


def prefixed(prefix: str, **keys: object) -> Deck:
    return {f"{prefix}.{key}": value for key, value in keys.items()}


def thermal(shape: int) -> Deck:
    deck = ALWAYS | prefixed("geometry", dims=3, prob_lo="0 0 0", prob_hi="side side side")
    deck |= {"my_constants.side": "64*0.05*clight*sqrt(epsilon0*m_e/1e25)/q_e", "max_step": 10, "warpx.cfl": 0.95}
    deck |= {"amr.n_cell": "64 64 64", "amr.max_grid_size": 64, "particles.tile_size": "64 16 16"}
    deck |= prefixed("boundary", field_lo="periodic " * 3, field_hi="periodic " * 3)
    for name, spread in {"electron": "0.05", "proton": "0.05*sqrt(m_e/m_p)"}.items():
        deck |= prefixed(name, species_type=name, injection_style="NRandomPerCell", num_particles_per_cell=16)
        deck |= prefixed(name, profile="constant", density=1e25, momentum_distribution_type="gaussian")
        deck |= prefixed(name, ux_th=spread, uy_th=spread, uz_th=spread)
    return deck | {"algo.particle_shape": shape, "particles.species_names": "electron proton"}


def wakefield(dimensions: int) -> Deck:
    sides = dimensions - 1
    length, cells, half_width, across, steps, density, waist, duration, focus = {
        2: (51.2e-6, 1280, 32e-6, 128, 2000, "5e24*min(max(z/10e-6,0),1)", 10e-6, 15e-15, 10e-6),
        3: (12.8e-6, 320, 12e-6, 32, 500, "2e25*min(max(z/4e-6,0),1)", 5e-6, 7e-15, 5e-6),
    }[dimensions]
    deck = ALWAYS | {"max_step": steps, "amr.n_cell": f"{across} " * sides + str(cells), "amr.max_grid_size": 2048}
    lower, upper = f"{-half_width} " * sides + str(-length), f"{half_width} " * sides + "0"
    deck |= prefixed("geometry", dims=dimensions, prob_lo=lower, prob_hi=upper) | {"amr.blocking_factor": 16}
    for end in ["lo", "hi"]:
        deck[f"boundary.field_{end}"] = "periodic " * sides + "pec"
        deck[f"boundary.particle_{end}"] = "periodic " * sides + "absorbing"
    deck |= prefixed(
        "warpx", const_dt="0.95*40e-9/clight", do_moving_window=1, moving_window_dir="z", moving_window_v=1
    )
    deck |= {"particles.species_names": "gas", "gas.density_function(x,y,z)": density}
    deck |= prefixed("gas", species_type="electron", profile="parse_density_function", do_continuous_injection=1)
    deck |= prefixed("gas", injection_style="NUniformPerCell", num_particles_per_cell_each_dim="1 " * dimensions)
    deck |= prefixed("gas", momentum_distribution_type="at_rest") | {"lasers.names": "pulse"}
    deck |= prefixed("pulse", profile="Gaussian", position="0 0 -1e-6", direction="0 0 1", polarization="0 1 0")
    deck |= prefixed("pulse", a0=1.5, wavelength=0.8e-6, profile_waist=waist, profile_duration=duration)
    deck |= prefixed("pulse", profile_t_peak=3 * duration, profile_focal_distance=focus + 1e-6)
    deck |= prefixed("last", diag_type="Full", intervals=10**6, format="openpmd", openpmd_backend="h5")
    return deck | {"diagnostics.diags_names": "last", "last.fields_to_plot": "Ez", "last.write_species": 0}


def run(deck: Deck) -> tuple[float, npt.NDArray[np.float64]]:
    """The seconds of its time loop, and any field along the axis at the end."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "deck").write_text("".join(f"{key} = {value}\n" for key, value in deck.items()))
        threads = os.environ | {"OMP_NUM_THREADS": str(os.cpu_count())}
        report = subprocess.check_output(
            [f"warpx.{deck['geometry.dims']}d", "deck"], cwd=folder, env=threads, text=True
        )
        axis = np.zeros(0)
        for path in sorted(Path(folder).rglob("*.h5"))[-1:]:
            with h5py.File(path) as file:
                axis = file[f"data/{deck['max_step']}/fields/E/z"][:]
        while axis.ndim > 1:
            middle = axis.shape[-1] // 2
            axis = axis[..., middle - 1 : middle + 1].mean(axis=-1)
    return float(re.findall(r"^Evolve time = (\S+)", report, re.MULTILINE)[-1]), axis

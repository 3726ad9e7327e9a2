"""Run by OpenMC's Python: photons_in_both_codes.py SKEIN OPENMC MODE. Prints their results."""

import json
import sys

import numpy as np
import openmc
from openmc import stats

fuel, lead = openmc.Material(), openmc.Material()
fuel.add_components({"U235": 0.02, "U238": 0.05, "H1": 0.6, "O16": 0.33})
fuel.set_density("g/cm3", 4)
lead.add_nuclide("Pb208", 1)
lead.set_density("g/cm3", 11)
inner, outer = openmc.Sphere(r=12), openmc.Sphere(r=14, boundary_type="vacuum")
cells = [openmc.Cell(fill=fuel, region=-inner), openmc.Cell(fill=lead, region=+inner & -outer)]
settings = openmc.Settings(run_mode=sys.argv[3], particles=200, batches=25, photon_transport=True)
if sys.argv[3] == "eigenvalue":
    settings.inactive = 5
else:
    mesh = openmc.RegularMesh.from_domain(openmc.Geometry(cells), [3, 3, 2])
    lower = np.random.default_rng(1).uniform(0.2, 0.6, (3, 3, 2, 2))
    settings.weight_windows = openmc.WeightWindows(
        mesh, lower, upper_bound_ratio=4, energy_bounds=[0, 1e6, 2e7], particle_type="photon"
    )
    settings.weight_window_checkpoints = {"collision": True, "surface": True}
    settings.source = openmc.IndependentSource(
        particle="photon", energy=stats.Uniform(1e6, 1.5e7, bias=stats.PowerLaw(1e6, 1.5e7, 1))
    )
    settings.particles = 600
flux, heat = openmc.Tally(), openmc.Tally()
by_cell, edges = openmc.CellFilter(cells), [0, 3e4, 1e5, 3e5, 5e5, 5.2e5, 1e6, 3e6, 2e7]
flux.filters = [by_cell, openmc.ParticleFilter(["neutron", "photon"]), openmc.EnergyFilter(edges)]
flux.scores = ["flux", "incoherent-scatter", "photoelectric", "pair-production"]
heat.filters, heat.scores = [by_cell], ["heating"]
model = openmc.Model(openmc.Geometry(cells), settings=settings, tallies=[flux, heat])
found = []
for program in sys.argv[1:3]:
    with openmc.StatePoint(model.run(openmc_exec=program, threads=1, output=False)) as sp:
        assert sp.photon_transport and all(
            t.get_pandas_dataframe().size for t in sp.tallies.values()
        )
        found.append(
            [[t.mean.ravel().tolist(), t.std_dev.ravel().tolist()] for t in sp.tallies.values()]
        )
print(json.dumps(found))

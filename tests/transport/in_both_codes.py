"""Run by OpenMC's Python: in_both_codes.py SKEIN OPENMC VARIANT PARTICLES.

Builds a model with nearly every feature, runs it in both codes as a user's script would, checks
that both outputs read alike, and prints their results.
"""

import json
import sys
from pathlib import Path

import numpy as np
import openmc
from openmc import stats


def material(density, bound=None, temperature=None, **nuclides):
    made = openmc.Material(name="<a> & 'b'", temperature=temperature)
    for name, share in nuclides.items():
        made.add_nuclide(name, share, "wo" if bound else "ao")
    made.set_density("g/cm3", density)
    if bound:
        made.add_s_alpha_beta(*bound)
    return made


def universe(*fills):
    return openmc.Universe(cells=[openmc.Cell(fill=fill, region=region) for fill, region in fills])


def hexagonal(orientation, pitch, centre, layers, outer):
    lattice = openmc.HexLattice()
    lattice.orientation, lattice.pitch, lattice.center = orientation, pitch, centre
    lattice.universes, lattice.outer = layers, outer
    return lattice


def build_geometry(warm):
    """A wedge of a cylinder, with rotational periodicity and a white floor."""
    fuel = material(10, temperature=warm, U235=0.04, U238=0.95, Pu239=0.01, O16=2)
    waste = material(3, Pu240=1, Pu241=0.1, Pa231=1, Na23=4)
    water = material(1, ("c_H_in_H2O",), warm, H1=0.11, O16=0.89)
    hydride = material(5, ("c_H_in_ZrH", 0.8), H1=0.02, Zr90=0.98)
    graphite = material(1.8, ("c_Graphite",), C0=1)
    light = material(1.5, Be9=2, H2=2, B11=1, Al27=1)
    if warm != 294:
        # One table with a single temperature turns OpenMC's interpolation off for all.
        waste, hydride = material(3, Pu240=1, Gd155=0.01), material(5, H1=1, Zr90=1)
        graphite, light = material(4, Fe56=1), material(1.5, B11=1, O16=1)

    rod = openmc.ZCylinder(x0=0.1, r=0.8)
    pin, plain = universe((fuel, -rod), (water, +rod)), universe((hydride, None))
    pellet = next(iter(pin.cells.values()))
    ring = [pin, pin, plain, pin, plain, pin]
    bundle = hexagonal("x", [2.2], [0.2, 0], [ring, [pin]], universe((water, None)))
    wrapped, block = universe((bundle, None)), universe((graphite, None))
    layers = [
        [[wrapped, block, wrapped, wrapped, block, block], [wrapped]],
        [[block] * 5 + [wrapped], [wrapped]],
    ]
    core = hexagonal("y", [7.5, 9], [0, 0, 0.5], layers, universe((light, None)))

    torus, cone = openmc.YTorus(a=3, b=1.5, c=1), openmc.XCone(x0=-1, r2=0.3)
    egg = openmc.Quadric(a=1, b=2, c=0.5, d=0.4, e=0.3, f=-0.2, g=0.5, k=-30)
    shapes = universe(
        (waste, -torus), (None, +torus & -cone & -egg), (water, +torus & (+cone | +egg))
    )

    sides = [
        openmc.YPlane(0, boundary_type="periodic"),
        openmc.Plane(np.sqrt(0.75), -0.5, 0, 0, boundary_type="periodic"),
    ]
    sides[0].periodic_surface = sides[1]
    wall, top = (
        openmc.ZCylinder(r=30, boundary_type="vacuum"),
        openmc.ZPlane(20, boundary_type="reflective"),
    )
    floor, middle = openmc.ZPlane(-9, boundary_type="white"), openmc.ZPlane(9)
    wedge = +sides[0] & +sides[1] & -wall
    root = universe((core, wedge & +floor & -middle), (shapes, wedge & +middle & -top))
    lower, upper = root.cells.values()
    lower.translation, lower.rotation = (17, 10, 0), (5, -4, 20)
    upper.translation, upper.rotation = (14, 8, 14), (30, 50, 70)
    pellet.fill = [waste if n % 4 == 1 else fuel for n in range(30)]
    pellet.temperature = [294 if n % 4 == 1 else warm for n in range(30)]
    parts = {"pellet": pellet, "cells": [lower, upper, *shapes.cells.values()]}
    parts |= {
        "universes": [pin, wrapped, shapes],
        "materials": [fuel, waste, water, hydride, graphite, light],
    }
    return openmc.Geometry(root), parts | {"surfaces": [middle, top]}


def build_sources(parts):
    turn = stats.Uniform(0, 2 * np.pi)
    box = stats.Box((5, 0, -9), (30, 25, 9))
    lines = stats.Discrete([1e3, 14e6], [1, 2])
    return [
        openmc.IndependentSource(box, strength=2, constraints={"domains": [parts["pellet"]]}),
        openmc.IndependentSource(
            stats.CylindricalIndependent(
                stats.PowerLaw(1, 4, 1), turn, stats.Normal(3, 1), (15, 9, 0)
            ),
            stats.PolarAzimuthal(stats.Uniform(0.2, 1), stats.Uniform(0, 2), (0, 0.6, 0.8)),
            stats.Mixture([1, 2], [lines, stats.Maxwell(2e6)]),
        ),
        openmc.IndependentSource(
            stats.SphericalIndependent(
                stats.Uniform(0, 5), stats.Uniform(-1, 0.5), turn, (14, 8, 14)
            ),
            energy=stats.Tabular([1, 1e5, 18e6], [1, 3, 1], "linear-linear"),
            constraints={"energy_bounds": [0, 17e6]},
        ),
    ]


def build_tallies(parts):
    def tally(scores, *filters, nuclides=(), estimator=None):
        made = openmc.Tally(name=scores)
        made.scores, made.filters, made.nuclides = scores.split(), list(filters), list(nuclides)
        made.estimator = estimator
        return made

    edges = [0, 0.1, 1, 1e3, 1e5, 2e6, 2e7]
    energy, materials = openmc.EnergyFilter(edges), openmc.MaterialFilter(parts["materials"])
    rates = "total scatter absorption fission nu-fission kappa-fission (n,gamma) elastic"
    uneven = openmc.RectilinearMesh()
    uneven.x_grid, uneven.y_grid, uneven.z_grid = [5, 14, 17, 28], [1, 9, 20], [-5, 3, 15]
    round_mesh = openmc.CylindricalMesh([0, 2, 5, 9], [-6, 0, 12], [0, 1, 4, 2 * np.pi], (16, 9, 1))
    dose = openmc.EnergyFunctionFilter([1, 1e4, 1e7], [1, 5, 2], "linear-log")
    return openmc.Tallies(
        [
            tally("flux heating", materials, energy),
            tally(rates, materials),
            tally(rates, materials, estimator="collision"),
            tally("flux " + rates.replace("(n,gamma)", "(n,2n)"), materials, estimator="analog"),
            tally(
                "absorption 2 heating (n,2n) (n,n1) (n,a) He4-production",
                nuclides=["U238", "B11", "O16", "total"],
            ),
            tally("fission", openmc.DistribcellFilter(parts["pellet"])),
            tally("flux", openmc.CellFilter(parts["cells"]), openmc.ParticleFilter(["neutron"])),
            tally("flux", openmc.UniverseFilter(parts["universes"]), dose),
            tally("current", openmc.SurfaceFilter(parts["surfaces"]), energy),
            tally("flux", openmc.SurfaceFilter(parts["surfaces"])),
            tally("scatter", materials, openmc.EnergyoutFilter(edges)),
            tally("nu-fission", openmc.EnergyoutFilter(edges)),
            tally("flux", openmc.MeshFilter(uneven)),
            tally("flux", openmc.MeshFilter(round_mesh)),
            tally("total", openmc.MeshFilter(round_mesh), estimator="collision"),
        ]
    )


def describe(statepoint):
    """All that does not depend on chance."""
    frames = [t.get_pandas_dataframe().iloc[:, :-2].to_csv() for t in statepoint.tallies.values()]
    geometry = statepoint.summary.geometry
    return [
        frames,
        [(t.name, t.estimator) for t in statepoint.tallies.values()],
        [
            [m.name, *(f"{n} {x:.6g}" for n, x in m.get_nuclide_atom_densities().items())]
            for m in statepoint.summary.materials
        ],
        [str(lattice) for _, lattice in sorted(geometry.get_all_lattices().items())],
        [(s.type, s.coefficients) for _, s in sorted(geometry.get_all_surfaces().items())],
    ]


def main(skein, peer, variant, particles):
    is_plain = variant == "fixed source"
    geometry, parts = build_geometry(294 if is_plain else 450)
    settings = openmc.Settings(run_mode=variant, particles=int(particles), batches=30)
    settings.source = build_sources(parts)
    if not is_plain:
        settings.inactive, settings.survival_biasing = 5, True
        settings.temperature = {"method": "interpolation"}
    model = openmc.Model(geometry, settings=settings, tallies=build_tallies(parts))
    found, described = [], []
    for program in (skein, peer):
        path = model.run(
            cwd=Path(program).name,
            openmc_exec=program,
            threads=1,
            output=False,
            export_model_xml=is_plain,
        )
        with openmc.StatePoint(path) as sp:
            described.append(describe(sp))
            results = {t.id: [t.mean.ravel(), t.std_dev.ravel()] for t in sp.tallies.values()}
            results["leakage"] = [[sp.global_tallies[3][name]] for name in ("mean", "std_dev")]
            if sp.keff:
                results["k"] = [[sp.keff.n], [sp.keff.s]]
            found.append({str(name): np.array(pair).tolist() for name, pair in results.items()})
    for ours, theirs in zip(*described, strict=True):
        for a, b in zip(ours, theirs, strict=True):
            assert a == b, (a, b)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])

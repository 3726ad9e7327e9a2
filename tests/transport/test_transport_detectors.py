"""Point detectors against formulas, and against the tracks through a thin shell."""

import numpy as np
import pytest
from commands import run
from models import TRANSPORT, assert_agrees, needs_data, solve_continuous, tally
from models import model as model_in_groups
from models import solve as solve_in_groups
from nuclides import (
    LOCAL_ELECTRONS,
    element,
    line,
    model,
    nuclide,
    reaction,
    shells,
    solve_with,
    write_library,
)

ABSORBERS = {"X": nuclide({102: reaction(1)}), "photon_X": element(photoelectric=2)}
# ICRP 116 from the front, at 1 MeV.
DOSES = {"neutron": 301, "photon": 4.49}
NEAR = '<detector name="near" position="0 3 4"/>'


@pytest.mark.parametrize("particle, section", [("neutron", 1), ("photon", 2)])
@pytest.mark.parametrize("thickness", [0, 3])
def test_void_and_a_pure_absorber(tmp_path, particle, section, thickness):
    geometry = shells(1, 4, 30)
    for cell in (1, 3) if thickness else (1, 2, 3):
        geometry = geometry.replace(f'"{cell}" material="1"', f'"{cell}" material="void"')
    text = model(geometry=geometry, settings=LOCAL_ELECTRONS + line(1e6, particle), tallies=NEAR)
    found = solve_with(tmp_path, text, "--detector", "far=-20, 0, 0", **ABSORBERS)
    for number, distance in ((1, 5), (2, 20)):
        flux = np.exp(-section * thickness) / (4 * np.pi * distance**2)
        expected = [
            [flux, flux * dose] if kind == particle else [0, 0] for kind, dose in DOSES.items()
        ]
        np.testing.assert_allclose(found.tallies[number][0], np.ravel(expected), rtol=1e-6)


def around_a_ball(radius):
    """The thin void cell 3 and a detector in it see the same flux. Returns its volume too."""
    geometry = shells(radius, 3 * radius, 3.01 * radius)
    for cell in (2, 3):
        geometry = geometry.replace(f'"{cell}" material="1"', f'"{cell}" material="void"')
    return geometry, 4 / 3 * np.pi * radius**3 * (3.01**3 - 3**3)


def assert_same_flux(found, volume):
    mean, sigma = found.tallies[2]
    fluxes = slice(0, 2 * len(found.tallies[1][0]), 2)
    assert np.count_nonzero(mean[fluxes]) >= 3
    assert_agrees(found.tallies[1], volume * mean[fluxes], volume * sigma[fluxes])


def test_scattering_and_fission_in_groups(tmp_path):
    geometry, volume = around_a_ball(4)
    scores = tally(1, "flux", ("cell", "3"), ("energy", "0 1 1e6 2e7"))
    scores += '<detector name="d" position="0 0 12.02" energy_bounds="0 1 1e6 2e7"/>'
    text = model_in_groups(geometry.replace('material="1"', 'material="{booster}"'), "", scores)
    assert_same_flux(solve_in_groups(tmp_path, text), volume)


@needs_data
@pytest.mark.parametrize(
    "particle, bins, edges",
    [
        ("neutron", "neutron photon", "0 3e5 1e6 3e6 2e7"),
        ("neutron", "neutron", "0 0.1 1 1e3 2e7"),
        ("photon", "neutron photon", "0 2e5 5.1e5 5.2e5 2e6 1.39e7 2e7"),
    ],
)
def test_real_nuclides(tmp_path, particle, bins, edges):
    material = """<density units="sum"/><nuclide name="H1" ao="0.05"/><sab name="c_H_in_H2O"/>
        <nuclide name="O16" ao="0.03"/><nuclide name="Fe56" ao="0.01"/>"""
    geometry, volume = around_a_ball(12)
    scores = tally(1, "flux", ("cell", "3"), ("particle", bins), ("energy", edges))
    scores += f'<detector name="d" position="36.06 0 0" energy_bounds="{edges}"/>'
    settings = line(1.4e7 if "photon" in bins else 1e4, particle)
    settings += "<photon_transport>true</photon_transport>" * ("photon" in bins)
    text = model(material, geometry, settings, scores)
    text = text.replace("<cross_sections>cross_sections.xml</cross_sections>", "")
    assert_same_flux(solve_continuous(tmp_path, text), volume)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("0 3 4", "0 30 40", "is in no cell"),
        ("vacuum", "reflective", "every boundary must be a vacuum"),
        (' name="near"', "", "needs a value for 'name'"),
        (NEAR, 2 * NEAR, "is taken"),
    ],
)
def test_a_detector_that_cannot_work_is_refused(tmp_path, old, new, cause):
    write_library(tmp_path, **ABSORBERS)
    (tmp_path / "model.xml").write_text(model(geometry=shells(9), tallies=NEAR).replace(old, new))
    assert cause in run(TRANSPORT, cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize("point", ["1,2,3", "a=1,2", "a=1,2,3,4", "a=1,2,nan"])
def test_a_point_needs_a_name_and_three_numbers(tmp_path, point):
    assert "NAME=X,Y,Z" in run(TRANSPORT, "--detector", point, cwd=tmp_path, status=2).stderr

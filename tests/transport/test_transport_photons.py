"""Photons in synthetic elements, whose answers are known."""

import numpy as np
import pytest
from models import assert_agrees, needs_data, solve_continuous, tally
from nuclides import (
    LOCAL_ELECTRONS,
    element,
    line,
    model,
    nuclide,
    product,
    reaction,
    shells,
    solve_with,
    spectrum,
)

ELECTRON_MASS = 510998.95


def solve(folder, atom, energy, settings="", **parts):
    text = model(settings=LOCAL_ELECTRONS + line(energy, "photon") + settings, **parts)
    return solve_with(folder, text, X=nuclide({102: reaction(1)}), photon_X=atom)


def fluorescent(**sections):
    """A K vacancy gives a photon of 70 keV, or else an Auger electron."""
    transitions = [[2, 0, 7e4, 0.6], [2, 2, 6e4, 0.4]]
    subshells = {
        "K": {"section": 0.75, "@binding_energy": 8e4, "transitions": transitions},
        "L1": {"section": 0.25, "@binding_energy": 500.0},
    }
    return element(photoelectric=1, subshells=subshells, **sections)


def test_uncollided_attenuation(tmp_path):
    """The photoelectric section is a power law, which is 1 barn at this energy."""
    energy, radii = 10**5.5, np.array([0.5, 1, 2, 3])
    scores = tally(
        1, "current", ("surface", "1 2 3 4"), ("energy", "316227 316228"), estimator="analog"
    )
    atom = element(incoherent=0.5, photoelectric=[100, 0.01])
    found = solve(tmp_path, atom, energy, geometry=shells(*radii), tallies=scores)
    assert_agrees(found.tallies[1], np.exp(-1.5 * radii))


@pytest.mark.parametrize("energy", [3e4, 1e6, 1e7])
def test_the_klein_nishina_distribution(tmp_path, energy):
    cosines = np.linspace(-1, 1, 200001)
    share = 1 / (1 + energy / ELECTRON_MASS * (1 - cosines))
    density = share**2 * (share + 1 / share - 1 + cosines**2)
    edges = energy * np.linspace(share[0], 1, 21)
    expected = np.histogram(energy * share, edges, weights=density / density.sum())[0]
    first, after = f"{energy * (1 - 1e-9)} {energy * 2}", " ".join(map(str, edges))
    scores = tally(1, "scatter", ("energy", first), ("energyout", after), estimator="analog")
    cut_off = f"<cutoff><energy_photon>{energy * 0.999}</energy_photon></cutoff>"
    found = solve(tmp_path, element(incoherent=1), energy, cut_off, tallies=scores)
    assert_agrees(found.tallies[1], expected)


def test_a_flat_form_factor_gives_thomson_scattering(tmp_path):
    """A beam crosses a thin ball. The density of cosines is 3/8 (1 + mu^2)."""
    geometry = """<surface id="1" type="sphere" coeffs="0 0 0 0.01"/>
        <surface id="2" type="sphere" coeffs="0 0 0 100" boundary="vacuum"/>
        <surface id="3" type="z-cone" coeffs="0 0 0 3"/>
        <cell id="1" material="1" region="-1"/><cell id="2" material="void" region="1 -2 3"/>
        <cell id="3" material="void" region="1 -2 -3"/>"""
    beam = line(1e5, "photon", '<angle type="monodirectional" reference_uvw="0 0 1"/>')
    text = model(
        geometry=geometry, settings=LOCAL_ELECTRONS + beam, tallies=tally(1, "flux", ("cell", "2"))
    )
    found = solve_with(tmp_path, text, "-n", 60000, X=nuclide({}), photon_X=element(coherent=1))
    assert_agrees(found.tallies[1], 100 * -np.expm1(-0.01) * 13 / 32, 0.004)


@pytest.mark.parametrize("estimator", ["collision", "analog"])
@pytest.mark.parametrize("cut_off", [1e3, 6e5])
def test_an_infinite_medium_takes_up_all_the_energy(tmp_path, estimator, cut_off):
    atom = fluorescent(incoherent=2, coherent=0.5, pair=1)
    settings = f"<cutoff><energy_photon>{cut_off}</energy_photon></cutoff>"
    found = solve(tmp_path, atom, 5e6, settings, tallies=tally(1, "heating", estimator=estimator))
    assert found.tallies[1][0] == pytest.approx(5e6, rel=1e-9)
    own = {name: np.ravel(values)[0] for name, values in found.own.items()}
    assert own["photon_source"] + own["photons_born"] == pytest.approx(
        own["photons_absorbed"] + own["photon_cut_off"]
    )


@needs_data
def test_bremsstrahlung_keeps_the_energy_balance(tmp_path):
    lead = '<density units="g/cm3" value="11"/><nuclide name="Pb208" ao="1"/>'
    text = model(
        lead, settings=line(1.5e7, "photon"), tallies=tally(1, "heating", estimator="analog")
    ).replace("<cross_sections>cross_sections.xml</cross_sections>", "")
    found = solve_continuous(tmp_path, text, "-n", 100)
    assert found.tallies[1][0] == pytest.approx(1.5e7, rel=1e-9)
    assert found.own["photons_born"][0] > 20


@pytest.mark.parametrize("relaxes, share", [("true", 0.75 * 0.6), ("false", 0)])
def test_fluorescence(tmp_path, relaxes, share):
    scores = tally(1, "total", ("energy", "69999 70001"), estimator="analog")
    atom = fluorescent()
    # Below its edge, only the outer shell absorbs.
    atom["energy"] = [1e3, 8e4, 8e4, 1e8]
    for part in (*atom.values(), *atom["subshells"].values()):
        if isinstance(part, dict) and "xs" in part:
            part["xs"][""] = np.resize(part["xs"][""], 4)
    atom["subshells"]["K"]["xs"] = {"": [0.75, 0.75], "@threshold_idx": 2}
    settings = f"<atomic_relaxation>{relaxes}</atomic_relaxation>"
    assert_agrees(solve(tmp_path, atom, 2e5, settings, tallies=scores).tallies[1], share)


def test_a_pair_gives_two_photons_of_annihilation(tmp_path):
    scores = tally(1, "absorption", ("energy", "510998 510999"), estimator="analog")
    found = solve(tmp_path, element(pair=3, photoelectric=1), 4e6, tallies=scores)
    assert_agrees(found.tallies[1], 2 * 0.75)


@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_photons_from_neutron_reactions(tmp_path, mode):
    """An absorption is a capture with 2.5 photons or a fission with 4. k is 0.5."""
    soft, hard = spectrum(([1e5, 1e6], [1, 1])), spectrum(([2e6, 3e6], [1, 1]))
    fuel = nuclide(
        {
            18: reaction(1, product(soft, count=2), product(soft, count=4, particle="photon")),
            102: reaction(3, product(hard, count=2.5, particle="photon")),
        }
    )
    scores = tally(1, "flux", ("particle", "neutron photon"))
    scores += tally(2, "absorption", ("particle", "photon"), ("energy", "0 1.5e6 4e6"))
    text = model(settings=LOCAL_ELECTRONS, tallies=scores, mode=mode)
    found = solve_with(tmp_path, text, X=fuel, photon_X=element(photoelectric=2))
    # An eigenvalue run weights the photons of capture by k.
    neutrons, weight = (1, 0.5) if mode == "eigenvalue" else (2, 1)
    photons = neutrons * np.array([0.25 * 4, 0.75 * 2.5 * weight])
    assert_agrees(found.tallies[1], [neutrons / 4, photons.sum() / 2], [0, 0.005])
    assert_agrees(found.tallies[2], photons, 0.01)

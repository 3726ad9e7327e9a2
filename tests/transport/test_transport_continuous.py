"""Whole runs on synthetic nuclides, whose answers are known."""

import numpy as np
import pytest
from commands import ON_GPU, run
from models import TRANSPORT, assert_agrees, tally
from nuclides import (
    BOLTZMANN,
    ONE_NUCLIDE,
    binding,
    function,
    line,
    model,
    nuclide,
    product,
    reaction,
    scatterer,
    shells,
    solve_with,
    spectrum,
    write_library,
)

SOFT = spectrum(([1e5, 1e6], [1, 1]))
FUEL = nuclide(
    {
        2: reaction(2, product({"@type": "uncorrelated"}), centre_of_mass=True),
        16: reaction(0.25, product(SOFT, count=2)),
        18: reaction(0.5, product(SOFT, count=2.5), q=2e8),
        102: reaction(0.75),
        103: reaction(0.25),
    }
)
ABSORBER = nuclide({102: reaction(1)})
SHELLS = shells(0.5, 1)


@pytest.mark.parametrize("survival", ["false", "true"])
def test_an_infinite_medium_by_every_estimator(tmp_path, survival):
    """Each source neutron makes 1 / (1.5 - 0.25) cm of track."""
    scores = "flux total scatter absorption fission nu-fission kappa-fission (n,2n) 103 elastic 101"
    estimators = ["tracklength", "collision", "analog"]
    tallies = "".join(tally(n, scores, estimator=name) for n, name in enumerate(estimators, 1))
    settings = f"<survival_biasing>{survival}</survival_biasing>"
    settings += "<generations_per_batch>2</generations_per_batch>"
    found = solve_with(
        tmp_path, model(settings=settings, tallies=tallies, mode="eigenvalue"), X=FUEL
    )
    assert_agrees(found.k, 1)
    for number in (1, 2, 3):
        sections = [1, 3.75, 2.25, 1.5, 0.5, 1.25, 1e8, 0.25, 0.25, 2, 1]
        assert_agrees(found.tallies[number], 0.8 * np.array(sections))
    own = {name: np.ravel(values)[0] for name, values in found.own.items()}
    gains, losses = own["source"] + own["n_xn"], own["fission"] + own["capture"] + own["cut_off"]
    assert gains == pytest.approx(losses, rel=1e-9)
    assert_agrees(found.own["n_xn"][:2], 0.2)


def test_subcritical_multiplication_by_nuclide(tmp_path):
    material = ONE_NUCLIDE + '<nuclide name="Y" ao="0.25"/>'
    tallies = '<tally id="1" nuclides="X y total" scores="(n,gamma) nu-fission"/>'
    found = solve_with(tmp_path, model(material, tallies=tallies), X=FUEL, Y=ABSORBER)
    assert_agrees(found.tallies[1], [3, 5, 1, 0, 4, 5])
    assert_agrees(found.own["born_in_fission"][:2], 5)


def test_many_nuclides_are_each_hit_in_proportion(tmp_path):
    names = [f"X{n}" for n in range(1, 13)]
    material = '<density units="sum"/>'
    material += "".join(f'<nuclide name="{name}" ao="{name[1:]}"/>' for name in names)
    tallies = f'<tally id="1" nuclides="{" ".join(names)}" scores="total" estimator="analog"/>'
    found = solve_with(tmp_path, model(material, tallies=tallies), **dict.fromkeys(names, ABSORBER))
    assert_agrees(found.tallies[1], np.arange(1, 13) / 78)


def test_slowing_down_in_hydrogen_at_rest(tmp_path):
    """There is one collision in each unit of lethargy, down to the cut-off."""
    settings = line(1e3) + "<cutoff><energy_neutron>1e-3</energy_neutron></cutoff>"
    edges = "1e-4 1e-3 1e-2 1 100"
    tallies = tally(1, "total", ("energy", edges))
    tallies += tally(2, "scatter", ("energyout", edges), estimator="analog")
    text = model(settings=settings, tallies=tallies)
    found = solve_with(tmp_path, text, "--no-thermal-motion", X=scatterer(2, 1.0))
    assert_agrees(found.tallies[1], np.log([1, 10, 100, 100]))
    assert_agrees(found.tallies[2], [0.9, *np.log([10, 100, 100])])


@pytest.mark.parametrize(
    "density, kind, atoms",
    [
        ('value="0.6" units="atom/b-cm"', "ao", [0.15, 0.45]),
        ('value="6e23" units="atom/cm3"', "wo", [0.24, 0.36]),
        ('value="8" units="g/cm3"', "ao", np.array([1, 3]) * 8 / 70 * 0.597041),
        ('value="8000" units="kg/m3"', "wo", np.array([0.2, 0.3]) * 0.597041),
        ('units="sum"', "wo", np.array([0.1, 0.15]) * 0.597041),
    ],
)
def test_density_units(tmp_path, density, kind, atoms):
    material = f'<density {density}/><nuclide name="X" {kind}="1"/><nuclide name="Y" {kind}="3"/>'
    tallies = '<tally id="1" nuclides="X Y" scores="total"/>' + tally(2, "flux")
    heavy = nuclide({102: reaction(1)}, mass=20.0)
    found = solve_with(
        tmp_path, model(material, tallies=tallies), "-n", 10, X=ABSORBER, Y=heavy
    ).tallies
    np.testing.assert_allclose(found[1][0] / found[2][0], atoms, rtol=1e-5)


WARMING = nuclide({102: reaction({300: 1, 900: 3})}, temperatures=(300, 900))


def test_temperatures_by_cell_and_material(tmp_path):
    geometry = SHELLS.replace('region="-1"', 'region="-1" temperature="893"')
    text = model(ONE_NUCLIDE + "<temperature>305</temperature>", geometry)
    assert_agrees(solve_with(tmp_path, text, X=WARMING).leakage, np.exp(-2))


def test_interpolated_temperatures(tmp_path):
    settings = "<temperature_method>interpolation</temperature_method>"
    text = model(
        geometry=SHELLS, settings=settings + "<temperature_default>450</temperature_default>"
    )
    assert_agrees(
        solve_with(tmp_path, text, X=WARMING).leakage, 0.75 * np.exp(-1) + 0.25 * np.exp(-3)
    )


@pytest.mark.parametrize(
    "energy, setting, sections",
    [(2e3, "", [0.2, 4]), (2e3, "<ptables>false</ptables>", [2, 2]), (2e4, "", [2, 2])],
)
def test_a_band_of_a_probability_table_holds_across_cells(tmp_path, energy, setting, sections):
    table = [[0.3, 1], [0, 0], [0, 0], [0, 0], [0.1, 2], [0, 0]]
    rules = {"@interpolation": 2, "@inelastic": -1, "@absorption": -1, "@multiply_smooth": 1}
    bands = {"294K": {"energy": [1e3, 1e4], "table": [table] * 2, **rules}}
    text = model(geometry=SHELLS, settings=line(energy) + setting)
    found = solve_with(tmp_path, text, X=nuclide({102: reaction(2)}, urr=bands))
    assert_agrees(found.leakage, np.dot([0.3, 0.7], np.exp(-np.array(sections))))


def test_binding_replaces_its_fraction_of_elastic_scattering(tmp_path):
    law = {"@type": "incoherent_inelastic_discrete", "skewed": False}
    law |= {"energy_out": [[1.0]] * 2, "mu_out": [[[0.0]]] * 2}
    material = ONE_NUCLIDE + '<sab name="c_X" fraction="0.25"/>'
    tallies = tally(1, "flux elastic", ("energy", "0 4 10"))
    text = model(material, SHELLS, line(5), tallies)
    found = solve_with(tmp_path, text, X=scatterer(2, 1.0), c_X=binding(law, section=6))
    flux, rate = found.tallies[1][0].reshape(2, 2).T
    np.testing.assert_allclose(rate / flux, [3, 2], rtol=1e-6)


def test_an_energy_function_and_a_particle_filter(tmp_path):
    tallies = """<filter id="1" type="energyfunction" energy="1 100" y="2 8"
          interpolation="log-log"/>
        <filter id="2" type="particle" bins="photon neutron"/>
        <tally id="1" filters="1 2" scores="absorption" estimator="collision"/>"""
    found = solve_with(tmp_path, model(settings=line(10) + line(200), tallies=tallies), X=ABSORBER)
    assert_agrees(found.tallies[1], [0, 4])


@pytest.mark.skipif(not ON_GPU, reason="compares a GPU with the CPU")
def test_a_gpu_runs_the_histories_of_the_cpu(tmp_path):
    material = ONE_NUCLIDE + '<nuclide name="Y" ao="3"/>'
    text = model(material, SHELLS, line(3), tally(1, "flux fission", ("energy", "0 0.1 1 1e3 1e7")))
    cpu = solve_with(tmp_path / "cpu", text, "--device", "cpu", X=FUEL, Y=scatterer(3, 1.0))
    gpu = solve_with(tmp_path / "gpu", text, X=FUEL, Y=scatterer(3, 1.0))
    np.testing.assert_allclose(gpu.tallies[1][0], cpu.tallies[1][0], rtol=1e-5)


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ('name="X"', 'name="Z"', "lists no nuclide 'Z'"),
        ('ao="1"/>', 'ao="1"/><nuclide name="X" wo="1"/>', "either 'ao' or 'wo'"),
        ('ao="1"', 'ao="-1"', "must not be negative"),
        ('units="sum"', 'units="lb/ft3" value="1"', "'lb/ft3', which is not supported"),
        ("<nuclide", "<element", "by its nuclides"),
        ('material="1"', 'material="1" temperature="500"', "within 10 K of 500 K"),
        ('scores="flux"', 'scores="flux" nuclides="X"', "by nuclide"),
        ('scores="flux"', 'scores="(n,what)"', "'(n,what)', which is not supported"),
        ('scores="flux"', 'scores="current"', "needs a surface filter"),
    ],
)
def test_bad_model(tmp_path, old, new, cause):
    good = model(tallies='<tally id="1" scores="flux"/>')
    write_library(tmp_path, X=FUEL)
    (tmp_path / "model.xml").write_text(good.replace(old, new, 1))
    message = run(TRANSPORT, cwd=tmp_path, status=1).stderr
    number = good[: good.index(old)].count("\n") + 1
    assert message.startswith(f"ERROR: ./model.xml:{number}: ") and cause in message


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"energy/294K": [2e7, 1e-5]}, "ascending"),
        ({"energy/294K": [1e-5, 1.0, 2e7]}, "'xs' has 2 values; it must have 3"),
        ({"total_nu": {"yield": function([2, 1], [1, 1])}}, "must ascend"),
        ({"kTs/294K": -BOLTZMANN}, "negative"),
    ],
)
def test_bad_data(tmp_path, change, cause):
    write_library(tmp_path, X=FUEL | change)
    (tmp_path / "model.xml").write_text(model())
    message = run(TRANSPORT, cwd=tmp_path, status=1).stderr
    assert "X.h5" in message and cause in message

"""Each secondary law, read from a file and sampled, against its distribution."""

import math

import numpy as np
import pytest
from commands import BIN, run
from nuclides import (
    BOLTZMANN,
    GRID,
    ONE_NUCLIDE,
    binding,
    cumulative,
    function,
    incident,
    model,
    nuclide,
    packed,
    product,
    reaction,
    scatterer,
    spectrum,
    uncorrelated,
    write_library,
)

COUNT = 100000
MU = np.linspace(-1, 1, 2001)
erf = np.vectorize(math.erf)


def collide(folder, energy, **evaluations):
    write_library(folder, **evaluations)
    bound = '<sab name="c_X"/>' if "c_X" in evaluations else ""
    (folder / "model.xml").write_text(model(ONE_NUCLIDE + bound))
    run(BIN / "../tests/transport_collide", folder, energy, COUNT, folder / "samples")
    return np.fromfile(folder / "samples").reshape(-1, 2).T


def emit(folder, energy, *laws, centre_of_mass=False):
    inelastic = reaction(1, product(*laws), centre_of_mass=centre_of_mass)
    return collide(folder, energy, X=nuclide({91: inelastic}))


def assert_follows(samples, x, density):
    """Kolmogorov's test, which a right sampler fails once in 10^5."""
    sums = cumulative(x, np.broadcast_to(density, np.shape(x)))
    expected = np.interp(np.sort(samples), x, sums / sums[-1])
    gap = np.abs(expected - (np.arange(len(samples)) + 0.5) / len(samples)).max()
    assert gap * np.sqrt(len(samples)) < 2.5


def assert_shares(samples, values, shares):
    counts = np.isclose(samples[:, None], values, atol=1e-6).sum(axis=0)
    expected = len(samples) * np.divide(shares, np.sum(shares))
    assert counts.sum() == len(samples)
    assert np.all(np.abs(counts - expected) < 5 * np.sqrt(expected)), (counts, expected)


def flat(value):
    return function(GRID, [value] * 2)


E = np.linspace(0, 3e6, 30001)


@pytest.mark.parametrize(
    "law, density",
    [
        ({"@type": "maxwell", "theta": flat(1.3e6)}, np.sqrt(E) * np.exp(-E / 1.3e6)),
        (
            {"@type": "evaporation", "theta": function([1e6, 1.6e7], [4e5, 16e5], interpolation=5)},
            E * np.exp(-E / 8e5),
        ),
        (
            {"@type": "watt", "a": flat(9e5), "b": flat(3e-6)},
            np.exp(-E / 9e5) * np.sinh(np.sqrt(3e-6 * E)),
        ),
    ],
    ids=["Maxwell", "evaporation", "Watt"],
)
def test_restricted_spectra(tmp_path, law, density):
    energies, cosines = emit(tmp_path, 4e6, uncorrelated(energy=law | {"@u": 1e6}))
    assert_follows(energies, E, density)
    assert_follows(cosines, MU, 1)


def test_madland_nix(tmp_path):
    """Against the model's own definition, averaged over the fragment's temperature."""
    law = {"@type": "madland-nix", "@efl": 1e6, "@efh": 5e5, "tm": flat(1e6)}
    x = np.linspace(0, 3e7, 6001)[:, None]
    temperature = (np.arange(400) + 0.5) * 2500

    def tail(own):
        s = np.sqrt(own / temperature)
        return np.sqrt(temperature) * (s * np.exp(-s * s) - np.sqrt(np.pi) / 2 * erf(s))

    density = sum(
        (tail((np.sqrt(x) - np.sqrt(f)) ** 2) - tail((np.sqrt(x) + np.sqrt(f)) ** 2)) / np.sqrt(f)
        for f in (1e6, 5e5)
    )
    assert_follows(emit(tmp_path, 1e6, uncorrelated(energy=law))[0], x[:, 0], density.sum(axis=1))


@pytest.mark.parametrize("bodies", [3, 4, 5])
def test_phase_space(tmp_path, bodies):
    law = {"@type": "nbody", "@n_particles": bodies, "@total_mass": 4.0}
    law |= {"@atomic_weight_ratio": 3.0, "@q_value": -2e6}
    assert_follows(emit(tmp_path, 8e6, law)[0], E, np.sqrt(E) * (3e6 - E) ** (1.5 * bodies - 4))


def test_a_level_is_moved_to_the_laboratory(tmp_path):
    level = {"@type": "level", "@threshold": 1.1e6, "@mass_ratio": (10 / 11) ** 2}
    energies, cosines = emit(tmp_path, 3e6, uncorrelated(energy=level), centre_of_mass=True)
    # The momentum of the recoil takes up the rest of the energy.
    recoil = (3e6 + energies - 2 * cosines * np.sqrt(3e6 * energies)) / 10
    np.testing.assert_allclose(energies + recoil, 2e6)
    assert_follows(energies, [energies.min(), energies.max()], 1)


def test_tables_are_stretched_between_incident_energies(tmp_path):
    many = np.linspace(0, 1, 40)
    law = spectrum((2e6 * many, many), (6e6 * many, 1 - many))
    assert_follows(emit(tmp_path, 5e6, law)[0], E, 0.75 * E + 0.25 * (3e6 - E))


def test_a_histogram_with_lines(tmp_path):
    law = spectrum(([5e6, 4e6, 0, 1e6, 3e6], [1, 3, 3e-6, 0.5e-6, 0]), interpolation=1, lines=2)
    energies, _ = emit(tmp_path, 9e6, law)
    assert_shares(np.where(energies > 3e6, energies, 0), [5e6, 4e6, 0], [1, 3, 4])
    assert_follows(energies[energies < 3e6], E, np.where(E < 1e6, 6, 1))


def test_laws_share_by_applicability(tmp_path):
    laws = [
        uncorrelated(
            energy={"@type": "level", "@threshold": 0.0, "@mass_ratio": ratio},
            applicability=function(GRID, ends),
        )
        for ratio, ends in ((0.5, [1, 0]), (0.25, [0, 1]))
    ]
    assert_shares(emit(tmp_path, 4e6, *laws)[0], [2e6, 1e6], [4, 1])


def test_kalbach_mann(tmp_path):
    tables = packed([([0, 3e6], [1, 1], [0.2, 0.8], [1, 3])] * 2)
    law = {"@type": "kalbach-mann", "energy": incident(), "distribution": tables}
    energies, cosines = emit(tmp_path, 9e6, law)
    share = np.linspace(0, 0.5, 200)[:, None]
    r, a = 0.2 + 0.6 * share, 1 + 2 * share
    density = a / np.sinh(a) * (np.cosh(a * MU) + r * np.sinh(a * MU))
    assert_follows(energies, E, 1)
    assert_follows(cosines[energies < 1.5e6], MU, density.mean(axis=0))


def test_correlated_angles_follow_the_nearer_energy(tmp_path):
    law = {
        "@type": "correlated",
        "energy": incident(),
        "energy_out": packed([([0, 3e6], [1, 1], [2, 2], [first, first + 2]) for first in (0, 4)]),
        "mu": packed([([-1, 1], [0, 1]), ([-1, 1], [1, 0])] * 2)[""],
    }
    energies, cosines = emit(tmp_path, 9e6, law)
    assert_follows(cosines[energies < 1.5e6], MU, 1 + MU)
    assert_follows(cosines[energies > 1.5e6], MU, 1 - MU)


def test_elastic_scattering_off_a_target_at_rest(tmp_path):
    angle = {"energy": GRID, "mu": packed([([-1, 1], [1, 1]), (MU[::50], 1 + MU[::50])])}
    energies, cosines = collide(tmp_path, 1.5e7, X=scatterer(1, 3.0, angle=angle))
    centre = (16 * energies / 1.5e7 - 10) / 6
    assert_follows(centre, MU, 1 + 0.75 * MU)
    np.testing.assert_allclose(cosines, (1 + 3 * centre) / np.sqrt(10 + 6 * centre), atol=1e-9)


def test_a_free_gas_of_protons(tmp_path):
    """Wigner and Wilkins's kernel."""
    kt = 294 * BOLTZMANN
    x = np.linspace(0, 25, 25001)
    density = np.where(x < 2, erf(np.sqrt(x)), np.exp(2 - x) * math.erf(np.sqrt(2)))
    assert_follows(collide(tmp_path, 2 * kt, X=scatterer(1, 1.0))[0] / kt, x, density)


def test_prompt_and_delayed_fission_neutrons(tmp_path):
    def around(energy, **more):
        return product(spectrum(([energy, energy + 1], [1, 1])), **more)

    delayed = [around(e, count=n, mode="delayed") for e, n in ((1e5, 0.1), (2e5, 0.3))]
    reactions = {
        19: reaction(3, around(1e6, count=2.1), *delayed),
        20: reaction(1, around(2e6, count=2.1)),
    }
    total = product(count=2.5, mode="total")
    energies, _ = collide(tmp_path, 1e6, X=nuclide(reactions, total_nu=total))
    assert_shares(np.round(energies, -2), [1e5, 2e5, 1e6, 2e6], [0.1, 0.3, 1.575, 0.525])


def discrete_thermal(skewed):
    return {
        "@type": "incoherent_inelastic_discrete",
        "energy_out": np.outer([1, 3], np.arange(1.0, 7)),
        "mu_out": np.broadcast_to([[[-0.5, 0.2]], [[-0.1, 0.6]]], (2, 6, 2)),
        "skewed": skewed,
    }


@pytest.mark.parametrize("skewed, shares", [(False, [1] * 6), (True, [1, 4, 10, 10, 4, 1])])
def test_discrete_thermal_energies(tmp_path, skewed, shares):
    table = binding(discrete_thermal(skewed))
    energies, cosines = collide(tmp_path, 2.000005, X=scatterer(9, 1.0), c_X=table)
    assert_shares(energies, 2 * np.arange(1, 7), shares)
    assert_shares(cosines, [-0.3, 0.4], [1, 1])


def test_continuous_thermal_energies(tmp_path):
    tables = [([1, 2], [0, 1], [0, 0], [first, first + 2]) for first in (0, 4)]
    law = {
        "@type": "incoherent_inelastic",
        "energy": incident([0.5, 4]),
        "energy_out": packed(tables),
        "mu": np.tile([[-0.2, 0.2], [0.5, 0.5], [0.5, 1]], 4),
    }
    energies, cosines = collide(tmp_path, 0.7, X=scatterer(9, 1.0), c_X=binding(law))
    x = np.linspace(1.2, 2.2, 1001)
    assert_follows(energies, x, x - 1.2)
    assert_follows(cosines, [-0.4, 0.4], 1)


BRAGG = {"": [[0.1, 0.3, 2], [1, 4, 9]], "@type": "CoherentElastic"}
INCOHERENT = {"": [8.0, 1.5], "@type": "IncoherentElastic"}
DEBYE = {"@type": "incoherent_elastic", "debye_waller": 1.5}


def scatter_elastically(folder, section, law):
    table = binding(discrete_thermal(False), {"xs": section, "distribution": law}, section=0)
    energies, cosines = collide(folder, 0.5, X=scatterer(9, 1.0), c_X=table)
    assert np.all(energies == 0.5)
    return cosines


def test_bound_elastic_scattering(tmp_path):
    coherent = {"@type": "coherent_elastic"}
    assert_shares(scatter_elastically(tmp_path, BRAGG, coherent), [0.6, -0.2], [1, 3])
    assert_follows(scatter_elastically(tmp_path, INCOHERENT, DEBYE), MU, np.exp(1.5 * MU))

    listed = {"@type": "incoherent_elastic_discrete", "mu_out": [[0.1, 0.3, 0.5]] * 2}
    assert_follows(scatter_elastically(tmp_path, function([1e-5, 4], [1, 1]), listed), [0, 0.6], 1)

    both = {"@type": "Sum", "@n": 2, "func_1": BRAGG, "func_2": INCOHERENT}
    mixed = {"@type": "mixed_elastic", "coherent": coherent, "incoherent": DEBYE}
    cosines = scatter_elastically(tmp_path, both, mixed)
    on_edge = np.isclose(cosines[:, None], [0.6, -0.2], atol=1e-9).any(axis=1)
    assert_shares(1.0 * on_edge, [1, 0], [8, 4 * -np.expm1(-3) / 1.5])

"""Exact answers, the reference results, and the same histories from every schedule."""

import json

import numpy as np
import pytest
from commands import EXAMPLES, ON_GPU, run
from models import (
    MATERIALS,
    TRANSPORT,
    Statepoint,
    assert_agrees,
    box,
    mixed_model,
    model,
    solve,
    tally,
)

WALLS, INSIDE = box(1, (-5, -5, -5), (5, 5, 5), "reflective")
GROUPS = ("energy", "0 1 1e6 2e7")
FAST_POINT = '<source strength="3"><energy type="discrete" parameters="2e6 1"/></source>'


def run_example(name, folder, *options):
    result = run(TRANSPORT, EXAMPLES / "transport" / name, *options, cwd=folder)
    found = Statepoint(folder)
    assert f"k-effective        = {found.k[0]:.5f} +/- {found.k[1]:.5f}" in result.stdout
    return found, json.loads((EXAMPLES / "transport" / name / "reference.json").read_text())


def test_infinite_medium_has_its_exact_k_and_rates(tmp_path):
    found, reference = run_example("infinite-2g", tmp_path)
    assert found.k[1] < 5e-4
    assert_agrees(found.k, 72 / 59)
    assert_agrees(found.tallies[1], reference["exact"]["tally_1"])


def test_c5g7_has_the_reference_k_and_pin_powers(tmp_path):
    found, reference = run_example("c5g7-2d", tmp_path, "-n", 4000 if ON_GPU else 20000)
    assert found.k[1] < (13e-4 if ON_GPU else 6e-4)
    assert_agrees(found.k, reference["k"]["mean"], reference["k"]["sigma"], sigmas=4)
    assert_agrees(found.leakage, reference["leakage"]["mean"], reference["leakage"]["sigma"])
    pins = reference["tallies"]["1"]
    mean, sigma = found.tallies[1]
    fuelled = np.array(pins["mean"]) > 0
    assert np.array_equal(mean > 0, fuelled)
    scores = (mean - pins["mean"])[fuelled] / np.hypot(sigma, pins["sigma"])[fuelled]
    # Batches are correlated, so the stated sigmas are somewhat too small.
    assert np.sqrt(np.mean(scores**2)) < 1.5
    assert np.abs(scores).max() < 5.5


def test_attenuation_in_a_sphere(tmp_path):
    geometry = """<surface id="1" type="sphere" coeffs="0 0 0 1"/>
        <surface id="2" type="sphere" coeffs="0 0 0 4" boundary="vacuum"/>
        <cell id="1" material="{absorber}" region="-1"/>
        <cell id="2" material="{absorber}" region="1 -2"/>"""
    found = solve(tmp_path, model(geometry, FAST_POINT, tally(1, "absorption", ("cell", "1 2"))))
    assert_agrees(found.leakage, np.exp(-2))
    assert_agrees(found.tallies[1], 3 * -np.diff(np.exp([0, -0.5, -2])))


@pytest.mark.parametrize("estimator", ["tracklength", "collision"])
def test_subcritical_multiplication(tmp_path, estimator):
    """A thinned fission yield keeps the infinite medium subcritical."""
    fuel = MATERIALS["fuel"]
    yields = 0.6 * np.array(fuel["nu-fission"])
    balance = np.diag(fuel["total"]) - np.transpose(fuel["scatter"]) - np.outer(fuel["chi"], yields)
    text = model(
        WALLS + f'<cell id="1" material="{{fuel}}" region="{INSIDE}"/>',
        FAST_POINT,
        tally(1, "flux", GROUPS, estimator=estimator),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(fuel, "nu-fission", yields)
        found = solve(tmp_path, text)
    assert_agrees(found.tallies[1], np.linalg.solve(balance, [3, 0, 0])[::-1])


@pytest.mark.parametrize(
    "energy, fast_share",
    [
        ('type="uniform" parameters="5e5 2.5e6"', 0.75),
        ('type="discrete" parameters="1e6 1.1e6 3 1"', 0.25),
        ('type="tabular" parameters="0 2e6 4e6 1 3 0"', 0.875),
        ('type="tabular" interpolation="linear-linear" parameters="0 2e6 0 1"', 0.75),
        ('type="maxwell" parameters="1e6"', 0.5724067),
        ('type="watt" parameters="1e6 2e-6"', None),
    ],
)
def test_source_spectra(tmp_path, energy, fast_share):
    if fast_share is None:
        mev = (np.arange(200000) + 0.5) / 10000
        density = np.exp(-mev) * np.sinh(np.sqrt(2 * mev))
        fast_share = density[mev > 1].sum() / density.sum()
    geometry = WALLS + f'<cell id="1" material="{{absorber}}" region="{INSIDE}"/>'
    scores = tally(1, "absorption", ("energy", "1e6 2e7"), estimator="collision")
    text = model(geometry, f"<source><energy {energy}/></source>", scores, particles=20000)
    assert_agrees(solve(tmp_path, text).tallies[1], fast_share)


@pytest.mark.skipif(not ON_GPU, reason="compares a GPU with the CPU")
@pytest.mark.parametrize("megabytes", ["", "1.1"], ids=["roomy", "few slots"])
@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_a_gpu_runs_the_histories_of_the_cpu(tmp_path, mode, megabytes, monkeypatch):
    """A last bit of log() parts so few histories that a lost secondary would stand out."""
    monkeypatch.setenv("SKEIN_GPU_MEMORY", megabytes)
    text = mixed_model(mode, particles=6000, batches=2)
    with pytest.MonkeyPatch.context() as patch:
        # Enough fission neutrons to outgrow the room for them.
        if mode == "eigenvalue":
            patch.setitem(MATERIALS["fuel"], "nu-fission", [2.0, 4.0, 9.0])
        cpu, gpu = solve(tmp_path / "cpu", text, "--device", "cpu"), solve(tmp_path / "gpu", text)
    for number, (mean, _) in cpu.tallies.items():
        np.testing.assert_allclose(gpu.tallies[number][0], mean, rtol=1e-6)
    np.testing.assert_allclose(gpu.leakage[0], cpu.leakage[0], rtol=1e-6)


@pytest.mark.skipif(ON_GPU, reason="a GPU has one schedule")
@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_schedule_and_threads_change_no_history(tmp_path, mode):
    runs = [
        solve(
            tmp_path / f"{schedule}{threads}",
            mixed_model(mode),
            "--schedule",
            schedule,
            "-s",
            threads,
        )
        for schedule in ("history", "event")
        for threads in (1, 3)
    ]
    for other in runs[1:]:
        for number, (mean, _) in runs[0].tallies.items():
            np.testing.assert_allclose(other.tallies[number][0], mean, rtol=1e-11)
        if mode == "eigenvalue":
            assert other.bank.tobytes() == runs[0].bank.tobytes()


def test_seed_and_particle_count(tmp_path):
    text = mixed_model("eigenvalue")
    first = solve(tmp_path / "a", text, "-n", 500)
    second = solve(
        tmp_path / "b", text.replace("<settings>", "<settings><seed>2</seed>"), "-n", 500
    )
    assert len(first.bank) == 500
    assert first.k[0] != second.k[0]


def test_a_large_mesh_adds_up_to_a_small_one(tmp_path):
    """The large one is past the size at which threads share one array."""
    corners = 'lower_left="-5 -5 -5" upper_right="5 5 5"'
    tallies = (
        f'<mesh id="1" dimension="60 60 60" {corners}/><mesh id="2" dimension="2 2 2" {corners}/>'
        + tally(1, "flux", ("mesh", "1"))
        + tally(2, "flux", ("mesh", "2"))
        + tally(3, "flux")
    )
    geometry = WALLS + f'<cell id="1" material="{{water}}" region="{INSIDE}"/>'
    found = solve(tmp_path, model(geometry, FAST_POINT, tallies, batches=3), "-s", 3).tallies
    octants = found[1][0].reshape(2, 30, 2, 30, 2, 30).sum(axis=(1, 3, 5))
    np.testing.assert_allclose(octants.ravel(), found[2][0], rtol=1e-9)
    np.testing.assert_allclose(octants.sum(), found[3][0], rtol=1e-9)


@pytest.mark.parametrize(
    "angles, forward",
    [
        (("legendre", [1, 0.2]), 0.65),
        (("tabular", [0, 0.25, 1.5]), 0.875),
        (("histogram", [0.1, 0.2, 0.3, 0.4]), 0.7),
    ],
)
def test_anisotropic_scattering(tmp_path, angles, forward, monkeypatch):
    """A neutron scatters once, into a group that meets nothing more."""
    once = {"total": [50, 0, 0], "absorption": [0] * 3, "angles": angles}
    monkeypatch.setitem(MATERIALS, "water", once | {"scatter": [[0, 50, 0], [0] * 3, [0] * 3]})
    walls, inside = box(1, (-1, -1e9, -1e9), (1, 1e9, 1e9), "vacuum")
    geometry = walls + f'<cell id="1" material="{{water}}" region="{inside}"/>'
    source = FAST_POINT.replace(
        "<energy", '<angle type="monodirectional" reference_uvw="1 0 0"/><energy'
    )
    scores = tally(1, "current", ("surface", "1 2"), estimator="analog")
    found = solve(tmp_path, model(geometry, source, scores))
    assert_agrees(found.tallies[1], [3 * (forward - 1), 3 * forward])

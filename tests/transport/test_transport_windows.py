"""Each way of biasing keeps the mean, and the warnings say when an error cannot be trusted."""

import re

import h5py
import numpy as np
import pytest
from commands import EXAMPLES, ON_GPU, run
from models import (
    TRANSPORT,
    Statepoint,
    assert_agrees,
    box,
    mixed_model,
    model,
    needs_data,
    prepare,
    ray,
    solve,
    tally,
)

WALLS, INSIDE = box(1, (0, -9, -9), (16, 9, 9), "vacuum")
SHIELD = f"""{WALLS}<surface id="7" type="x-plane" coeffs="5"/>
<surface id="8" type="x-plane" coeffs="13"/>
<cell id="1" material="{{booster}}" region="{INSIDE} -7"/>
<cell id="2" material="{{water}}" region="{INSIDE} 7 -8"/>
<cell id="3" material="{{absorber}}" region="{INSIDE} 8"/>"""
BEHIND = tally(1, "flux", ("cell", "3"))
# Part of the source lies outside the geometry, and is sampled again.
SOURCE = """<source><space type="cartesian"><x type="uniform" parameters="-1 4"></x>
<y type="uniform" parameters="-1 1"/><z type="uniform" parameters="-1 1"/></space>
<angle type="isotropic"></angle><energy type="discrete" parameters="0.5 2e6 0.8 0.2"></energy>
</source>"""
WEAK = '<source strength="0.01"><space type="point" parameters="9 0 0"/></source>'
MESH = '<mesh id="9" dimension="4 1 1" lower_left="0 -9 -9" upper_right="16 9 9"/>'
GENERATOR = f"""{MESH}<weight_window_generators><weight_windows_generator mesh="9"
energy_bounds="0 1 2e7" max_realizations="10" method="magic"/></weight_window_generators>"""


def windows(lower=(0.5, 0.2, 0.05, 0.01), more=""):
    bounds = [" ".join(str(factor * bound) for bound in lower) for factor in (1, 5)]
    return (
        f'{MESH}<weight_windows id="1" mesh="9" particle_type="neutron" '
        f'lower_ww_bounds="{bounds[0]}" upper_ww_bounds="{bounds[1]}" {more}/>'
    )


def shield(settings="", source=SOURCE + WEAK, **size):
    return model(SHIELD, source + settings, BEHIND, **size)


def biased(tag, bias):
    return {"source": SOURCE.replace(f"</{tag}>", f"{bias}</{tag}>") + WEAK}


RISING = 'type="tabular" interpolation="linear-linear" parameters="{} 1 5"'
AT_SURFACES = '<weight_window_checkpoints collision="false" surface="true"/>'
METHODS = {
    "survival": {"settings": "<survival_biasing>true</survival_biasing>"},
    "position": biased("x", f"<bias {RISING.format('-1 4')}/>"),
    "direction": biased(
        "angle",
        '<bias type="mu-phi" reference_uvw="1 0 0" reference_vwu="0 1 0">'
        f"<mu {RISING.format('-1 1')}/></bias>",
    ),
    "energy": biased("energy", "<bias>0.3 0.7</bias>"),
    "sources": {"settings": "<uniform_source_sampling>true</uniform_source_sampling>"},
    "windows": {"settings": windows()},
    "windows at surfaces": {"settings": windows() + AT_SURFACES},
    "windows that move": {"settings": windows(more='max_lower_bound_ratio="6" max_split="2"')},
    "few splits": {"settings": windows() + "<max_history_splits>2</max_history_splits>"},
    "magic": {"settings": GENERATOR},
    "automatic": {},
}


@pytest.fixture(scope="module")
def analog(tmp_path_factory):
    text = shield(particles=50000, batches=60)
    return solve(tmp_path_factory.mktemp("analog"), text, "--device", "cpu").tallies[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_thin_shield_gives_the_analog_mean(tmp_path, analog, method):
    options = ["--auto-windows"] * (method == "automatic")
    text = shield(**METHODS[method], particles=3000 if ON_GPU else 1000)
    runs = [
        solve(tmp_path, text.replace("<settings>", f"<settings><seed>{seed}</seed>"), *options)
        for seed in range(2, 3 if ON_GPU else 18)
    ]
    means, sigmas = np.hstack([found.tallies[1] for found in runs])
    assert_agrees((means.mean(), np.linalg.norm(sigmas) / len(runs)), *analog, sigmas=4)
    assert ON_GPU or 0.5 < means.std(ddof=1) / sigmas.mean() < 1.7
    if not options:
        plain = solve(tmp_path, shield("<seed>2</seed>", particles=3000 if ON_GPU else 1000))
        assert plain.tallies[1][0] != means[0]


def test_generated_windows_follow_the_flux_and_can_be_read_back(tmp_path):
    text = shield(GENERATOR.replace("0 1 2e7", "0 2e7"), batches=10)
    flux = solve(tmp_path, text).tallies[2][0]
    with h5py.File(tmp_path / "weight_windows.h5") as file:
        lower = file["weight_windows/weight_windows_1/lower_ww_bounds"][0]
    np.testing.assert_allclose(lower, flux / flux.max() / 2)
    from_file = solve(
        tmp_path, shield("<weight_windows_file>weight_windows.h5</weight_windows_file>")
    )
    np.testing.assert_allclose(
        from_file.tallies[1], solve(tmp_path, shield(windows(lower))).tallies[1], rtol=1e-6
    )


def test_absurd_windows_take_bounded_time(tmp_path):
    text = shield(windows([1, 1e-30, 1e-30, 1e-30]), particles=10, batches=4)
    assert "max_history_splits" in run(TRANSPORT, cwd=prepare(tmp_path, text)).stderr


def test_automatic_windows_reach_through_25_free_paths(tmp_path):
    walls, inside = box(1, (0, -1, -1), (50, 1, 1), "vacuum")
    geometry = walls + f'<cell id="1" material="{{absorber}}" region="{inside}"/>'
    found = solve(tmp_path, model(geometry, ray("0 0 0", "1 0 0")), "--auto-windows")
    assert_agrees(np.array(found.leakage) * np.exp(25), 1)
    assert found.leakage[1] < 0.1 * found.leakage[0]


@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_automatic_windows_depend_on_no_schedule(tmp_path, mode):
    text = mixed_model(mode, particles=3000, batches=4)
    first = solve(tmp_path, text, "--auto-windows", "-s", 1, "--device", "cpu")
    second = solve(tmp_path, text, "--auto-windows", "-s", 3, "-e")
    for number, (mean, _) in first.tallies.items():
        np.testing.assert_allclose(second.tallies[number][0], mean, rtol=1e-6)


def test_windows_keep_k(tmp_path):
    text = mixed_model("eigenvalue", particles=2000, batches=40)
    plain, windowed = solve(tmp_path, text), solve(tmp_path, text, "--auto-windows")
    assert_agrees(windowed.k, *plain.k)
    assert_agrees(windowed.leakage, *plain.leakage)


def test_a_source_that_drifts_along_an_endless_axis_is_not_split(tmp_path):
    run(
        TRANSPORT,
        EXAMPLES / "transport/c5g7-2d",
        "--auto-windows",
        "-n",
        100,
        "--device",
        "cpu",
        cwd=tmp_path,
    )
    found = Statepoint(tmp_path)
    assert_agrees(found.k, 1.18655, 0.005)
    assert found.own["unsplit"][0] == 0


@needs_data
@pytest.mark.skipif(ON_GPU, reason="slow on a CPU behind OpenCL")
def test_the_thick_cask(tmp_path):
    case = EXAMPLES / "transport/cask-thick"
    assert "WARNING" not in run(TRANSPORT, case, "--auto-windows", "-n", 25000, cwd=tmp_path).stderr
    mean, sigma = Statepoint(tmp_path).tallies[1]
    # Skein's own mean over seven long runs, so this guards against change only.
    assert_agrees((mean * 1e7, sigma * 1e7), 7.72, 0.03)
    assert sigma < 0.06 * mean


# One of the 40,000 histories is expected to start behind the shield, with a weight of 4000.
RARE_AND_HEAVY = """<source><space type="cartesian">
<x type="discrete" parameters="1 14 0.9 0.1"><bias>1 0.000025</bias></x>
<y type="uniform" parameters="-1 1"/><z type="uniform" parameters="-1 1"/></space></source>"""


@pytest.mark.parametrize(
    "changes, warning",
    [
        ({}, None),
        ({"particles": 30}, "too few histories"),
        ({"source": ray("1 0 0", "-1 0 0"), "particles": 1, "batches": 2}, "too few histories"),
        ({"source": RARE_AND_HEAVY}, "one history dominates"),
    ],
)
def test_figure_of_merit_and_warnings(tmp_path, changes, warning):
    report = run(TRANSPORT, cwd=prepare(tmp_path, shield(**changes))).stderr
    assert (warning in report) if warning else ("WARNING" not in report)
    found = Statepoint(tmp_path)
    with h5py.File(found.path) as file:
        seconds, stored = (
            file["runtime/active batches"][()],
            file["tallies/tally 1"].attrs["figure_of_merit"],
        )
    mean, sigma = np.ravel(found.tallies[1])
    assert stored == pytest.approx(mean and (mean / sigma) ** 2 / seconds)
    assert float(re.findall(r"figure of merit (\S+)", report)[0]) == pytest.approx(stored, rel=0.01)


@pytest.mark.parametrize(
    "settings, options, cause",
    [
        (windows([1, 1, 1]), [], "need 4 of each"),
        (windows(more='survival_ratio="1"'), [], "survival_ratio"),
        (windows(more='energy_bounds="1 0"'), [], "ascending"),
        (GENERATOR.replace("magic", "fw_cadis"), [], "fw_cadis"),
        (windows(), ["--auto-windows"], "windows of its own"),
    ],
)
def test_bad_windows(tmp_path, settings, options, cause):
    message = run(TRANSPORT, *options, cwd=prepare(tmp_path, shield(settings)), status=1).stderr
    assert re.search(r"model.xml:\d+: .*" + cause, message)

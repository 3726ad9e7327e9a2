"""The continuous-energy examples against OpenMC's results for the test library."""

import json

import pytest
from commands import EXAMPLES, run
from models import TRANSPORT, Statepoint, assert_agrees, assert_alike, needs_data

pytestmark = needs_data


@pytest.mark.parametrize(
    "name, particles, widening",
    [
        ("pin", 500, 1),
        ("vver-assembly", 500, 1.2),
        ("vver-core", 500, 2.5),
        ("fast-assembly", 400, 1.2),
        ("cask-neutron", 1500, 1),
        ("cask-gamma", 10000, 1),
        ("cask-coupled", 600, 1),
        ("bn-core", 400, 1.5),
        ("svbr-core", 300, 3.5),
    ],
)
def test_agrees_with_openmc(tmp_path, name, particles, widening):
    case = EXAMPLES / "transport" / name
    run(TRANSPORT, case, "-n", particles, cwd=tmp_path)
    found, reference = Statepoint(tmp_path), json.loads((case / "reference.json").read_text())
    assert found.own["lost_particles"] == 0
    assert_agrees(found.leakage, *reference["leakage"].values())
    if reference["k"]:
        assert_agrees(found.k, *reference["k"].values())
    for number, expected in reference["tallies"].items():
        assert_alike(found.tallies[int(number)], expected["mean"], expected["sigma"], widening)

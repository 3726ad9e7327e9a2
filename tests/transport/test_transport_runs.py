"""Sources, settings that steer a run, and the files that it leaves."""

import re
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from commands import run
from models import (
    TRANSPORT,
    Statepoint,
    assert_agrees,
    box,
    mixed_model,
    model,
    prepare,
    solve,
    tally,
)

WALLS, INSIDE = box(1, (-50, -50, -50), (50, 50, 50), "reflective")
FUEL = WALLS + f'<cell id="1" material="{{fuel}}" region="{INSIDE}"/>'
THROUGH_VOID = (
    WALLS.replace("reflective", "vacuum") + f'<cell id="1" material="void" region="{INSIDE}"/>'
)
UPWARDS = '<angle type="monodirectional" reference_uvw="0 0 1"/>'


def one(name, kind, parameters):
    return f'<{name} type="{kind}" parameters="{parameters}"/>'


def part(probability, kind, parameters):
    return f'<pair probability="{probability}">{one("dist", kind, parameters)}</pair>'


@pytest.mark.parametrize(
    "kind, parts, share",
    [
        ("cartesian", one("x", "normal", "0 1"), 0.158655),
        ("cartesian", one("x", "powerlaw", "0 2 2"), 7 / 8),
        ("cartesian", one("x", "powerlaw", "0.5 4 -1"), 2 / 3),
        ("cartesian", one("x", "tabular", "0 1 2 1 3"), 3 / 4),
        (
            "cartesian",
            f'<x type="mixture">{part(1, "uniform", "0 2")}{part(1, "discrete", "3 2")}</x>',
            5 / 6,
        ),
        ("cylindrical", one("r", "discrete", "2 1") + one("phi", "uniform", "0 2"), np.pi / 6),
        (
            "spherical",
            one("r", "discrete", "2 1") + one("cos_theta", "uniform", "0 1"),
            np.sqrt(0.75),
        ),
    ],
)
def test_the_share_of_a_source_beyond_x_of_1(tmp_path, kind, parts, share):
    mesh = '<mesh id="1" dimension="1" lower_left="1" upper_right="50"/>'
    scores = mesh + tally(1, "current", ("surface", "6"), ("mesh", "1"), estimator="analog")
    source = f'<source><space type="{kind}">{parts}</space>{UPWARDS}</source>'
    assert_agrees(solve(tmp_path, model(THROUGH_VOID, source, scores)).tallies[1], share)


def test_a_source_limited_to_a_cell(tmp_path):
    geometry = THROUGH_VOID.replace(f'{INSIDE}"', f'{INSIDE} -7"')
    geometry += '<surface id="7" type="x-plane" coeffs="3"/>'
    geometry += f'<cell id="2" material="void" region="{INSIDE} 7"/>'
    source = f"""<source><space type="box" parameters="0 0 0 4 1 0"/>{UPWARDS}
        <constraints domain_type="cell" domain_ids="2" /></source>"""
    found = solve(tmp_path, model(geometry, source, tally(1, "flux", ("cell", "1 2"))))
    assert_agrees(found.tallies[1], [0, 50])


def test_a_saved_source_starts_another_run(tmp_path):
    settings = "<source_point><separate>true</separate></source_point>"
    assert (
        solve(tmp_path / "first", model(FUEL, settings, mode="eigenvalue", batches=4)).bank is None
    )
    with h5py.File(tmp_path / "first/source.4.h5") as file:
        bank = file["source_bank"][()]
    source = '<source type="file" file="../first/source.4.h5"/>'
    scores = tally(1, "current", ("surface", "2"), ("energy", "1 1e6 2e7"), estimator="analog")
    found = solve(tmp_path / "second", model(THROUGH_VOID, source, scores))
    assert_agrees(found.leakage, 1)
    fast = found.tallies[1][0][1] / found.tallies[1][0].sum()
    assert fast == pytest.approx(np.mean(bank["E"] == 0), abs=0.08)


def test_separate_files_give_the_same_run(tmp_path):
    text = mixed_model("eigenvalue", particles=200, batches=4)
    whole = solve(tmp_path / "whole", text)
    folder = prepare(tmp_path / "apart", text)
    for section in ElementTree.fromstring(text):
        ElementTree.ElementTree(section).write(folder / f"{section.tag}.xml")
    assert "separate XML files" in run(TRANSPORT, cwd=folder).stderr
    (folder / "model.xml").unlink()
    run(TRANSPORT, cwd=folder)
    assert Statepoint(folder).bank.tobytes() == whole.bank.tobytes()
    (folder / "tallies.xml").write_text("<tallies>\n<taly/></tallies>")
    assert "tallies.xml:2: <taly>" in run(TRANSPORT, cwd=folder, status=1).stderr


def test_files_are_written_where_and_when_asked(tmp_path):
    settings = """<output><path>out</path></output><verbosity>3</verbosity>
        <state_point><batches>7 12</batches></state_point><source_point batches="9 12"/>"""
    folder = prepare(tmp_path, model(FUEL, settings, tally(1, "flux"), "eigenvalue", 100, 12))
    assert "out/statepoint.12.h5" in run(TRANSPORT, cwd=folder, status=1).stderr
    (folder / "out").mkdir()
    assert "NOTICE: ./model.xml:" in run(TRANSPORT, cwd=folder).stderr
    names = ["source.09.h5", "statepoint.07.h5", "statepoint.12.h5", "summary.h5", "tallies.out"]
    assert sorted(path.name for path in (folder / "out").iterdir()) == names
    listed = re.search(r"flux +(\S+) \+/- (\S+)", (folder / "out/tallies.out").read_text()).groups()
    np.testing.assert_allclose(
        np.double(listed), np.ravel(Statepoint(folder / "out").tallies[1]), rtol=1e-5
    )


def test_no_stale_summary_is_left(tmp_path):
    text = model(THROUGH_VOID, "<output><summary>false</summary></output>")
    solve(tmp_path, text)
    assert not (tmp_path / "summary.h5").exists()
    (tmp_path / "summary.h5").write_text("of another model")
    solve(tmp_path, text)
    with h5py.File(tmp_path / "summary.h5") as file:
        assert list(file["geometry/cells"]) == ["cell 1"]


def test_triggers_add_batches_until_they_are_met(tmp_path):
    settings = '<trigger active="true" max_batches="400" batch_interval="5"/>'
    settings += '<keff_trigger type="std_dev" threshold="1"/>'
    scores = '<tally id="1" scores="flux fission">'
    scores += '<trigger type="rel_err" threshold="0.01" scores="flux"/></tally>'
    text = model(FUEL, settings, scores, "eigenvalue", 100, 8)
    found = solve(tmp_path / "met", text)
    batches = int(found.path.name.split(".")[1])
    assert 8 < batches < 400 and batches % 5 == 3
    assert 0.008 < found.tallies[1][1][0] / found.tallies[1][0][0] <= 0.01
    folder = prepare(tmp_path / "unmet", text.replace('threshold="1"', 'threshold="1e-6"'))
    assert "a trigger is still" in run(TRANSPORT, cwd=folder).stderr
    assert (folder / "statepoint.400.h5").exists()


@pytest.mark.parametrize(
    "space, warns",
    [('"point" parameters="0 0 0"', True), ('"box" parameters="-50 -50 -50 50 50 50"', False)],
)
def test_a_source_that_has_not_spread_gives_a_warning(tmp_path, space, warns):
    text = model(FUEL, f"<source><space type={space}/></source>", mode="eigenvalue")
    assert ("had not converged" in run(TRANSPORT, cwd=prepare(tmp_path, text)).stderr) == warns


def test_entropy_on_the_models_mesh(tmp_path):
    settings = """<source><space type="box" parameters="-50 -50 -50 50 50 50"/></source>
        <mesh id="3" dimension="2 2 2" lower_left="-50 -50 -50" width="50 50 50"/>
        <entropy_mesh>3</entropy_mesh><generations_per_batch>3</generations_per_batch>"""
    with h5py.File(
        solve(tmp_path, model(FUEL, settings, mode="eigenvalue", batches=4)).path
    ) as file:
        np.testing.assert_allclose(file["entropy"], [3] * 12, atol=0.05)


def test_regions_need_no_tallies(tmp_path):
    geometry = """<surface id="4" type="sphere" coeffs="0 0 0 2" boundary="vacuum"/>
        <cell id="7" material="{absorber}" region="-4"/>"""
    printed = run(TRANSPORT, "--regions", cwd=prepare(tmp_path, model(geometry))).stdout
    found, kept = Statepoint(tmp_path).tallies, 1 - np.exp(-1)
    assert_agrees(found[1], [2 * kept, kept, kept, 0, 0])
    assert_agrees(found[2], 1 - kept)
    rows = [row.split()[:2] for row in printed.splitlines()]
    assert ["7", f"{found[1][0][0]:.5e}"] in rows and ["4", f"{found[2][0][0]:.5e}"] in rows

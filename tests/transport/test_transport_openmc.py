"""Against OpenMC itself: the same model in both, and our statepoint in its Python."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from commands import run
from models import (
    MATERIALS,
    MIXED_GEOMETRY,
    OPENMC,
    TRANSPORT,
    Statepoint,
    assert_agrees,
    assert_alike,
    mixed_model,
    model,
    needs_data,
    needs_openmc,
    prepare,
    ray,
    solve,
    tally,
)

pytestmark = needs_openmc

READ_STATEPOINT = """
import json, sys, openmc
with openmc.StatePoint(sys.argv[1]) as sp:
    for tally in sp.tallies.values():
        tally.get_pandas_dataframe(paths=False)
    for name in sys.argv[2:]:
        assert getattr(sp, name) is not None, name
    print(json.dumps({
        "k": sp.keff and [sp.keff.n, sp.keff.s],
        "leakage": sp.global_tallies[3]["mean"],
        "tallies": {int(id): t.mean.ravel().tolist() for id, t in sp.tallies.items()},
        "mesh": list(sp.meshes[2].upper_right),
    }))
"""
ALWAYS = [
    "version",
    "date_and_time",
    "seed",
    "stride",
    "n_particles",
    "n_batches",
    "current_batch",
    "runtime",
]
EIGENVALUE = ["source", "k_generation", "k_col_abs", "n_inactive", "generations_per_batch"]


@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_results_agree_with_openmc(tmp_path, mode, monkeypatch):
    monkeypatch.setitem(MATERIALS["water"], "angles", ("legendre", [1, 0.6, 0.3]))
    monkeypatch.setitem(MATERIALS["fuel"], "angles", ("legendre", [1, -0.2, 0]))
    # OpenMC 0.16 crashes when a multigroup tally scores a reaction in void.
    text = mixed_model(mode, particles=4000, batches=60).replace('"void"', '"1"')
    run(OPENMC, "-s", 1, cwd=prepare(tmp_path / "openmc", text))
    ours, theirs = solve(tmp_path / "skein", text), Statepoint(tmp_path / "openmc")
    assert_agrees(ours.leakage, *theirs.leakage)
    if mode == "eigenvalue":
        assert_agrees(ours.k, *theirs.k)
        shares = [np.bincount(bank["E"].astype(int)) / 4000 for bank in (ours.bank, theirs.bank)]
        np.testing.assert_allclose(*shares, atol=0.05)
    assert ours.tallies.keys() == theirs.tallies.keys()
    for number, expected in theirs.tallies.items():
        assert_alike(ours.tallies[number], *expected, widening=1.5 if ours.k else 1)


@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_openmc_reads_our_statepoint(tmp_path, mode):
    ours = solve(tmp_path, mixed_model(mode))
    names = ALWAYS + (EIGENVALUE if mode == "eigenvalue" else [])
    python = Path(OPENMC).with_name("python")
    read = json.loads(run(python, "-c", READ_STATEPOINT, ours.path, *names).stdout)
    assert read["k"] == (ours.k and list(ours.k))
    assert read["leakage"] == pytest.approx(ours.leakage[0])
    assert read["mesh"] == [2.5, 4]
    for number, (mean, _) in ours.tallies.items():
        np.testing.assert_allclose(read["tallies"][str(number)], mean)


@needs_data
@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_a_script_gets_the_same_from_both(tmp_path, mode):
    python, script = Path(OPENMC).with_name("python"), Path(__file__).with_name("in_both_codes.py")
    result = run(python, "-B", script, TRANSPORT, OPENMC, mode, 400, cwd=tmp_path)
    ours, theirs = json.loads(result.stdout)
    assert ours.keys() == theirs.keys()
    for name, expected in theirs.items():
        assert_alike(np.array(ours[name]), *expected, widening=1.5 if "k" in ours else 1)


@pytest.mark.parametrize(
    "source", ['type="file" file="{saved}">', '><space type="box" parameters="-3 -3 0 3 3 0"/>']
)
def test_killing_rejected_sites_as_openmc_does(tmp_path, source):
    apart = "<settings><source_point><separate>true</separate></source_point>"
    solve(tmp_path, mixed_model("eigenvalue").replace("<settings>", apart))
    with h5py.File(tmp_path / "source.20.h5", "r+") as file:
        file["source_bank"]["E"] = 2e6
    source = f"""<source {source.format(saved=tmp_path / "source.20.h5")}<constraints>
        <domain_type>material</domain_type><domain_ids>3</domain_ids>
        <rejection_strategy>kill</rejection_strategy></constraints></source>"""
    text = model(MIXED_GEOMETRY, source, tally(1, "flux"), particles=1000)
    run(OPENMC, "-s", 1, cwd=prepare(tmp_path / "openmc", text))
    ours, theirs = solve(tmp_path / "skein", text), Statepoint(tmp_path / "openmc")
    assert_agrees(ours.leakage, *theirs.leakage)
    assert_agrees(ours.tallies[1], *theirs.tallies[1])


@needs_data
@pytest.mark.parametrize("mode", ["eigenvalue", "fixed source"])
def test_photons_windows_and_a_biased_source_in_both(tmp_path, mode):
    python = Path(OPENMC).with_name("python")
    script = Path(__file__).with_name("photons_in_both_codes.py")
    found = json.loads(run(python, "-B", script, TRANSPORT, OPENMC, mode, cwd=tmp_path).stdout)
    for ours, theirs in zip(*found, strict=True):
        assert_alike(np.array(ours), *theirs, widening=1.2)


def test_each_code_reads_the_windows_that_the_other_generates(tmp_path):
    generator = """<mesh id="9" dimension="3 2 2" lower_left="-6 -6 -5" upper_right="6 6 5"/>
        <weight_window_generators><weight_windows_generator><mesh>9</mesh><method>magic</method>
        <energy_bounds>0 1 2e7</energy_bounds><particle_type>neutron</particle_type>
        <max_realizations>20</max_realizations><update_interval>1</update_interval>
        <on_the_fly>true</on_the_fly></weight_windows_generator></weight_window_generators>"""
    plain = model(MIXED_GEOMETRY, ray("1 1 1", "0 0 -1"), tally(1, "flux", ("cell", "1 2 3")))
    expected, lowers = solve(tmp_path, plain).tallies[1], []
    for writer, reader in ((TRANSPORT, OPENMC), (OPENMC, TRANSPORT)):
        run(
            writer,
            "-s",
            1,
            cwd=prepare(tmp_path, plain.replace("<settings>", "<settings>" + generator)),
        )
        with h5py.File(tmp_path / "weight_windows.h5") as file:
            lowers += [own["lower_ww_bounds"][()] for own in file["weight_windows"].values()]
        reading = "<settings><weight_windows_file>weight_windows.h5</weight_windows_file>"
        run(reader, "-s", 1, cwd=prepare(tmp_path, plain.replace("<settings>", reading)))
        assert_agrees(Statepoint(tmp_path).tallies[1], *expected)
    np.testing.assert_allclose(*lowers, rtol=0.25)

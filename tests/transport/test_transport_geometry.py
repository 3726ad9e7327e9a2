"""Rays through void, whose track lengths are exact, in places that break geometry codes."""

import random

import numpy as np
import pytest
from models import assert_agrees, box, model, ray, solve, tally


def lengths(folder, geometry, source, *filters, meshes=""):
    text = model(geometry, source, meshes + tally(1, "flux", *filters), particles=100, batches=2)
    return solve(folder, text).tallies[1][0]


def planes(positions):
    return "".join(
        f'<surface id="{n}" type="x-plane" coeffs="{x}"/>' for n, x in enumerate(positions, start=1)
    )


def test_a_ray_through_a_lattice_corner(tmp_path):
    geometry = "".join(f'<cell id="{n}" material="void" universe="{n}"/>' for n in range(1, 5))
    geometry += """<surface id="1" type="z-cylinder" coeffs="0 0 9" boundary="vacuum"/>
        <cell id="5" fill="9" region="-1"/>
        <lattice id="9" dimension="2 2" lower_left="-10 -10" pitch="10 10" universes="3 4 1 2"/>"""
    found = lengths(tmp_path, geometry, ray("-3 -4 0", "0.6 0.8 0"), ("cell", "1 2 3 4"))
    np.testing.assert_allclose(found, [5, 0, 0, 9], atol=1e-9)


def test_intersection_binds_tighter_than_union(tmp_path):
    geometry = (
        planes([1, 3, 6, 4, 0.5, 8])
        + """<surface id="7" type="sphere" coeffs="0 0 0 10" boundary="vacuum"/>
        <surface id="8" type="x-plane" coeffs="-1"/>
        <cell id="1" material="void" region="1 -6 (-2 -4) | (-5 8)"/>
        <cell id="2" material="void" region="-7 (2 | -8 | (5 -1))"/>"""
    )
    found = lengths(tmp_path, geometry, ray("0 0 0", "1 0 0"), ("cell", "1 2"))
    np.testing.assert_allclose(found, [2.5, 7.5])


def test_two_names_for_one_surface(tmp_path):
    geometry = """<surface id="1" type="z-cylinder" coeffs="0 0 1"/>
        <surface id="2" type="z-cylinder" coeffs="0 0 1"/>
        <surface id="3" type="sphere" coeffs="0 0 0 5" boundary="vacuum"/>
        <cell id="1" material="void" region="-1 -3"/><cell id="2" material="void" region="2 -3"/>"""
    source = '<source><space type="point" parameters="0.1 0 0"/></source>'
    found = solve(tmp_path, model(geometry, source, tally(1, "flux", ("cell", "1 2"))))
    assert_agrees(found.tallies[1], [1.449, 3.550], [0.005, 0.007])


@pytest.mark.parametrize("seed", range(12))
def test_random_regions_match_pythons_logic(tmp_path, seed):
    chance = random.Random(seed)

    def expression(depth):
        """In the model's syntax, and in Python's."""
        if depth == 0:
            n, side = chance.randint(1, 8), chance.choice("+-")
            return f"{side}{n}", f"(x {'>' if side == '+' else '<'} {n})"
        (a, p), (b, q) = expression(depth - 1), expression(chance.randrange(depth))
        return chance.choice(
            [
                (f"{a} {b}", f"{p} and {q}"),
                (f"{a} | {b}", f"{p} or {q}"),
                (f"~({a}) {b}", f"(not ({p})) and {q}"),
                (f"({a}|{b})", f"({p} or {q})"),
            ]
        )

    region, logic = expression(4)
    geometry = (
        planes(range(1, 9))
        + f"""<surface id="9" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>
        <cell id="1" material="void" region="-9 ({region})"/>
        <cell id="2" material="void" region="-9 ~({region})"/>"""
    )
    inside = sum(bool(eval(logic, {"x": n + 0.5})) for n in range(9))
    found = lengths(tmp_path, geometry, ray("0 0 0", "1 0 0"), ("cell", "1 2"))
    np.testing.assert_allclose(found, [inside, 9 - inside], atol=1e-8)


def test_instances_are_numbered_depth_first(tmp_path):
    geometry = """<surface id="1" type="sphere" coeffs="0 0 0 20" boundary="vacuum"/>
        <cell id="1" material="void" universe="1"/><cell id="2" fill="8" universe="2"/>
        <cell id="3" material="void" universe="3"/><cell id="4" fill="9" region="-1"/>
        <lattice id="8" dimension="2 1" lower_left="-2 -2" pitch="2 4" universes="1 1"/>
        <lattice id="9" dimension="2 2" lower_left="0 0" pitch="4 4" outer="3"
          universes="2 3 1 2"/>"""
    found = lengths(tmp_path, geometry, ray("1 1 0", "1 0 0"), ("distribcell", "1"))
    np.testing.assert_allclose(found, [3, 2, 2, 0, 0])


@pytest.mark.parametrize("seed", range(6))
def test_mesh_tracks_match_fine_steps(tmp_path, seed):
    chance = np.random.default_rng(seed)
    start = chance.uniform(-4, 4, 3)
    direction = chance.uniform(-1, 1, 3) - start / 2
    direction /= np.linalg.norm(direction)
    geometry = """<surface id="1" type="sphere" coeffs="0 0 0 30" boundary="vacuum"/>
        <cell id="1" material="void" region="-1"/>"""
    mesh = '<mesh id="1" dimension="4 3 2" lower_left="-2 -3 -2" upper_right="2 3 2"/>'
    source = ray(" ".join(map(str, start)), " ".join(map(str, direction)))
    found = lengths(tmp_path, geometry, source, ("mesh", "1"), meshes=mesh)
    points = start + np.outer(np.arange(0, 15, 1e-4), direction)
    counts, _ = np.histogramdd(points, bins=(4, 3, 2), range=((-2, 2), (-3, 3), (-2, 2)))
    assert counts.sum() > 0
    np.testing.assert_allclose(found, counts.T.ravel() * 1e-4, atol=3e-4)


@pytest.mark.parametrize(
    "source",
    [
        "<source/>",
        ray("0.63 0.63 0.63", "1 1 1"),
        ray("1 3.7799999999 1", "1 1e-9 0"),
        ray("0 1.26 1", "1 0 0"),
        ray("0 1.17 1", "1 0 0"),
    ],
    ids=["born in a corner", "through corners", "grazing a wall", "along an edge", "tangent"],
)
def test_a_reflected_lattice_absorbs_every_neutron(tmp_path, source):
    walls, inside = box(11, (0, 0, 0), (3.78, 3.78, 3.78), "reflective")
    geometry = f"""{walls}<surface id="1" type="z-cylinder" coeffs="0 0 0.54"/>
        <cell id="1" material="void" universe="1" region="-1"/>
        <cell id="2" material="{{water}}" universe="1" region="1"/>
        <cell id="3" fill="9" region="{inside}"/>
        <lattice id="9" dimension="3 3 3" lower_left="0 0 0" pitch="1.26 1.26 1.26"
          universes="{"1 " * 27}"/>"""
    found = solve(tmp_path, model(geometry, source, tally(1, "absorption")))
    assert found.leakage[0] == 0
    assert_agrees(found.tallies[1], 1)

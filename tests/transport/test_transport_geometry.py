"""Rays through void, whose track lengths are exact, in places that break geometry codes."""

import random
from pathlib import Path

import numpy as np
import pytest
from commands import run
from models import (
    TRANSPORT,
    assert_agrees,
    box,
    mixed_model,
    model,
    prepare,
    ray,
    solve,
    solve_continuous,
    tally,
)


def lengths(folder, geometry, source, *filters, meshes=""):
    text = model(geometry, source, meshes + tally(1, "flux", *filters), particles=100, batches=2)
    return solve(folder, text).tallies[1][0]


def planes(positions):
    return "".join(
        f'<surface id="{n}" type="x-plane" coeffs="{x}"/>' for n, x in enumerate(positions, start=1)
    )


@pytest.mark.parametrize(
    "name, answer, sigma",
    [
        ("lattice-corner", [5, 0, 0, 9], 0),
        ("operator-precedence", [2.5, 7.5], 0),
        ("surface-extension", 1 / 6, np.sqrt(5 / 36 / 40000)),
        ("duplicate-surface", [1.449, 3.550], np.array([0.02, 0.02])),
    ],
)
def test_edge_cases(tmp_path, name, answer, sigma):
    text = (Path(__file__).with_name("edges") / f"{name}.xml").read_text()
    assert_agrees(solve_continuous(tmp_path, text).tallies[1], answer, sigma)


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


STEP = 2e-4
BALL = '<surface id="99" type="sphere" coeffs="0 0 0 12" boundary="vacuum"/>'


def words(values):
    return " ".join(map(str, np.ravel(values)))


def random_ray(seed):
    """One that passes near the centre: as a source, and as fine steps to the edge of the ball."""
    chance = np.random.default_rng(seed)
    start = chance.uniform(-4, 4, 3)
    direction = chance.uniform(-1, 1, 3) - start / 2
    direction /= np.linalg.norm(direction)
    points = start + np.outer(np.arange(STEP / 2, 20, STEP), direction)
    return ray(words(start), words(direction)), points[np.linalg.norm(points, axis=1) < 12]


def turn(axis, degrees):
    a, b, angle = (axis + 1) % 3, (axis + 2) % 3, np.radians(degrees)
    matrix = np.eye(3)
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


CURVED = {
    "x-cone": ("0.3 0 0 0.8", lambda x, y, z: y**2 + z**2 - 0.8 * (x - 0.3) ** 2),
    "z-cone": ("0 0.2 0 2", lambda x, y, z: x**2 + (y - 0.2) ** 2 - 2 * z**2),
    "x-torus": (
        "0 0 0 2 2.5 1.5",
        lambda x, y, z: (x / 2.5) ** 2 + ((np.hypot(y, z) - 2) / 1.5) ** 2 - 1,
    ),
    "z-torus": (
        "0 0 0.5 3 2 2.9",
        lambda x, y, z: ((z - 0.5) / 2) ** 2 + ((np.hypot(x, y) - 3) / 2.9) ** 2 - 1,
    ),
    "quadric": (
        "1 -2 0.5 1 2 -1 3 0 1 -4",
        lambda x, y, z: x * x - 2 * y * y + z * z / 2 + x * y + 2 * y * z - x * z + 3 * x + z - 4,
    ),
}


@pytest.mark.parametrize("seed", range(10))
def test_curved_surfaces_in_turned_universes_match_fine_steps(tmp_path, seed):
    kind, (coefficients, function) = list(CURVED.items())[seed % len(CURVED)]
    inner = turn(1, 17 * seed)
    geometry = f"""{BALL}<surface id="1" type="{kind}" coeffs="{coefficients}"/>
        <cell id="1" material="void" universe="1" region="-1"/>
        <cell id="2" material="void" universe="1" region="1"/>
        <cell id="3" fill="1" universe="2" translation="0 0.3 0" rotation="{words(inner)}"/>
        <cell id="4" fill="2" region="-99" translation="0.5 0 -0.2" rotation="10 20 30"/>"""
    source, points = random_ray(seed)
    points = (points - [0.5, 0, -0.2]) @ (turn(2, -30) @ turn(1, -20) @ turn(0, -10)).T
    values = function(*inner @ (points - [0, 0.3, 0]).T)

    found = lengths(tmp_path, geometry, source, ("cell", "1 2"))
    np.testing.assert_allclose(found, np.bincount(values > 0, minlength=2) * STEP, atol=3 * STEP)


@pytest.mark.parametrize("seed", range(4))
def test_a_hexagon_holds_the_points_nearest_its_centre(tmp_path, seed):
    orientation = "xy"[seed % 2]
    spots = [(i + j / 2, j * np.sqrt(0.75)) for i in range(-7, 8) for j in range(-7, 8)]
    spots = np.round(1.7 * np.array(spots)[:, :: 1 if orientation == "x" else -1], 9)
    spots = np.array(sorted(spots, key=lambda c: (np.hypot(*c) > 3.5, -c[1], c[0])))
    geometry = "".join(f'<cell id="{n}" material="void" universe="{n}"/>' for n in range(1, 40))
    geometry += f"""{BALL}<cell id="50" fill="90" region="-99"/>
        <hex_lattice id="90" n_rings="3" n_axial="2" orientation="{orientation}" center="0.1 0 0.4"
          pitch="1.7 2" outer="39" universes="{words(range(1, 39))}"/>"""
    source, points = random_ray(seed)
    points = points[::5] - [0.1, 0, 0.4]
    nearest = np.linalg.norm(points[:, None, :2] - spots, axis=2).argmin(axis=1)
    cells = np.where(
        (nearest < 19) & (np.abs(points[:, 2]) < 2), nearest + 19 * (points[:, 2] > 0), 38
    )
    found = lengths(tmp_path, geometry, source, ("cell", words(range(1, 40))))
    assert len(set(cells)) > 2
    np.testing.assert_allclose(found, np.bincount(cells) * 5 * STEP, atol=15 * STEP)


GRIDS = {
    "regular": ([-2, -1, 0, 1, 2], [-3, -1, 1, 3], [-2, 0, 2]),
    "rectilinear": ([-2, -1.5, 1, 3], [-3, 0.2, 1], [-2, -1, 2]),
    "cylindrical": ([0.3, 1, 2.5, 4], [0.5, 2, 5.5, 6], [-3, 0, 2]),
}


@pytest.mark.parametrize("kind", GRIDS)
@pytest.mark.parametrize("seed", range(4))
def test_mesh_tracks_match_fine_steps(tmp_path, seed, kind):
    source, points = random_ray(seed)
    fields = 'dimension="4 3 2" lower_left="-2 -3 -2" upper_right="2 3 2"'
    if kind != "regular":
        names = "xyz" if kind == "rectilinear" else ["r", "phi", "z"]
        fields = " ".join(f'{a}_grid="{words(g)}"' for a, g in zip(names, GRIDS[kind], strict=True))
    if kind == "cylindrical":
        x, y, z = points.T
        points = [np.hypot(x, y), np.arctan2(y, x) % (2 * np.pi), z]
    geometry = BALL + '<cell id="1" material="void" region="-99"/>'
    mesh = f'<mesh id="1" type="{kind}" {fields}/>'
    found = lengths(tmp_path, geometry, source, ("mesh", "1"), meshes=mesh)
    counts, _ = np.histogramdd(points, bins=GRIDS[kind])
    assert counts.sum() > 0
    np.testing.assert_allclose(found, counts.T.ravel() * STEP, atol=3 * STEP)


def test_periodic_planes_carry_a_ray_round(tmp_path):
    """One pair takes it back from x = 2 to 0, and another turns it a quarter round."""
    walls, inside = box(1, (0, 0, -1), (2, 9, 1), "periodic")
    geometry = walls.replace('coeffs="9" boundary="periodic"', 'coeffs="9" boundary="vacuum"')
    geometry = geometry.replace(
        'coeffs="0" boundary="periodic"/>\n<surface id="4"', 'coeffs="0"/><surface id="4"'
    )
    geometry += f'<cell id="1" material="void" region="{inside}"/>'
    mesh = '<mesh id="1" dimension="2" lower_left="0" upper_right="2"/>'
    found = lengths(tmp_path, geometry, ray("0 2.2 0", "0.6 0.8 0"), ("mesh", "1"), meshes=mesh)
    np.testing.assert_allclose(found, np.array([3, 2.1]) / 0.6)

    geometry = f"""{BALL}<surface id="1" type="x-plane" coeffs="0" boundary="periodic"/>
        <surface id="2" type="plane" coeffs="0 -1 0 0" boundary="periodic"/>
        <cell id="1" material="void" region="1 -2 -99"/>"""
    mesh = '<mesh id="1" dimension="2 1" lower_left="0 0" upper_right="4 20"/>'
    found = lengths(tmp_path, geometry, ray("1 3 0", "-1 0 0"), ("mesh", "1"), meshes=mesh)
    np.testing.assert_allclose(found, [1, np.sqrt(135)])


def test_a_white_wall_sends_back_by_the_cosine_law(tmp_path):
    """A path from the inner sphere back to it would be 4 V / A long; this starts later."""
    geometry = """<surface id="1" type="sphere" coeffs="0 0 0 2" boundary="white"/>
        <surface id="2" type="sphere" coeffs="0 0 0 1" boundary="vacuum"/>
        <cell id="1" material="void" region="-1 2"/>"""
    found = solve(tmp_path, model(geometry, ray("1.5 0 0", "1 0 0"), tally(1, "flux")))
    assert_agrees(found.tallies[1], 0.5 + 28 / 3 - 2 / 3 * (7 - np.sqrt(27)))


def test_distributed_materials(tmp_path):
    geometry = """<surface id="1" type="x-plane" coeffs="6" boundary="vacuum"/>
        <cell id="1" material="void {absorber} void" universe="1"/>
        <cell id="2" fill="9" region="-1"/>
        <lattice id="9" dimension="3 1" lower_left="0 -1" pitch="2 2" universes="1 1 1"/>"""
    text = model(geometry, ray("1 0 0", "1 0 0"), tally(1, "absorption", ("distribcell", "1")))
    assert_agrees(solve(tmp_path, text).tallies[1], [0, 1 - np.exp(-1), 0])


def test_geometry_debug_finds_an_overlap(tmp_path):
    geometry = BALL + planes([3, 2.99])
    geometry += '<cell id="5" material="void" region="-1 -99"/>'
    geometry += '<cell id="6" material="void" region="2 -99"/>'
    folder = prepare(tmp_path, model(geometry))
    assert (
        "in cells 5 and 6, finds that they overlap"
        in run(TRANSPORT, "-g", cwd=folder, status=1).stderr
    )
    solve(tmp_path, mixed_model("fixed source"), "--geometry-debug")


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


@pytest.mark.parametrize("seed", range(4))
def test_many_holes_match_fine_steps(tmp_path, seed):
    """Balls on a shaken grid, and rods beside them, in one matrix."""
    chance = np.random.default_rng(seed)
    centres = 2.0 * np.indices((5, 5, 5)).reshape(3, -1).T - 4 + chance.uniform(-0.1, 0.1, (125, 3))
    masks = np.ones((125, 3))
    geometry = BALL
    for n, centre in enumerate(centres):
        shape = f'type="sphere" coeffs="{words(centre)} 0.8"'
        if n % 5 == 0:
            centres[n, :2] += 1
            masks[n, 2] = 0
            shape = f'type="z-cylinder" coeffs="{words(centres[n, :2])} 0.25"'
        geometry += f'<surface id="{n + 100}" {shape}/>'
        geometry += f'<cell id="{n + 100}" material="void" region="-{n + 100} -99"/>'
    geometry += f'<cell id="1" material="void" region="{words(range(100, 225))} -99"/>'
    source, points = random_ray(seed)
    expected = [
        STEP * np.sum(np.linalg.norm((points - centre) * mask, axis=1) < (0.8 if mask[2] else 0.25))
        for centre, mask in zip(centres, masks, strict=True)
    ]
    found = lengths(tmp_path, geometry, source, ("cell", words(range(100, 225))))
    assert sum(expected) > 1
    np.testing.assert_allclose(found, expected, atol=3 * STEP)


@pytest.mark.parametrize("seed", range(4))
def test_many_cells_that_share_no_surface_match_fine_steps(tmp_path, seed):
    """Skewed blocks, two to a cell, each with planes of its own."""
    normals = turn(0, 20 * seed) @ turn(2, 35) + 0.1
    geometry = BALL
    blocks = np.indices((4, 4, 4)).reshape(3, -1).T
    regions = []
    for n, block in enumerate(blocks):
        regions.append("-99")
        for axis, far in np.ndindex(3, 2):
            if 0 < block[axis] + far < 4:
                number = 100 + 6 * n + 2 * axis + far
                coefficients = f"{words(normals[axis])} {2 * (block[axis] + far) - 4}"
                geometry += f'<surface id="{number}" type="plane" coeffs="{coefficients}"/>'
                regions[n] += f" {-number if far else number}"
    for n in range(32):
        geometry += (
            f'<cell id="{n + 1}" material="void" region="{regions[n]} | {regions[63 - n]}"/>'
        )
    source, points = random_ray(seed)
    block = np.clip(np.floor(points @ normals.T / 2 + 2), 0, 3).astype(int) @ [16, 4, 1]
    expected = STEP * np.bincount(np.minimum(block, 63 - block), minlength=32)
    found = lengths(tmp_path, geometry, source, ("cell", words(range(1, 33))))
    np.testing.assert_allclose(found, expected, atol=4 * STEP)


def test_an_overlap_among_many_cells_is_found(tmp_path):
    geometry = BALL + planes(np.arange(40) / 4)
    geometry += '<cell id="50" material="void" region="-99 (-1 | 40)"/>'
    for n in range(1, 40):
        geometry += f'<cell id="{n}" material="void" region="-99 {n} -{n + 1 + (n == 30)}"/>'
    text = model(geometry, ray("-1 0 0", "1 0 0"), particles=100, batches=2)
    message = run(TRANSPORT, "-g", cwd=prepare(tmp_path, text), status=1).stderr
    assert "overlap" in message and "30" in message and "31" in message


def test_thick_curved_cells_take_their_share_of_an_even_flux(tmp_path):
    """Most flights there are made without a look at the surfaces."""
    walls, inside = box(10, (-60, -60, -30), (60, 60, 30), "reflective")
    geometry = f"""{walls}<surface id="1" type="z-torus" coeffs="0 0 0 42 20 15"/>
        <surface id="2" type="quadric" coeffs="1 1 0.75 1 0 0 0 0 0 -300"/>
        <cell id="1" material="{{water}}" region="-1"/>
        <cell id="2" material="{{water}}" region="-2"/>
        <cell id="3" material="{{water}}" region="1 2 {inside}"/>"""
    source = '<source><space type="box" parameters="-60 -60 -30 60 60 30"/></source>'
    flux = solve(tmp_path, model(geometry, source, tally(1, "flux", ("cell", "1 2 3")))).tallies[1]
    volumes = np.array([2 * np.pi**2 * 42 * 20 * 15, 4 / 3 * np.pi * 300**1.5 / 0.75, 0])
    volumes[2] = 120 * 120 * 60 - volumes.sum()
    assert_agrees(flux, flux[0].sum() * volumes / volumes.sum())

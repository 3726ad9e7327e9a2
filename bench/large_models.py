"""Models that are large in one way each, written out when they are needed."""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Sequence

MATERIALS = """<materials>
<material id="1"><density units="sum"/><nuclide name="U235" ao="9e-4"/>
  <nuclide name="U238" ao="0.0216"/><nuclide name="O16" ao="0.045"/></material>
<material id="2"><density units="sum"/><nuclide name="Zr90" ao="0.0426"/></material>
<material id="3"><density units="sum"/><nuclide name="H1" ao="0.0484"/>
  <nuclide name="O16" ao="0.0242"/><nuclide name="B10" ao="5e-6"/>
  <sab name="c_H_in_H2O"/></material>
<material id="4"><density units="sum"/><nuclide name="C0" ao="0.087"/><sab name="c_Graphite"/>
  </material>
<material id="5"><density units="sum"/><nuclide name="Fe56" ao="0.06"/>
  <nuclide name="Cr52" ao="0.017"/></material>
</materials>"""
FUEL, CLAD, WATER, GRAPHITE, STEEL = range(1, 6)


def words(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


class Geometry:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def surface(self, kind: str, *numbers: float, boundary: str = "transmission") -> int:
        number = len(self.lines) + 1
        self.lines.append(
            f'<surface id="{number}" type="{kind}" coeffs="{words(numbers)}" '
            f'boundary="{boundary}"/>'
        )
        return number

    def cell(self, fill: str, *region: object, universe: int = 0) -> None:
        self.lines.append(
            f'<cell id="{len(self.lines) + 1}" {fill} region="{words(region)}" '
            f'universe="{universe}"/>'
        )

    def box(self, half_sides: Sequence[float], boundary: str) -> list[int]:
        return [
            -sign * self.surface(f"{axis}-plane", sign * half, boundary=boundary)
            for axis, half in zip("xyz", half_sides, strict=True)
            for sign in (-1, 1)
        ]

    def lattice(self, number: int, sizes: Sequence[int], pitch: Sequence[float], of: str) -> None:
        corner = (-size * step / 2 for size, step in zip(sizes, pitch, strict=True))
        self.lines.append(
            f'<lattice id="{number}" dimension="{words(sizes)}" lower_left="{words(corner)}" '
            f'pitch="{words(pitch)}"><universes>{of}</universes></lattice>'
        )


def made_of(material: int) -> str:
    return f'material="{material}"'


def mesh_tally(sizes: Sequence[int], half_sides: Sequence[float], score: str) -> str:
    return f"""<mesh id="1"><dimension>{words(sizes)}</dimension>
<lower_left>{words(-half for half in half_sides)}</lower_left>
<upper_right>{words(half_sides)}</upper_right></mesh>
<filter id="1" type="mesh"><bins>1</bins></filter>
<tally id="1"><filters>1</filters><scores>{score}</scores></tally>"""


def model(geometry: Geometry, particles: int, reach: float, mode: str, tallies: str = "") -> str:
    """The source fills a cube that goes `reach` from the origin."""
    lines = "\n".join(geometry.lines)
    return f"""<model>{MATERIALS}<geometry>{lines}</geometry>
<settings><run_mode>{mode}</run_mode><particles>{particles}</particles><batches>12</batches>
<inactive>{2 if mode == "eigenvalue" else 0}</inactive>
<source><space type="box" parameters="{words([-reach] * 3 + [reach] * 3)}"/></source>
<output><summary>false</summary><tallies>false</tallies></output>
<source_point><write>false</write></source_point></settings>
<tallies>{tallies}</tallies></model>"""


def core() -> str:
    """48,841 pins in ten axial zones, tallied pin by pin."""
    g, half_sides = Geometry(), (139.23, 139.23, 180)
    pellet, tube = (g.surface("z-cylinder", 0, 0, radius) for radius in (0.41, 0.475))
    for universe, inside in ((1, FUEL), (2, WATER)):
        g.cell(made_of(inside), -pellet, universe=universe)
        g.cell(made_of(CLAD), pellet, -tube, universe=universe)
        g.cell(made_of(WATER), tube, universe=universe)
    pins = (2 if x % 3 == 2 and y % 3 == 2 else 1 for x in range(17) for y in range(17))
    g.lattice(10, (17, 17), (1.26, 1.26), words(pins))
    g.cell('fill="10"', universe=3)
    g.lattice(11, (13, 13, 10), (21.42, 21.42, 36), "3 " * 1690)
    g.cell('fill="11"', *g.box(half_sides, "vacuum"))
    return model(g, 8000, 130, "eigenvalue", mesh_tally((221, 221, 10), half_sides, "fission"))


def converted_cad() -> str:
    """4,913 skewed blocks in one universe, each with six planes of its own."""
    g, side, pitch, chance = Geometry(), 17, 4, random.Random(1)
    normals = ((1, 0.1, 0), (0, 1, 0.1), (0.1, 0, 1))
    for block in itertools.product(range(side), repeat=3):
        walls = [
            (1 - 2 * far)
            * g.surface(
                "plane",
                *normal,
                (index + far - side / 2) * pitch,
                boundary="transmission" if 0 < index + far < side else "vacuum",
            )
            for index, normal in zip(block, normals, strict=True)
            for far in (0, 1)
        ]
        g.cell(made_of(chance.choice((WATER, GRAPHITE, STEEL))), *walls)
    return model(g, 1000, 10, "fixed source")


def pebble() -> str:
    """10,000 coated particles at random in graphite, with no lattice."""
    g, chance, step = Geometry(), random.Random(2), 0.17
    places = itertools.product([step * n for n in range(-14, 15)], repeat=3)
    coats = []
    for place in chance.sample([p for p in places if math.hypot(*p) < 2.4], 10000):
        centre = [x + chance.uniform(-0.035, 0.035) for x in place]
        kernel, coat = (g.surface("sphere", *centre, radius) for radius in (0.025, 0.046))
        g.cell(made_of(FUEL), -kernel)
        g.cell(made_of(GRAPHITE), kernel, -coat)
        coats.append(coat)
    g.cell(made_of(GRAPHITE), -g.surface("sphere", 0, 0, 0, 3, boundary="vacuum"), *coats)
    return model(g, 400, 1.5, "fixed source")


def curved_shield(tallies: str = "") -> str:
    """A torus, a cone and an ellipsoid in water."""
    g = Geometry()
    world = g.surface("sphere", 0, 0, 0, 50, boundary="vacuum")
    torus, cone = g.surface("z-torus", 0, 0, 0, 20, 8, 6), g.surface("z-cone", 0, 0, 0, 0.3)
    egg = g.surface("quadric", 1, 1.5, 2, 0.4, 0, 0.2, 0, 0, 0, -100)
    g.cell(made_of(GRAPHITE), -egg)
    g.cell(made_of(STEEL), -torus)
    g.cell(made_of(CLAD), -world, -cone, egg)
    g.cell(made_of(WATER), -world, cone, egg, torus)
    return model(g, 8000, 3, "fixed source", tallies)


def fine_mesh() -> str:
    return curved_shield(mesh_tally((216, 216, 216), (50, 50, 50), "flux"))


MODELS: dict[str, Callable[[], str]] = {
    "3-D core": core,
    "converted CAD": converted_cad,
    "pebble": pebble,
    "curved shield": curved_shield,
    "10 million bins": fine_mesh,
}

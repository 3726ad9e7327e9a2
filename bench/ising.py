"""skein-ising against the yardstick, and against plain enumeration."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Comparison, Timer, compare, execute, native_flags, skip, whole_process

YARDSTICK = Path(__file__).resolve().parents[2] / "shared/ising/yardstick.c"

# The lattice, the options of dos, the side of the open lattice that the yardstick gets, and rounds.
JOBS = [
    *((f"square 12x12 --seed {seed}", "", 12, 9) for seed in (1, 2, 3)),
    ("square 12x12 --shuffle", "", 12, 9),
    ("square 14x14", "", 14, 3),
    ("square 16x16", "", 16, 1),
    ("square 8x8 --periodic", "", 12, 5),
    ("cubic 4x4x4", "", 12, 5),
    ("square 10x10 --periodic", "", 14, 1),
    ("square 32x32", "--energy-only", 14, 3),
]


def generate(program: Path, folder: Path, lattice: str) -> Path:
    instance = folder / lattice.replace(" ", "")
    execute(program, "generate", *lattice.split(), "--negative", "0.5", "-o", instance)
    return instance


def dos(program: Path, instance: Path, options: str, threads: int) -> Timer:
    return whole_process(program, "dos", instance, *options.split(), threads=threads)


def ising(binaries: Path, folder: Path) -> Iterator[Comparison]:
    source = Path(os.environ.get("SKEIN_YARDSTICK", YARDSTICK))
    if not source.exists():
        skip("set SKEIN_YARDSTICK to yardstick.c, the peer of skein-ising")
        return
    program, yardstick = binaries / "skein-ising", folder / "yardstick"
    execute("gcc", "-O3", *native_flags(), source, "-o", yardstick, "-lflint", "-lgmp", "-lm")
    for lattice, options, side, rounds in JOBS:
        plain = lattice if "--seed" in lattice else f"square {side}x{side}"
        peer = whole_process(yardstick, generate(program, folder, plain))
        ours = partial(dos, program, generate(program, folder, lattice), options)
        yield compare(f"{lattice} {options}", ours, {f"yardstick, {side}x{side}": peer}, rounds)


def small_lattices(binaries: Path, folder: Path) -> Iterator[Comparison]:
    """Enumeration is the peer as far as it reaches, and then the portable code."""
    program = binaries / "skein-ising"
    for side in range(4, 11):
        instance = generate(program, folder, f"square {side}x{side}")
        if side <= 6:
            peer = {"enumeration": dos(program, instance, "--method enumeration", 1)}
        else:
            peer = {
                "portable": whole_process("env", "SKEIN_VECTOR=portable", program, "dos", instance)
            }
        ours = partial(dos, program, instance, "--method points")
        yield compare(f"square {side}x{side}", ours, peer, rounds=1 if side == 6 else 5)

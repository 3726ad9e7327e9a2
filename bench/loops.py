"""goosecc against gcc and clang."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from timing import Comparison, Timer, compare, execute, native_flags, skip

BENCH = Path(__file__).resolve().parent
EXAMPLES = BENCH.parent / "examples/goose"
PROGRAMS = [path for path in sorted(EXAMPLES.glob("*.c")) if "PEER_OPENMP" in path.read_text()]
SMALL_SIZES = (1, 4, 7, 12, 17, 33, 64, 80, 100, 250, 1001)
SECONDS_ALLOWED_FOR_A_CALL = 1e-7


def loop_timer(program: Path, words: list[str], threads: int = 1) -> Timer:
    """The programs time their own work, and print the seconds last."""
    return lambda: float(execute(program, *words, threads=threads).split()[-1])


class Rivals:
    """One source, as goosecc and each peer builds it."""

    def __init__(self, binaries: Path, folder: Path, source: Path, *flags: str) -> None:
        compilers = {"gcc": ["gcc"], "clang": ["clang-22", "-fveclib=libmvec"]}
        styles = {"plain": "-UPEER_OPENMP", "OpenMP": "-DPEER_OPENMP"}
        if not shutil.which("clang-22"):
            skip("clang-22 is not installed, so gcc is the only peer of goosecc")
            del compilers["clang"]
        if "PEER_OPENMP" not in source.read_text():
            del styles["OpenMP"]
        self.ours = folder / "goose"
        self.peers = {}
        execute(binaries / "goosecc", *flags, source, "-o", self.ours, "-lm")
        for compiler, command in compilers.items():
            for style, flag in styles.items():
                peer = self.peers[f"{compiler}, {style}"] = folder / f"{compiler}-{style}"
                options = ("-Ofast", *native_flags(), "-fopenmp", flag, *flags)
                execute(*command, *options, source, "-o", peer, "-lm")

    def compare(self, job: str, *words: object) -> Comparison:
        arguments = [str(word) for word in words]
        timers = {name: loop_timer(peer, arguments) for name, peer in self.peers.items()}
        return compare(job, partial(loop_timer, self.ours, arguments), timers, rounds=3)

    def compare_all(self) -> Iterator[Comparison]:
        """For a program that lists its loops when it is given none."""
        return (self.compare(name, name) for name in execute(self.ours).split())


def goose(binaries: Path, folder: Path) -> Iterator[Comparison]:
    for source in PROGRAMS:
        rivals = Rivals(binaries, folder, source)
        size = {"midpoint": 1 << 24, "mesh1d": 1 << 22}.get(source.stem, 4096)
        yield rivals.compare(source.stem, size, 8)
        if source.stem == "sph":
            yield rivals.compare("sph, 16384", 16384, 2)
    single = Rivals(binaries, folder, EXAMPLES / "gravity.c", "-DSINGLE")
    yield single.compare("gravity, single", 4096, 8)


def small_loops(binaries: Path, folder: Path) -> Iterator[Comparison]:
    """Each program at the size where it does worst. The peer's time includes the allowance."""
    for source in PROGRAMS:
        rivals = Rivals(binaries, folder, source)
        rows = [
            rivals.compare(f"{source.stem}, {n}", n, 20 + 10**6 // (n * n + 300))
            for n in SMALL_SIZES
        ]
        allowed = [
            replace(row, peer_seconds=row.peer_seconds + SECONDS_ALLOWED_FOR_A_CALL) for row in rows
        ]
        yield min(allowed, key=lambda row: row.peer_seconds / row.seconds)


def fields(binaries: Path, folder: Path) -> Iterator[Comparison]:
    return Rivals(binaries, folder, BENCH / "fields.c").compare_all()


def shapes(binaries: Path, folder: Path) -> Iterator[Comparison]:
    yield from Rivals(binaries, folder, BENCH / "shapes.c").compare_all()
    for name in ("s8", "s9", "tree"):
        source = EXAMPLES / f"{name}.c"
        yield Rivals(binaries, folder, source, "-Ofast", *native_flags()).compare(name)

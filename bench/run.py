"""Skein's speed as a ratio to its peers. docs/speed.md gives the method."""

import argparse
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from large_models import MODELS
from loops import fields, goose, shapes, small_loops
from shielding import thick_cask
from timing import Comparison, Timer, compare, skip, whole_process

from ising import ising, small_lattices

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"


# Particles in a batch.
CONTINUOUS_CASES = {
    "pin": 700,
    "vver-assembly": 500,
    "vver-core": 300,
    "fast-assembly": 300,
    "cask-neutron": 1500,
    "cask-gamma": 8000,
    "cask-coupled": 1000,
}


def find_openmc() -> str | None:
    openmc = os.environ.get("SKEIN_OPENMC") or shutil.which("openmc")
    if not openmc:
        skip("put openmc on the PATH or in SKEIN_OPENMC, as the peer of skein-transport")
    return openmc


def shielding(binaries: Path, folder: Path) -> Iterator[Comparison]:
    if not os.environ.get("OPENMC_CROSS_SECTIONS"):
        skip("set OPENMC_CROSS_SECTIONS for the thick cask")
    elif openmc := find_openmc():
        model = EXAMPLES / "transport/cask-thick/model.xml"
        yield from thick_cask(binaries / "skein-transport", openmc, model, folder)


def transport(binaries: Path, folder: Path) -> Iterator[Comparison]:
    if not (openmc := find_openmc()):
        return
    cases = [("c5g7-2d", "history", 1500), ("c5g7-2d", "event", 1500)]
    if os.environ.get("OPENMC_CROSS_SECTIONS"):
        cases += [(name, "history", particles) for name, particles in CONTINUOUS_CASES.items()]
    else:
        skip("set OPENMC_CROSS_SECTIONS for the continuous-energy cases")

    def ours(schedule: str, particles: int, threads: int) -> Timer:
        words = ("-n", str(particles), "--schedule", schedule)
        return whole_process(binaries / "skein-transport", *words, threads=threads, cwd=folder)

    for name, schedule, particles in cases:
        shutil.copytree(EXAMPLES / "transport" / name, folder, dirs_exist_ok=True)
        peer = whole_process(openmc, "-n", str(particles), "-s", "1", cwd=folder)
        timer = partial(ours, schedule, particles)
        yield compare(f"{name}, {schedule}", timer, {"OpenMC": peer}, rounds=3)


def large_models(binaries: Path, folder: Path) -> Iterator[Comparison]:
    if not os.environ.get("OPENMC_CROSS_SECTIONS"):
        skip("set OPENMC_CROSS_SECTIONS for the large models")
    elif openmc := find_openmc():

        def ours(threads: int) -> Timer:
            return whole_process(binaries / "skein-transport", threads=threads, cwd=folder)

        for name, text in MODELS.items():
            (folder / "model.xml").write_text(text())
            peer = whole_process(openmc, "-s", "1", cwd=folder)
            yield compare(name, ours, {"OpenMC": peer}, rounds=1)


PARTS: dict[str, Callable[[Path, Path], Iterator[Comparison]]] = {
    "goose": goose,
    "fields": fields,
    "shapes": shapes,
    "small-loops": small_loops,
    "ising": ising,
    "small-lattices": small_lattices,
    "transport": transport,
    "large-models": large_models,
    "shielding": shielding,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")

    cpu = re.findall(r"(?:model name|cpu family)\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"CPU: {', '.join(cpu[1::-1])}; width: {os.environ.get('SKEIN_VECTOR', 'the widest')}\n")
    print("| Job | Best peer | Peer, ms | Skein, ms | Ratio | Two threads |")
    print("|---|---|--:|--:|--:|--:|")
    for part in arguments.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for row in PARTS[part](arguments.bin.resolve(), Path(folder)):
                print(
                    f"| {row.job} | {row.peer} | {row.peer_seconds * 1e3:.4g} "
                    f"| {row.seconds * 1e3:.4g} | {row.peer_seconds / row.seconds:.2f} "
                    f"| {row.seconds / row.two_thread_seconds:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()

"""The time that each method needs for the dose outside the thick cask, to 1%."""

import re
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Comparison, compare, whole_process

WANTED_ERROR = 0.01
RADII = " ".join(map(str, [0, 20, *range(30, 87, 4), 96]))
# The best of the meshes and groups that were tried for OpenMC.
GENERATOR = f"""<batches>20</batches>
<mesh id="1" type="cylindrical"><r_grid>{RADII}</r_grid><phi_grid>0 6.283185307179586</phi_grid>
  <z_grid>-44 394</z_grid><origin>0 0 0</origin></mesh>
<weight_window_generators><weight_windows_generator>
  <mesh>1</mesh><energy_bounds>0 3e5 8e5 1.5e6 3e6</energy_bounds>
  <particle_type>photon</particle_type><method>magic</method><on_the_fly>true</on_the_fly>
  <max_realizations>20</max_realizations><update_interval>1</update_interval>
</weight_windows_generator></weight_window_generators>"""
FROM_FILE = """<batches>40</batches><weight_windows_on>true</weight_windows_on>
<weight_windows_file>weight_windows.h5</weight_windows_file>"""


def scaled_to_wanted_error(seconds: float, folder: Path) -> float:
    found = re.findall(r"(?i)flux +(\S+) \+/- (\S+)", (folder / "tallies.out").read_text())
    mean, sigma = map(float, found[0])
    return seconds * (sigma / mean / WANTED_ERROR) ** 2


def thick_cask(ours: Path, openmc: str, model: Path, folder: Path) -> Iterator[Comparison]:
    def automatic(threads: int) -> float:
        timer = whole_process(ours, model, "--auto-windows", threads=threads, cwd=folder)
        return scaled_to_wanted_error(timer(), folder)

    def magic() -> float:
        seconds = 0.0
        for settings, particles in ((GENERATOR, "10000"), (FROM_FILE, "20000")):
            text = re.sub(r"<batches>\d+</batches>", settings, model.read_text())
            (folder / "model.xml").write_text(text)
            seconds += whole_process(openmc, "-n", particles, "-s", "1", cwd=folder)()
        return scaled_to_wanted_error(seconds, folder)

    def analog() -> float:
        """At least: a history that scores must leak, and 1% takes 10,000 that score."""
        report = subprocess.check_output(
            [ours, model, "--auto-windows"], cwd=folder, text=True, stderr=subprocess.DEVNULL
        )
        leakage = float(re.findall(r"leakage += (\S+)", report)[0])
        particles, batches = 20000, int(re.findall(r"<batches>(\d+)", model.read_text())[0])
        seconds = whole_process(ours, model, "-n", str(particles), cwd=folder)()
        return seconds / (particles * batches) / leakage / WANTED_ERROR**2

    for peer, timer in (("OpenMC, magic", magic), ("analog", analog)):
        yield compare("cask-thick, to 1%", lambda n: partial(automatic, n), {peer: timer}, rounds=1)

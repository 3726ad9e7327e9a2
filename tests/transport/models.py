"""Writes small models and libraries, runs them, and reads their statepoints."""

import os
import shutil

import h5py
import numpy as np
import pytest
from commands import BIN, run

TRANSPORT = BIN / "skein-transport"
OPENMC = os.environ.get("SKEIN_OPENMC") or shutil.which("openmc")
needs_openmc = pytest.mark.skipif(not OPENMC, reason="no openmc on the PATH or in SKEIN_OPENMC")
needs_data = pytest.mark.skipif(
    not os.environ.get("OPENMC_CROSS_SECTIONS"),
    reason="OPENMC_CROSS_SECTIONS names no nuclear data",
)
EDGES = [0.0, 1.0, 1e6, 2e7]

# Three groups, fastest first. "booster" has (n,2n), no total and a fission matrix.
MATERIALS = {
    "absorber": {"total": [0.5] * 3, "absorption": [0.5] * 3, "scatter": np.zeros((3, 3))},
    "water": {
        "total": [0.3, 0.7, 1.6],
        "absorption": [0.01, 0.02, 0.1],
        "scatter": [[0.15, 0.13, 0.01], [0, 0.5, 0.18], [0, 0.05, 1.45]],
    },
    "fuel": {
        "total": [0.25, 0.45, 0.9],
        "absorption": [0.02, 0.08, 0.4],
        "scatter": [[0.18, 0.05, 0], [0, 0.35, 0.02], [0, 0.01, 0.49]],
        "fission": [0.01, 0.03, 0.25],
        "nu-fission": [0.028, 0.075, 0.6],
        "kappa-fission": [2e6, 6e6, 5e7],
        "chi": [0.7, 0.3, 0],
    },
    "booster": {
        "absorption": [0.05, 0.1, 0.3],
        "scatter": [[0.2, 0.15, 0], [0, 0.3, 0.05], [0, 0, 0.4]],
        "multiplicity": [[1, 1.5, 1], [1, 1.1, 1], [1, 1, 1]],
        "fission": [0.02, 0.02, 0.1],
        "nu-fission": [[0.04, 0.01, 0], [0.01, 0.04, 0], [0.05, 0.1, 0.1]],
        "kappa-fission": [4e6, 4e6, 2e7],
    },
}
MATERIAL_IDS = {name: number for number, name in enumerate(MATERIALS, start=1)}


def write_library(path):
    with h5py.File(path, "w") as file:
        file.attrs.update(
            {"filetype": np.bytes_("mgxs"), "version": [1, 0], "group structure": EDGES},
            energy_groups=3,
            delayed_groups=0,
        )
        for name, data in MATERIALS.items():
            group = file.create_group(name)
            form, shape = data.get("angles", ("legendre", [1]))
            group.attrs.update(
                fissionable="fission" in data,
                order=len(shape) - (form == "legendre"),
                representation=np.bytes_("isotropic"),
                scatter_format=np.bytes_(form),
                scatter_shape=np.bytes_("[G][G'][Order]"),
            )
            group["kTs/294K"] = 294 * 8.617333262e-5
            matrices = {"scatter": "scatter_matrix", "multiplicity": "multiplicity_matrix"}
            for key, values in data.items():
                if key in matrices:
                    entries = np.outer(values, shape if key == "scatter" else 1.0).ravel()
                    group[f"294K/scatter_data/{matrices[key]}"] = entries.astype(float)
                elif key != "angles":
                    group[f"294K/{key}"] = np.array(values, dtype=float)
            group["294K/scatter_data/g_min"] = [1] * 3
            group["294K/scatter_data/g_max"] = [3] * 3


def model(geometry, source="", tallies="", mode="fixed source", particles=2000, batches=20):
    materials = "".join(
        f'<material id="{number}"><density value="{1.2 if name == "booster" else 1}" '
        f'units="macro"/><macroscopic name="{name}"/></material>\n'
        for name, number in MATERIAL_IDS.items()
    )
    return f"""<model>
<materials><cross_sections>mgxs.h5</cross_sections>
{materials}</materials>
<geometry>
{geometry.format(**MATERIAL_IDS)}
</geometry>
<settings>
<energy_mode>multi-group</energy_mode><run_mode>{mode}</run_mode>
<particles>{particles}</particles><batches>{batches}</batches>
<inactive>{batches // 4 if mode == "eigenvalue" else 0}</inactive>
{source}
</settings>
<tallies>
{tallies}
</tallies>
</model>
"""


def tally(number, scores, *filters, estimator="tracklength"):
    """Each filter is (type, bins)."""
    ids = [10 * number + n for n in range(len(filters))]
    text = "".join(
        f'<filter id="{id_}" type="{kind}"><bins>{bins}</bins></filter>\n'
        for id_, (kind, bins) in zip(ids, filters, strict=True)
    )
    listed = f"<filters>{' '.join(map(str, ids))}</filters>" if ids else ""
    return text + (
        f'<tally id="{number}">{listed}<scores>{scores}</scores>'
        f"<estimator>{estimator}</estimator></tally>\n"
    )


def ray(position, direction):
    return (
        f'<source><space type="point" parameters="{position}"/>'
        f'<angle type="monodirectional" reference_uvw="{direction}"/></source>'
    )


def box(first_id, lower, upper, boundary):
    """Six planes, and the region between them."""
    surfaces = "".join(
        f'<surface id="{first_id + 2 * axis + side}" type="{"xyz"[axis]}-plane" '
        f'coeffs="{corner[axis]}" boundary="{boundary}"/>\n'
        for axis in range(3)
        for side, corner in enumerate((lower, upper))
    )
    return surfaces, " ".join(f"{first_id + 2 * a} -{first_id + 2 * a + 1}" for a in range(3))


def estimate(sums, squares, n):
    mean = sums / n
    return mean, np.sqrt(np.maximum(squares / n - mean**2, 0) / (n - 1))


class Statepoint:
    """Each result is a pair of mean and sigma."""

    def __init__(self, folder):
        self.path = max(folder.glob("statepoint.*.h5"))
        with h5py.File(self.path) as file:
            n = file["n_realizations"][()]
            self.k = tuple(file["k_combined"]) if "k_combined" in file else None
            self.leakage = estimate(*file["global_tallies"][3, 1:], n)
            self.own = {name: item[()] for name, item in file.get("skein", {}).items()}
            self.bank = file["source_bank"][()] if "source_bank" in file else None
            self.tallies = {
                int(name.split()[1]): estimate(*np.reshape(group["results"], (-1, 2)).T, n)
                for name, group in file["tallies"].items()
                if name.startswith("tally ")
            }


def prepare(folder, text):
    folder.mkdir(exist_ok=True)
    write_library(folder / "mgxs.h5")
    (folder / "model.xml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def solve(folder, text, *options):
    result = run(TRANSPORT, *options, cwd=prepare(folder, text))
    assert "WARNING: particle" not in result.stderr
    return Statepoint(folder)


def solve_continuous(folder, text, *options):
    """With the model's own library, or that of OPENMC_CROSS_SECTIONS."""
    folder.mkdir(exist_ok=True)
    (folder / "model.xml").write_text(text)
    assert "WARNING: particle" not in run(TRANSPORT, *options, cwd=folder).stderr
    return Statepoint(folder)


def assert_alike(found, expected, expected_sigma, widening=1.0):
    """For many bins, whose sigmas are too small by `widening` where batches are correlated."""
    (mean, sigma), expected = found, np.asarray(expected)
    spread = np.hypot(sigma, expected_sigma)
    # The sigma of a bin with few scores says little.
    sound = spread < 0.25 * np.minimum(np.abs(mean), np.abs(expected))
    assert np.all(np.abs(mean - expected) <= 10 * widening * spread + 1e-12)
    scores = (mean - expected)[sound] / (spread + 1e-9 * np.abs(mean))[sound] / widening
    assert sound.any() and np.abs(scores).max() < 5.5, scores
    assert np.sqrt(np.mean(scores**2)) < 1.4 + 3 / np.sqrt(len(scores)), scores


def assert_agrees(found, expected, expected_sigma=0.0, sigmas=4.5):
    mean, sigma = found
    margin = sigmas * np.hypot(sigma, expected_sigma) + 1e-9 * (1 + np.abs(expected))
    assert np.all(np.abs(mean - np.asarray(expected)) <= margin), (mean, expected, margin)


# Every supported kind of surface, region, fill, source and tally at once.
_WALLS, _INSIDE = box(20, (-6, -6, -5), (6, 6, 5), "reflective")
MIXED_GEOMETRY = (
    _WALLS.replace('coeffs="5" boundary="reflective"', 'coeffs="5" boundary="vacuum"')
    + f"""
<surface id="1" type="z-cylinder" coeffs="0.1 0 0.9"/>
<surface id="2" type="sphere" coeffs="0 0 0.2 1.1"/>
<surface id="3" type="x-cylinder" coeffs="0.3 0 0.5"/>
<surface id="4" type="y-cylinder" coeffs="0 -0.4 0.6"/>
<surface id="5" type="plane" coeffs="1 2 0.5 9"/>
<cell id="1" universe="1" material="{{fuel}}" region="-1"/>
<cell id="2" universe="1" material="{{water}}" region="1"/>
<cell id="3" universe="2" material="{{booster}}" region="-2 | -3"/>
<cell id="4" universe="2" material="void" region="~(-2 | -3) -4"/>
<cell id="5" universe="2" material="{{water}}" region="~(-2 | -3 | -4)"/>
<cell id="6" universe="3" material="{{water}}"/>
<cell id="7" universe="4" fill="1" translation="0.2 -0.3 0"/>
<lattice id="10" dimension="3 2 2" lower_left="-4.5 -3 -4" pitch="3 3 4" outer="3"
  universes="1 2 1  4 1 3   2 1 1  1 4 2"/>
<cell id="8" universe="0" fill="10" translation="0.5 0 0" region="{_INSIDE} -5"/>
<cell id="9" universe="0" material="{{absorber}}" region="{_INSIDE} 5"/>
"""
)
MIXED_SOURCES = """
<source strength="2"><space type="box" parameters="-7 -3 -3 3 3 3"/>
  <constraints><fissionable>true</fissionable></constraints></source>
<source strength="0.5"><space type="point" parameters="1 1 1"/>
  <angle type="monodirectional" reference_uvw="0 -0.6 0.8"/>
  <energy type="discrete" parameters="0.5 1e6 0.25 0.75"/></source>
<source><space type="box" parameters="-7 -7 -1 0 0 1"/>
  <energy type="maxwell" parameters="7e5"/></source>
<source><energy type="tabular" interpolation="linear-linear" parameters="0 2e6 3e6 1 3 0"/>
  <space type="point" parameters="-2 2 -2"/></source>
"""
SCORES = "flux total absorption scatter fission nu-fission kappa-fission"
MIXED_TALLIES = (
    '<mesh id="1" dimension="4 3 2" lower_left="-5 -4 -3" upper_right="3 5 4"/>\n'
    '<mesh id="2" dimension="3 2" lower_left="-5 -4" width="2.5 4"/>\n'
    + tally(1, SCORES, ("material", "3 4 2"), ("energy", "0 1 1e6 2e7"))
    + tally(2, "flux", ("cell", "8 1 7 4 9"))
    + tally(3, "flux fission", ("energy", "0 1e6 2e7"), ("mesh", "1"))
    + tally(4, "total scatter", ("mesh", "2"), ("cell", "2 3"), estimator="collision")
    + tally(5, "flux", ("distribcell", "1"))
    + tally(6, "absorption")
)


def mixed_model(mode, **size):
    return model(MIXED_GEOMETRY, MIXED_SOURCES, MIXED_TALLIES, mode, **size)

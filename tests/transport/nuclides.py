"""Writes synthetic nuclides and S(a,b) tables in OpenMC's HDF5 format 3.

A file is described by nested dictionaries: a key that starts with @ is an attribute, and a
dictionary with the key "" is a dataset that has attributes.
"""

import h5py
import numpy as np
from models import solve_continuous

BOLTZMANN = 8.617333262e-5
GRID = [1e-5, 2e7]


def store(group, items):
    for key, value in items.items():
        if key.startswith("@"):
            group.attrs[key[1:]] = np.bytes_(value) if isinstance(value, str) else value
        elif not isinstance(value, dict):
            if key:
                group[key] = value
        elif "" in value:
            store(group.create_dataset(key, data=np.array(value[""], dtype=float)), value)
        else:
            store(group.require_group(key), value)


def constant(value):
    return {"": [value], "@type": "Polynomial"}


def function(x, y, interpolation=2):
    rules = {"@breakpoints": [len(x)], "@interpolation": [interpolation]}
    return {"": [x, y], "@type": "Tabulated1D", **rules}


def cumulative(x, density, interpolation=2):
    density = np.asarray(density, dtype=float)
    heights = density[:-1] if interpolation == 1 else (density[:-1] + density[1:]) / 2
    return np.concatenate([[0], np.cumsum(heights * np.diff(x))])


def packed(tables, interpolation=2, lines=0):
    """Each table is x, a density, and any further rows."""
    parts = []
    for x, density, *more in tables:
        sums = np.cumsum(density[:lines], dtype=float)
        rest = sum(density[:lines]) + cumulative(x[lines:], density[lines:], interpolation)
        parts.append([x, np.divide(density, rest[-1]), np.append(sums, rest) / rest[-1], *more])
    return {
        "": np.hstack(parts),
        "@offsets": np.cumsum([0] + [len(table[0]) for table in tables[:-1]]),
        "@interpolation": [interpolation] * len(tables),
        "@n_discrete_lines": [lines] * len(tables),
    }


def incident(energies=GRID, interpolation=2):
    return {"": energies, "@interpolation": [[len(energies)], [interpolation]]}


def uncorrelated(**parts):
    return {"@type": "uncorrelated", **parts}


def spectrum(*tables, **form):
    tables = packed(tables * (2 // len(tables)), **form)
    return uncorrelated(
        energy={"@type": "continuous", "energy": incident(), "distribution": tables}
    )


def product(*laws, count=1, mode="prompt", particle="neutron"):
    return {
        "@particle": particle,
        "@emission_mode": mode,
        "@n_distribution": len(laws),
        "yield": constant(count),
        **{f"distribution_{n}": law for n, law in enumerate(laws)},
    }


def reaction(section, *products, centre_of_mass=False, q=0.0):
    """`section` is in barns: one number, or a dictionary of them by temperature."""
    items = {"@center_of_mass": int(centre_of_mass), "@Q_value": q, "section": section}
    return items | {f"product_{n}": item for n, item in enumerate(products)}


def nuclide(reactions, mass=10.0, temperatures=(294,), **more):
    """`reactions` is by MT. Without elastic scattering it gets some of no strength."""
    elastic = reaction(0, product(uncorrelated()), centre_of_mass=True)
    items = {"@atomic_weight_ratio": mass, **more}
    for kelvin in temperatures:
        items[f"kTs/{kelvin}K"] = kelvin * BOLTZMANN
        items[f"energy/{kelvin}K"] = GRID
    for mt, given in ({2: elastic} | reactions).items():
        own = items[f"reactions/reaction_{mt:03}"] = {"@mt": mt, **given}
        section = own.pop("section")
        for kelvin in temperatures:
            value = section[kelvin] if isinstance(section, dict) else section
            own[f"{kelvin}K/xs"] = {"": [value] * 2, "@threshold_idx": 0}
    return items


def scatterer(section, mass, **angle):
    law = product(uncorrelated(**angle))
    return nuclide({2: reaction(section, law, centre_of_mass=True)}, mass)


def binding(inelastic, elastic=None, section=1.0):
    """S(a,b) for the nuclide X, up to 4 eV."""
    data = {"inelastic": {"xs": function([1e-5, 4], [section] * 2), "distribution": inelastic}}
    return {
        "@energy_max": 4.0,
        "@nuclides": np.array([b"X"]),
        "kTs/294K": 294 * BOLTZMANN,
        "294K": data | ({"elastic": elastic} if elastic else {}),
    }


def element(incoherent=0.0, photoelectric=0.0, pair=0.0, coherent=0.0, subshells=None):
    """Its electrons are free and all but at rest. Sections are in barns at 1 keV and 100 MeV."""

    def section(value):
        return {"xs": {"": np.broadcast_to(value, 2), "@threshold_idx": 0}}

    names = list(subshells or {})
    profile = {"num_electrons": [1.0], "binding_energy": [0.0], "pz": [0, 1e-4], "J": [[1.0, 1]]}
    return {
        "@Z": 1,
        "energy": [1e3, 1e8],
        "incoherent": section(incoherent) | {"scattering_factor": function([0, 1e9], [1, 1])},
        "coherent": section(coherent) | {"integrated_scattering_factor": [[0, 1e12], [0, 1.0]]},
        "photoelectric": section(photoelectric),
        "pair_production_nuclear": section(pair),
        "compton_profiles": profile,
        "subshells": ({"@designators": np.array(names, dtype="S")} if names else {})
        | {name: section(own.pop("section")) | own for name, own in (subshells or {}).items()},
    }


def write_library(folder, **evaluations):
    """Names that start with c_ are S(a,b) tables, and photon_X is the element X."""
    folder.mkdir(exist_ok=True)
    listed = ""
    for key, items in evaluations.items():
        name = key.removeprefix("photon_")
        kind = "thermal" if name.startswith("c_") else "neutron" if name == key else "photon"
        with h5py.File(folder / f"{key}.h5", "w") as file:
            store(file, {"@filetype": f"data_{kind}", "@version": [3, 0], name: items})
        listed += f'<library materials="{name}" path="{key}.h5" type="{kind}"/>\n'
    (folder / "cross_sections.xml").write_text(f"<cross_sections>\n{listed}</cross_sections>")


def solve_with(folder, text, *options, **evaluations):
    write_library(folder, **evaluations)
    return solve_continuous(folder, text, *options)


def line(energy, particle="neutron", more=""):
    return (
        f'<source particle="{particle}"><energy type="discrete" parameters="{energy} 1"/>'
        f"{more}</source>"
    )


def shells(*radii):
    """Cells 1, 2, ... of material 1 between spheres with the same numbers."""
    text = "".join(
        f'<surface id="{n}" type="sphere" coeffs="0 0 0 {radius}"/>'
        f'<cell id="{n}" material="1" region="{f"{n - 1} " * (n > 1)}-{n}"/>'
        for n, radius in enumerate(radii, 1)
    )
    return text.replace(f'0 {radii[-1]}"', f'0 {radii[-1]}" boundary="vacuum"')


LOCAL_ELECTRONS = """<photon_transport>true</photon_transport>
<electron_treatment>led</electron_treatment>"""
ONE_NUCLIDE = '<density units="sum"/><nuclide name="X" ao="1"/>'
EVERYWHERE = '<cell id="1" material="1"/>'


def model(material=ONE_NUCLIDE, geometry=EVERYWHERE, settings="", tallies="", mode="fixed source"):
    return f"""<model>
<materials><cross_sections>cross_sections.xml</cross_sections>
<material id="1">{material}</material></materials>
<geometry>{geometry}</geometry>
<settings><run_mode>{mode}</run_mode><particles>1500</particles><batches>20</batches>
{settings}</settings>
<tallies>{tallies}</tallies>
</model>
"""

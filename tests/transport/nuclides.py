"""Writes synthetic nuclides and S(a,b) tables in OpenMC's HDF5 format 3.

A file is described by nested dictionaries: a key that starts with @ is an attribute, and a
dictionary with the key "" is a dataset that has attributes.
"""

import h5py
import numpy as np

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


def product(*laws, count=1, mode="prompt"):
    return {
        "@particle": "neutron",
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


def write_library(folder, **evaluations):
    """Names that start with c_ are S(a,b) tables."""
    folder.mkdir(exist_ok=True)
    listed = ""
    for name, items in evaluations.items():
        kind = "thermal" if name.startswith("c_") else "neutron"
        with h5py.File(folder / f"{name}.h5", "w") as file:
            store(file, {"@filetype": f"data_{kind}", "@version": [3, 0], name: items})
        listed += f'<library materials="{name}" path="{name}.h5" type="{kind}"/>\n'
    (folder / "cross_sections.xml").write_text(f"<cross_sections>\n{listed}</cross_sections>")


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

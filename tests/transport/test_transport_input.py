"""Input that is wrong or not supported is refused with its file, line and cause."""

import h5py
import pytest
from commands import run
from models import TRANSPORT, box, mixed_model, model, prepare, ray, solve

GOOD = mixed_model("eigenvalue", particles=200, batches=4)


def refusal(folder):
    result = run(TRANSPORT, cwd=folder, status=1)
    assert not list(folder.glob("statepoint*"))
    return result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("<batches>", "<bathces>9</bathces><batches>", "<bathces> in <settings> is misspelt"),
        ("<batches>", "<photon_transport>true</photon_transport><batches>", "continuous energy"),
        ("<batches>", "<trigger><active>true</active></trigger><batches>", "'max_batches' of 4"),
        ("<batches>", "<batches>9</batches><batches>", "given twice"),
        ("<particles>200", "<particles>-1", "whole number from 1"),
        ("<inactive>1", "<inactive>4", "from 0 to 3"),
        (">multi-group", ">many groups", "it may be: continuous-energy"),
        ('fill="1" ', 'fill="1" rotation="1 0 0 0 1 0 0 1 1" ', "not orthonormal"),
        ('material="2"/>', 'material="2 2 2"/>', "lists 3 materials or temperatures, and has 1"),
        ('fill="1" ', 'fill="4" ', "contains itself"),
        ('fill="1" ', 'fill="77" ', "no universe or lattice"),
        ('material="void"', 'material="77"', "material 77, which is not defined"),
        ('type="sphere"', 'type="cube"', "'cube', which is not supported"),
        ('boundary="vacuum"', 'boundary="periodic"', "needs a 'periodic_surface_id'"),
        ("0 0 0.2 1.1", "0 0 0.2 -1.1", "radius -1.1"),
        ("0 0 0.2 1.1", "0 0 1.1", "has 3 values; it must have 4"),
        ("0 0 0.2 1.1", "0 0 0,2 1,1", "decimal point"),
        ("0 0 0.2 1.1", "0 0 nan 1.1", "not a finite number"),
        ('region="-2 | -3"', 'region="-2 | -33"', "surface 33"),
        ('region="-2 | -3"', 'region="(-2 | -3"', "needs a ')'"),
        ('region="-2 | -3"', 'region="-2 |"', "needs a surface id"),
        ('region="-2 | -3"', f'region="{"(" * 9999}"', "nested parentheses"),
        ('<surface id="3"', '<surface id="2"', "surface 2 is defined twice"),
        ('name="water"', 'name="wine"', "there is no 'wine'"),
        ('<material id="2">', '<material id="2" temperature="600">', "within 10 K of 600 K"),
        ('value="1.2"', 'value="-1"', "must be positive"),
        (">mgxs.h5", ">other.h5", "No such file"),
        ("0.5 1e6 0.25", "0.5 1e9 0.25", "outside the library"),
        ("<scores>absorption", "<scores>heating", "'heating', which is not supported"),
        ('type="distribcell"', 'type="mu"', "'mu', which is not supported"),
        ('dimension="4 3 2"', 'dimension="99999 99999 99"', "the limit is"),
        ("</geometry>", "</geometri>", "not valid XML"),
    ],
)
def test_bad_model(tmp_path, old, new, cause):
    line = GOOD[: GOOD.index(old)].count("\n") + 1
    message = refusal(prepare(tmp_path, GOOD.replace(old, new, 1)))
    assert message.startswith(f"ERROR: ./model.xml:{line}: ")
    assert cause in message


@pytest.mark.parametrize(
    "name, value, cause",
    [
        ("fuel/294K/total", [1.0, 1.0], "'total' has 2 values; it must have 3"),
        ("fuel/294K/absorption", [1.0, -1.0, 1.0], "negative"),
        ("fuel/294K/absorption", [9.0, 9.0, 9.0], "total 0.25 and absorption 9"),
        ("fuel/294K/chi", [0.0, 0.0, 0.0], "'chi' is zero"),
        ("fuel/294K/scatter_data/g_max", [3, 3, 7], "groups 1 to 7 of 3"),
    ],
)
def test_bad_library(tmp_path, name, value, cause):
    with h5py.File(prepare(tmp_path, GOOD) / "mgxs.h5", "r+") as file:
        del file[name]
        file[name] = value
    assert cause in refusal(tmp_path)


def test_a_truncated_library(tmp_path):
    library = prepare(tmp_path, GOOD) / "mgxs.h5"
    library.write_bytes(library.read_bytes()[:3000])
    assert "damaged" in refusal(tmp_path)


WALLS, INSIDE = box(1, (-5, -5, -5), (5, 5, 5), "reflective")
BALL = '<surface id="1" type="sphere" coeffs="0 0 0 1"/><cell id="1" material="void" region="-1"/>'


def filled_box(material, **options):
    return model(WALLS + f'<cell id="1" material="{material}" region="{INSIDE}"/>', **options)


@pytest.mark.parametrize(
    "text, cause",
    [
        (model(BALL), "last in cell 1, is in no cell"),
        (model('<cell id="1" material="void"/>'), "through void for ever"),
        (filled_box("void"), "never ends"),
        (filled_box("{water}", source=ray("9 9 9", "1 0 0")), "could not start"),
        (filled_box("{water}", mode="eigenvalue"), "no fission neutron"),
        (filled_box("{fuel}"), "must be subcritical"),
    ],
    ids=["gap", "open", "endless", "source outside", "no fuel", "supercritical"],
)
def test_a_run_that_cannot_finish_says_why(tmp_path, text, cause):
    assert cause in refusal(prepare(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace(">eigenvalue<", "> Eigenvalue <").replace(">200<", ">2e2<"),
        GOOD.replace('coeffs="0 0 0.2 1.1"/>', "><!-- ! --><coeffs>0 0\n.2 1.1</coeffs></surface>"),
    ],
    ids=["Windows", "UTF-16", "spelling", "elements"],
)
def test_files_as_people_save_them(tmp_path, text):
    assert solve(tmp_path / "a", text).bank.tobytes() == solve(tmp_path / "b", GOOD).bank.tobytes()
